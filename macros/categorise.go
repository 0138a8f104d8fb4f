package macros

import (
	"math/rand/v2"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/mashgym/mashgym/internal/play"
	"github.com/mashgym/mashgym/protocol"
)

const (
	trials     = 8   // of each action, and of each pair
	maxRepeats = 256 // in one trial, which bounds the periods that can be found
	// confirm is how many steps in a row must agree before a trial believes in a standstill or
	// a cycle. One could be chance.
	confirm = 3
)

// Categorise repeats each action, and tries each pair of actions, in fresh episodes. It takes at
// most that many steps, and leaves unknown what it could not try.
func Categorise(batch protocol.Batch, random *rand.Rand, steps int) (Actions, error) {
	n := batch.Spec().ActionSpace.N
	repeats := make([][]Action, n)
	undone := make([]int, n*n)
	started := 0
	err := play.For(batch, steps, func() *play.Episode {
		trial := started / trials
		started++
		switch {
		case trial < n:
			r := &repetition{action: trial, last: map[uint64]int{}}
			return &play.Episode{Seed: play.LearningSeed(random), Player: r, Done: func(e play.Ending) {
				repeats[trial] = append(repeats[trial], r.verdict(e))
			}}
		case trial < n+n*n:
			pair := trial - n
			return &play.Episode{Seed: play.LearningSeed(random), Player: tryPair(pair/n, pair%n, &undone[pair])}
		}
		return nil
	})
	actions := Unknown(n)
	for a := range actions {
		if len(repeats[a]) > 0 {
			actions[a] = conclude(repeats[a])
		}
		for b := range n {
			if undone[a*n+b]+undone[b*n+a] >= trials { // half of the trials, either way round
				actions[a].Inverse = b
			}
		}
	}
	return actions, err
}

// repetition is one trial that repeats an action until the observation settles or cycles.
type repetition struct {
	action int
	steps  int
	last   map[uint64]int // the step at which each observation was last seen
	// The latest streak observations had each been seen gap steps before.
	gap, streak int
}

func (r *repetition) Act(obs []byte, _ float32) int {
	hash, gap := xxhash.Sum64(obs), 0
	if before, seen := r.last[hash]; seen {
		gap = r.steps - before
	}
	if gap != r.gap {
		r.gap, r.streak = gap, 0
	}
	if gap > 0 {
		r.streak++
	}
	if r.streak == confirm || r.steps == maxRepeats {
		return play.Quit
	}
	r.last[hash] = r.steps
	r.steps++
	return r.action
}

func (r *repetition) verdict(e play.Ending) Action {
	switch {
	case r.streak == confirm && r.gap == 1:
		return Action{Stationary, None, max(r.steps-confirm, 1)}
	case r.streak == confirm:
		return Action{Periodic, None, r.gap}
	case e.Terminated && r.steps == 1:
		return Action{Final, None, 1}
	}
	return Action{Other, None, r.steps}
}

// conclude takes the commonest kind of an action's trials, with a length that suits most of them.
// A trial cut short proves nothing, so Other wins only when every other kind is rare.
func conclude(verdicts []Action) Action {
	lengths := map[Kind][]int{}
	for _, v := range verdicts {
		lengths[v.Kind] = append(lengths[v.Kind], v.Longest)
	}
	best, most := Other, len(verdicts)/4
	for _, kind := range []Kind{Periodic, Stationary, Final} {
		if len(lengths[kind]) > most {
			best, most = kind, len(lengths[kind])
		}
	}
	slices.Sort(lengths[best])
	if best == Periodic { // a trial that missed one return finds a multiple of the period
		return Action{best, None, lengths[best][(most-1)/2]}
	}
	return Action{best, None, lengths[best][len(lengths[best])*3/4]}
}

// tryPair plays a then b, and counts it when a changed the observation and b restored it.
func tryPair(a, b int, undone *int) play.Player {
	var seen []uint64
	return play.Func(func(obs []byte, _ float32) int {
		seen = append(seen, xxhash.Sum64(obs))
		switch {
		case len(seen) == 1:
			return a
		case len(seen) == 2:
			return b
		case seen[0] != seen[1] && seen[0] == seen[2]:
			*undone++
		}
		return play.Quit
	})
}
