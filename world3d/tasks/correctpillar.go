package tasks

import (
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/art"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/scene"
)

// CorrectPillar needs a texture recognised. The colours say nothing.
var CorrectPillar = &world3d.Task{
	ID:          "CorrectPillar-v0",
	Description: "Of two pillars, touch the one whose stripes lean right (+10). The other fails (-5).",
	Maps:        maps.Rooms,
	Setup: func(w *world3d.World) {
		r := &w.Random
		other := world3d.Pick(r, art.Squares, art.HorizontalStripes, art.VerticalStripes, art.LeftStripes)
		w.Add(world3d.Pillar(world3d.Pick(r, scene.Red, scene.Blue), art.RightStripes), win)
		w.Add(world3d.Pillar(world3d.Pick(r, scene.Red, scene.Blue), other), wrong)
	},
}
