package tasks

import (
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/art"
	"github.com/mashgym/mashgym/world3d/maps"
)

// CorrectObject needs a shape recognised.
var CorrectObject = &world3d.Task{
	ID:          "CorrectObject-v0",
	Description: "Of two pedestals, touch the one with the trophy (+10). The other fails (-5).",
	Maps:        maps.Rooms,
	Setup: func(w *world3d.World) {
		r := &w.Random
		w.Add(world3d.Pedestal(art.Trophy, r), win)
		w.Add(world3d.Pedestal(world3d.Pick(r, art.Ball, art.Bottle, art.Lamp, art.Weight), r), wrong)
	},
}
