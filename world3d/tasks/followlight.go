package tasks

import (
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
)

// FollowLight is a reflex: each view has one right action.
var FollowLight = &world3d.Task{
	ID:          "FollowLight-v0",
	Description: "Go forward in white light, turn left in red and right in green (+1 each). Matching 95% of the steps is a success.",
	Maps:        []*world3d.Map{maps.LightRoom},
	Wall:        &world3d.Effect{},
	Setup:       drawLamp,
	Tick: func(w *world3d.World, action world3d.Action) (effect world3d.Effect) {
		if action == obeyLamp(w) {
			effect = world3d.Effect{Reward: 1, Scores: true}
		}
		if w.Timer--; w.Timer <= 0 {
			drawLamp(w)
		}
		return effect
	},
	Passed: func(w *world3d.World) bool { return 100*w.Score >= 95*w.Steps },
	Teach:  obeyLamp,
}

func drawLamp(w *world3d.World) {
	w.Lamp = world3d.Pick(&w.Random, world3d.WhiteLamp, world3d.RedLamp, world3d.GreenLamp)
	w.Timer = w.Random.Int(10, 40)
}

func obeyLamp(w *world3d.World) world3d.Action {
	return [...]world3d.Action{
		world3d.WhiteLamp: world3d.Forward, world3d.RedLamp: world3d.TurnLeft, world3d.GreenLamp: world3d.TurnRight,
	}[w.Lamp]
}
