package viewer

import (
	"slices"
	"sync"
	"time"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

// Pace is how fast a follower lets a client step. The zero Pace does not hold it at all.
type Pace struct {
	Paused bool `json:"paused"`
	// Rate is the most steps a second, or zero for any number.
	Rate int `json:"rate"`
}

// A tap is all that a client's goroutine and a Seat's share.
type tap struct {
	batch   *batch
	changed signal // for the Seat
	eased   signal // for a client that is being held

	mu       sync.Mutex
	index    int
	state    []byte // nil until the first reset
	trace    Trace
	pace     Pace
	passes   int // single steps granted during a pause
	admitted time.Time
}

// point turns the tap to one environment. It reads the present state, in case the client is idle.
func (t *tap) point(index int) {
	t.batch.session.Inspect(func(b *server.Batch) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.index, t.state, t.trace = index, nil, Trace{Action: -1, Partial: true}
		t.capture(b.Env(index))
	})
}

func (t *tap) capture(env envs.Env) {
	if env != nil {
		t.state = env.AppendState(t.state[:0])
		t.trace.visit(env)
		t.changed.raise()
	}
}

func (t *tap) record(e *server.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	i, r := t.index, e.Result
	began := e.Batch.Began(i)
	if e.Op == protocol.OpStep {
		outcome := envs.Outcome{Reward: r.Reward[i], Terminated: r.Terminated[i], Truncated: r.Truncated[i]}
		switch {
		case !began:
			t.trace.step(e.Actions[i], outcome, e.Batch.Env(i).Success())
		case outcome.Terminated || outcome.Truncated:
			t.trace.step(e.Actions[i], outcome, finalSuccess(r, i))
		}
	}
	if began {
		t.trace.begin(e.Op == protocol.OpRestore)
	}
	t.capture(e.Batch.Env(i))
}

// finalSuccess finds how an episode ended whose environment has already started the next.
func finalSuccess(r *protocol.Result, index int) bool {
	row := 0
	for i := range index {
		if r.Terminated[i] || r.Truncated[i] {
			row++
		}
	}
	return r.FinalInfo["success"].Data[row] != 0
}

func (t *tap) read() ([]byte, Trace) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.state), t.trace.clone()
}

func (t *tap) currentPace() Pace {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.pace
}

// setPace also grants some single steps, which last until the pause ends.
func (t *tap) setPace(pace Pace, passes int) {
	t.mu.Lock()
	if t.pace, t.passes = pace, t.passes+passes; !pace.Paused {
		t.passes = 0
	}
	t.mu.Unlock()
	t.eased.raise()
	t.batch.stir()
}

// admit blocks until the pace allows a step, or the client leaves.
func (t *tap) admit(hold server.Hold) {
	for {
		retry, admitted := t.tryAdmit()
		if admitted {
			return
		}
		select {
		case <-retry:
		case <-t.eased:
		case <-hold():
			return
		}
	}
}

func (t *tap) tryAdmit() (retry <-chan time.Time, admitted bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.pace.Paused && t.passes == 0:
		return nil, false
	case t.pace.Paused:
		t.passes--
	case t.pace.Rate > 0:
		if early := time.Second/time.Duration(t.pace.Rate) - time.Since(t.admitted); early > 0 {
			return time.After(early), false
		}
		t.admitted = time.Now()
	}
	return nil, true
}
