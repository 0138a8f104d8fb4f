package macros

import (
	"math/rand/v2"

	"github.com/cespare/xxhash/v2"
)

// Macro is one action, repeated.
type Macro struct{ Action, Length int }

// Draw picks a macro-action to follow the last action, which may be None. Where there is a choice
// it neither undoes nor prolongs that action. It is never longer than is useful.
func (as Actions) Draw(random *rand.Rand, last int) Macro {
	action, choices := random.IntN(len(as)), 0
	for a := range as {
		if a != last && !as.Undoes(a, last) {
			if choices++; random.IntN(choices) == 0 {
				action = a
			}
		}
	}
	return Macro{action, 1 + random.IntN(as[action].Longest)}
}

// Stall notices when an action has changed nothing.
type Stall struct{ hash uint64 }

// Stalled takes each observation in turn, and reports whether it equals the one before.
func (s *Stall) Stalled(obs []byte) bool {
	before := s.hash
	s.hash = xxhash.Sum64(obs)
	return s.hash == before
}
