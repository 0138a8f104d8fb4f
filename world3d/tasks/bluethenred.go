package tasks

import (
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/scene"
)

// BlueThenRed needs memory: nothing in view says whether blue has been touched.
var BlueThenRed = &world3d.Task{
	ID:          "BlueThenRed-v0",
	Description: "Touch the blue flag (+5), then the red one (+10). Red before blue costs 5.",
	Maps:        maps.Rooms,
	Setup: func(w *world3d.World) {
		w.Add(world3d.Flag(scene.Blue), world3d.Effect{})
		w.Add(world3d.Flag(scene.Red), world3d.Effect{})
	},
	Touch: func(w *world3d.World, target int) world3d.Effect {
		isBlue, hasBlue := target == 0, w.Score > 0
		switch {
		case isBlue && hasBlue:
			return world3d.Effect{}
		case isBlue:
			return world3d.Effect{Reward: 5, Scores: true}
		case hasBlue:
			return win
		}
		return mistake
	},
}
