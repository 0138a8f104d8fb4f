package macros

import "math/rand/v2"

const (
	// Blink is the most steps for which something may be unseen and still count as in sight.
	Blink = 2
	// glance is the mean number of steps that a macro-action goes on once something has come into sight.
	glance = 6
)

// Explorer plays one episode of random macro-actions. It is curious: it cuts short a macro-action
// that has brought something into sight, and holds the next until that fades. So its episodes
// show where each action leads from a sighting, which is what votes are learned from.
type Explorer struct {
	actions Actions
	random  *rand.Rand
	stall   Stall
	macro   Macro // its length counts down
	// peak is the most interest during a macro-action that began with some, and 0 in any other.
	peak   int
	fading int // steps in a row with under half of the peak
}

// NewExplorer starts an episode.
func NewExplorer(actions Actions, random *rand.Rand) *Explorer {
	return &Explorer{actions: actions, random: random, macro: Macro{Action: None}}
}

// Next chooses an action. Interest is how much of what the caller cares about is in sight.
func (e *Explorer) Next(obs []byte, interest int) int {
	over := e.stall.Stalled(obs) && e.actions.Stalls(e.macro.Action) || e.macro.Length == 0
	if e.peak > 0 {
		e.peak = max(e.peak, interest)
		if e.fading++; 2*interest >= e.peak {
			e.fading = 0
		}
		over = over || e.fading > Blink
	} else if interest > 0 {
		over = over || e.random.IntN(glance) == 0
	}
	if over {
		e.macro, e.peak, e.fading = e.actions.Draw(e.random, e.macro.Action), interest, 0
		if interest > 0 {
			e.macro.Length = e.actions[e.macro.Action].Longest
		}
	}
	e.macro.Length--
	return e.macro.Action
}
