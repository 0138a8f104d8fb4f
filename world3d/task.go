package world3d

import (
	"github.com/mashgym/mashgym/world3d/art"
	"github.com/mashgym/mashgym/world3d/scene"
)

// Task is a goal and its rules. Only Setup is required among the hooks.
// Hooks keep nothing themselves: all that changes in an episode is in the World.
type Task struct {
	ID, Description string
	// Maps lists where the task is played, the default first.
	Maps []*Map

	// Setup adds the targets, as many in every episode, once the avatar stands on the plan.
	Setup func(w *World)
	// Start, if set, replaces the plan's choice of where the avatar starts and how it faces.
	Start func(p *Plan) (Area, scene.Heading)
	// Touch says what touching a target would do now, in place of the target's own Effect.
	// It must change nothing, because the teacher asks it too.
	Touch func(w *World, target int) Effect
	// Moved runs after an Effect has moved a target.
	Moved func(w *World, target int)
	// Tick runs last in every step that has not ended the episode.
	Tick func(w *World, action Action) Effect
	// Passed says whether an episode that ran to its last step has succeeded.
	Passed func(w *World) bool
	// Teach replaces the teacher that walks to targets.
	Teach func(w *World) Action

	// Wall, if set, is what each contact with a wall does, in place of costing 1.
	Wall *Effect
	// OffPath, if it ends the episode, is what leaving the plan's path does.
	OffPath Effect
	// Patience, if set, fails an episode after so many steps without scoring.
	Patience int
	// Spacing, if set, replaces DefaultSpacing.
	Spacing float64
}

// Effect is what an event does to the episode.
type Effect struct {
	Reward float32
	End    Ending
	// Scores adds one to World.Score.
	Scores bool
	// Fate is what becomes of the target that was touched.
	Fate Fate
}

// Ending says whether and how an episode is over.
type Ending uint8

// The endings. Only running out of steps gives the last two.
const (
	Playing Ending = iota
	Success
	Failure
	TimeUp
	TimeUpPassed
)

// Fate is what becomes of a touched target.
type Fate uint8

// The fates.
const (
	Stay Fate = iota
	Vanish
	Move
)

// Target is something to touch. It never blocks the way.
type Target struct {
	// Prop has no model for a disk, which is paint on the floor.
	scene.Prop
	// Reach is the distance between centres below which the avatar touches it.
	Reach  float64
	Effect Effect
	Gone   bool
	area   Area
}

// Flag is a flag on a pole.
func Flag(ink scene.Ink) Target { return Target{Prop: scene.Prop{Model: art.Flag(ink)}, Reach: 0.5} }

// Pillar is a patterned square pillar.
func Pillar(ink scene.Ink, pattern art.Pattern) Target {
	return Target{Prop: scene.Prop{Model: art.Pillar(ink, pattern)}, Reach: 0.5}
}

// Pedestal is an object on a pedestal of a drawn height.
func Pedestal(object art.Object, r *Random) Target {
	return Target{Prop: scene.Prop{Model: art.Pedestal(object, r.Int(140, 170))}, Reach: 0.65}
}

// Disk is a black disk on the floor.
func Disk() Target { return Target{Reach: 1.5} }
