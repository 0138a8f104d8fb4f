package tasks

import (
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/scene"
)

// FollowLine punishes the straight way to the flag.
var FollowLine = &world3d.Task{
	ID:          "FollowLine-v0",
	Description: "Follow the striped band to the flag (+10). Leaving the band fails (-10).",
	Maps:        []*world3d.Map{maps.Line},
	OffPath:     lose,
	Setup: func(w *world3d.World) {
		w.AddIn(world3d.Area{Zone: &w.Plan.Goal}, world3d.Flag(scene.Red), win)
	},
}
