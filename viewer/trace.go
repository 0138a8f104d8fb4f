package viewer

import (
	"slices"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/world3d/scene"
)

// A Trace keeps at most so many of the latest steps and episodes.
const (
	keptSteps    = 2000
	keptEpisodes = 50
)

// Trace is one environment's story, for as long as someone has followed it.
type Trace struct {
	// Action is the last one taken, or -1.
	Action int
	Steps  int
	Return float64
	// Partial is set when the episode's start was not seen, so Steps and Return leave it out.
	Partial        bool
	Ended, Success bool
	Rewards        []float32
	Trail          []scene.Vec
	// Episodes lists those that were seen whole.
	Episodes []Episode
}

// Episode is how one ended.
type Episode struct {
	Return  float64
	Success bool
}

func (t *Trace) begin(partial bool) {
	*t = Trace{Action: -1, Partial: partial, Rewards: t.Rewards[:0], Trail: t.Trail[:0], Episodes: t.Episodes}
}

func (t *Trace) step(action int, outcome envs.Outcome, success bool) {
	t.Action, t.Steps, t.Return = action, t.Steps+1, t.Return+float64(outcome.Reward)
	t.Ended, t.Success = outcome.Terminated || outcome.Truncated, success
	t.Rewards = slide(t.Rewards, outcome.Reward, keptSteps)
	if t.Ended && !t.Partial {
		t.Episodes = slide(t.Episodes, Episode{t.Return, success}, keptEpisodes)
	}
}

// visit adds to the trail where the avatar stands now, if there is one.
func (t *Trace) visit(env envs.Env) {
	if spatial, ok := env.(envs.Spatial); ok {
		if at := spatial.World().Pos; len(t.Trail) == 0 || t.Trail[len(t.Trail)-1] != at {
			t.Trail = slide(t.Trail, at, keptSteps)
		}
	}
}

// slide appends an item, and drops the oldest if there would be too many.
func slide[T any](list []T, item T, most int) []T {
	return append(list[max(len(list)+1-most, 0):], item)
}

func (t *Trace) clone() Trace {
	c := *t
	c.Rewards, c.Trail, c.Episodes = slices.Clone(t.Rewards), slices.Clone(t.Trail), slices.Clone(t.Episodes)
	return c
}
