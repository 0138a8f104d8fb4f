package server

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
)

const (
	// worthSharing is the least work for which waking another core pays.
	worthSharing = 30 * time.Microsecond
	// linger is how long a helper spins in wait for more work. It covers a local client's round trip:
	// waking a core would cost a batch that steps in 100 microseconds most of its second core.
	linger = 150 * time.Microsecond
	// timeEvery is how rarely work too small to share reads the clock.
	timeEvery = 64
)

// working counts the goroutines of all crews, so that together they take no more than the cores.
var working atomic.Int32

// A job is work to do for each environment of a batch.
type job struct {
	do   func(i int)
	cost time.Duration // of all of it on one core, when last timed
	runs uint
}

// A crew spreads one batch's jobs over the cores. The caller always works too, so a job
// never waits for a helper to be scheduled, and no helper outlives a job by more than linger.
type crew struct {
	n      int
	shares []share
	help   func() // c.helper, bound once so that starting it allocates nothing

	job      *job
	finished time.Time
	round    atomic.Uint32 // counts jobs, for lingering helpers to watch
	pending  atomic.Int64  // environments not yet done
	helpers  atomic.Int32
	seats    atomic.Uint32 // deals the shares out to helpers
	hurried  atomic.Bool   // the caller came straight back last time, so lingering pays
	done     chan struct{}
	failure  atomic.Pointer[string]
}

// A share is the range that one worker starts on. The same worker tends to get the same
// environments, whose memory is in its cache, and then takes from those that are behind.
type share struct {
	next       atomic.Int64
	start, end int64
	_          [104]byte // a pair of cache lines each
}

func newCrew(n int) *crew {
	c := &crew{n: n, shares: make([]share, min(n, runtime.GOMAXPROCS(0))), done: make(chan struct{}, 1)}
	for k := range c.shares {
		s := &c.shares[k]
		s.start, s.end = int64(k*n/len(c.shares)), int64((k+1)*n/len(c.shares))
		s.next.Store(s.end)
	}
	c.help = c.helper
	return c
}

// run does the job for every environment. A panic on any core is raised on the caller's.
func (c *crew) run(j *job) {
	j.runs++
	switch {
	case len(c.shares) > 1 && j.cost >= worthSharing:
		c.together(j)
	case len(c.shares) > 1 && j.runs%timeEvery == 1:
		start := time.Now()
		c.alone(j)
		j.cost = time.Since(start)
	default:
		c.alone(j)
	}
}

func (c *crew) alone(j *job) {
	for i := range c.n {
		j.do(i)
	}
}

func (c *crew) together(j *job) {
	working.Add(1)
	defer working.Add(-1)

	start := time.Now()
	c.hurried.Store(start.Sub(c.finished) < linger)
	c.job = j
	c.pending.Store(int64(c.n))
	for k := range c.shares {
		c.shares[k].next.Store(c.shares[k].start)
	}
	c.round.Add(1)
	c.recruit(min(len(c.shares), 1+int(j.cost/(worthSharing/2))) - 1)

	if did := c.work(0); did > 0 {
		j.cost = time.Since(start) * time.Duration(c.n) / time.Duration(did)
	}
	spin(linger, func() bool { return len(c.done) > 0 })
	<-c.done
	c.finished = time.Now()
	if failure := c.failure.Swap(nil); failure != nil {
		panic(*failure)
	}
}

// recruit starts helpers until there are enough, or no core is free.
func (c *crew) recruit(enough int) {
	started := false
	for int(c.helpers.Load()) < enough && int(working.Load()) < runtime.GOMAXPROCS(0) {
		working.Add(1)
		c.helpers.Add(1)
		go c.help()
		started = true
	}
	if started {
		// The scheduler keeps the newest goroutine for this core, and another core that
		// wants it first sleeps for some 50 microseconds. So let the newest be this one.
		go func() {}()
	}
}

func (c *crew) helper() {
	defer working.Add(-1)
	defer c.helpers.Add(-1)
	home := 1 + int(c.seats.Add(1))%(len(c.shares)-1)
	for {
		round := c.round.Load()
		c.work(home)
		crowded := int(working.Load()) > runtime.GOMAXPROCS(0)
		if crowded || !c.hurried.Load() || !spin(linger, func() bool { return c.round.Load() != round }) {
			return
		}
	}
}

// work takes environments until none is left, and returns how many it did.
func (c *crew) work(home int) (did int64) {
	for k := range c.shares {
		s := &c.shares[(home+k)%len(c.shares)]
		for s.next.Load() < s.end {
			if i := s.next.Add(1) - 1; i < s.end {
				c.do(int(i))
				did++
			}
		}
	}
	if did > 0 && c.pending.Add(-did) == 0 {
		c.done <- struct{}{}
	}
	return did
}

func (c *crew) do(i int) {
	defer func() {
		if cause := recover(); cause != nil {
			c.failure.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
		}
	}()
	c.job.do(i)
}

// spin waits at most a limit for ready to hold.
func spin(limit time.Duration, ready func() bool) bool {
	for start := time.Now(); !ready(); {
		if time.Since(start) > limit {
			return false
		}
	}
	return true
}
