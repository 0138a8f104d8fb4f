package tasks

import (
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/scene"
)

// AllYouCanEat repeats one skill against the clock.
var AllYouCanEat = &world3d.Task{
	ID:          "AllYouCanEat-v0",
	Description: "Touch ten red flags (+10 each), never going 150 steps without one. Three stand at a time.",
	Maps:        maps.Rooms,
	Patience:    150,
	Setup: func(w *world3d.World) {
		for range 3 {
			w.Add(world3d.Flag(scene.Red), eat)
		}
		// Any of the three may be the one that comes near, so their order says nothing.
		keepOneNear(w, w.Random.Int(0, 2))
	},
	Touch: func(w *world3d.World, _ int) world3d.Effect {
		effect := eat
		if w.Score+1 >= 10 {
			effect.End = world3d.Success
		}
		return effect
	},
	Moved: keepOneNear,
}

// keepOneNear moves a flag again until some flag is within 100 steps.
func keepOneNear(w *world3d.World, flag int) {
	// One try in ten succeeds from a corner of the largest room.
	const steps, tries = 100, 300
	for i := range w.Targets {
		if w.StepsTo(i, steps) <= steps {
			return
		}
	}
	for range tries {
		if w.Relocate(flag); w.StepsTo(flag, steps) <= steps {
			return
		}
	}
}
