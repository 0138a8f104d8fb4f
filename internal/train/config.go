// Package train runs the five stages of learning in order, on one budget of steps.
package train

import (
	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/play"
)

// NumEnvs is the size of the batch to learn on. It is fixed because the policy depends on it.
const NumEnvs = 16

// Settings are the choices that a user has. Its tags make it a set of kong flags.
type Settings struct {
	Steps        int  `default:"1000000" help:"Most environment steps to learn from. Stages stop earlier once they converge."`
	NoMacros     bool `group:"Ablations" help:"Choose every action afresh, never repeating one as a macro-action."`
	NoCategories bool `group:"Ablations" help:"Learn nothing about periodic, stationary or inverse actions."`
	NoClustering bool `group:"Ablations" help:"Put all features that have a resting value in one group."`
	NoTree       bool `group:"Ablations" help:"Pursue the best single subgoal for the whole episode."`
}

// Config is one training.
type Config struct {
	Settings
	Seed uint64
	// Progress, if set, hears the steps spent so far after each step of the batch.
	Progress func(stage string, steps int)
	// Found, if set, hears each stage as it ends.
	Found func(Stage)
}

// Stage is a finished stage of learning.
type Stage struct {
	Name  string `json:"name"`
	Steps int    `json:"env_steps"` // spent by its end, earlier stages included
	Found string `json:"found"`
}

// Point is one episode played while learning.
type Point struct {
	Steps int // spent by its end
	play.Outcome
}

// Result is a policy and the story of its learning.
type Result struct {
	// Policy holds the action categories, the groups and their votes too.
	Policy   *gmcts.Policy
	Tree     *gmcts.Node
	Stages   []Stage
	Curve    []Point
	EnvSteps int
	// Failure is nil unless nothing useful was learned, and then names the stage at fault.
	// The policy can be played all the same.
	Failure error
}
