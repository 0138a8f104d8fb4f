package macros

import (
	"math/rand/v2"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

const (
	repeatTrials = 8   // of each action
	pairTrials   = 16  // of each ordered pair
	maxRepeats   = 256 // in one trial, which bounds the periods that can be found
	// confirm is how many observations must agree before a standstill, a cycle or an inverse is
	// believed. One could be chance.
	confirm = 3
)

// Categorise repeats each action, and tries each pair of actions, in fresh episodes. It takes at
// most that many steps, and leaves unknown what it could not try.
func Categorise(batch protocol.Batch, random *rand.Rand, steps int) (Actions, error) {
	n := batch.Spec().ActionSpace.N
	repetitions, pairs := make([][]*repetition, n), map[[2]int]pairing{}
	started := 0
	err := play.For(batch, steps, func() *play.Episode {
		episode := &play.Episode{Seed: play.LearningSeed(random)}
		action, pair := started/repeatTrials, (started-n*repeatTrials)/pairTrials
		switch started++; {
		case action < n:
			r := &repetition{action: action, entered: map[uint64]int{}}
			episode.Player, episode.Done = r, func(e play.Ending) {
				r.terminated = e.Terminated
				repetitions[action] = append(repetitions[action], r)
			}
		case pair < n*n:
			episode.Player = tryPair(pair/n, pair%n, pairs)
		default:
			return nil
		}
		return episode
	})
	return conclude(repetitions, pairs), err
}

func conclude(repetitions [][]*repetition, pairs map[[2]int]pairing) Actions {
	actions := Unknown(len(repetitions))
	blank := false
	for a, trials := range repetitions {
		actions[a] = commonest(trials)
		paused := slices.ContainsFunc(trials, func(r *repetition) bool { return r.longestPause >= confirm })
		blank = blank || paused && actions[a].Kind == Periodic
	}
	for a := range actions {
		// An observation that pauses within a cycle can hide change, so a standstill proves nothing.
		if blank && actions[a].Kind == Stationary {
			actions[a] = unknown
		}
		for b := range actions {
			if p := pairs[unordered(a, b)]; p.undone >= confirm && 2*p.undone > p.changed {
				actions[a].Inverse = b
			}
		}
	}
	return actions
}

// repetition is one trial that repeats an action, and watches for a standstill or a cycle.
type repetition struct {
	action, steps int
	terminated    bool
	hash          uint64
	changed       int            // the step of the latest change
	entered       map[uint64]int // the latest step that changed to each observation
	// The latest streak changes had each happened gap steps before too.
	gap, streak int
	// The observation held still for longestPause steps from step settled.
	settled, longestPause int
}

func (r *repetition) Act(obs []byte, _ float32) int {
	if hash := xxhash.Sum64(obs); hash != r.hash {
		gap := 0
		if before, seen := r.entered[hash]; seen {
			gap = r.steps - before
		}
		if gap != r.gap || gap == 0 {
			r.gap, r.streak = gap, 0
		}
		r.hash, r.changed, r.entered[hash], r.streak = hash, r.steps, r.steps, r.streak+1
	} else if pause := r.steps - r.changed; pause > r.longestPause {
		r.settled, r.longestPause = r.changed, pause
	}
	if r.streak == confirm || r.steps == maxRepeats {
		return play.Quit
	}
	r.steps++
	return r.action
}

// verdict is the kind that the trial showed, with its length.
func (r *repetition) verdict() (Kind, int) {
	switch {
	case r.streak == confirm:
		return Periodic, r.gap
	case r.longestPause >= confirm:
		return Stationary, r.settled
	case r.terminated && r.steps == 1:
		return Final, 1
	}
	return Other, r.steps
}

// commonest takes the commonest kind of an action's trials, with a length that suits most of them.
// A trial cut short proves nothing, so Other wins only when every other kind is rare.
func commonest(trials []*repetition) Action {
	if len(trials) == 0 {
		return unknown
	}
	lengths := map[Kind][]int{}
	for _, r := range trials {
		kind, length := r.verdict()
		lengths[kind] = append(lengths[kind], max(length, 1))
	}
	best, most := Other, len(trials)/4
	for _, kind := range []Kind{Periodic, Stationary, Final} {
		if len(lengths[kind]) > most {
			best, most = kind, len(lengths[kind])
		}
	}
	if len(lengths[best]) == 0 { // the trials disagree
		return unknown
	}
	slices.Sort(lengths[best])
	if best == Periodic { // a trial that missed one return finds a multiple of the period
		return Action{best, None, lengths[best][(most-1)/2]}
	}
	return Action{best, None, lengths[best][len(lengths[best])*3/4]}
}

// pairing counts the trials in which one of two actions changed the observation, and the other undid that.
type pairing struct{ changed, undone int }

func unordered(a, b int) [2]int { return [2]int{min(a, b), max(a, b)} }

// tryPair plays a, then b.
func tryPair(a, b int, pairs map[[2]int]pairing) play.Player {
	var seen []uint64
	return play.Func(func(obs []byte, _ float32) int {
		seen = append(seen, xxhash.Sum64(obs))
		switch {
		case len(seen) == 1:
			return a
		case seen[0] == seen[1]:
			return play.Quit
		case len(seen) == 2:
			return b
		}
		p := pairs[unordered(a, b)]
		if p.changed++; seen[0] == seen[2] {
			p.undone++
		}
		pairs[unordered(a, b)] = p
		return play.Quit
	})
}
