package tasks

import (
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/scene"
)

// ReachFlag is the simplest task.
var ReachFlag = &world3d.Task{
	ID:          "ReachFlag-v0",
	Description: "Touch the red flag (+10).",
	Maps:        maps.Rooms,
	Setup:       func(w *world3d.World) { w.Add(world3d.Flag(scene.Red), win) },
}
