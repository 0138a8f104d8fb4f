package tasks

import (
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/scene"
)

// FollowBlobs is FollowLine on a path whose colour changes between episodes.
var FollowBlobs = &world3d.Task{
	ID:          "FollowBlobs-v0",
	Description: "Follow the chain of blobs to the flag (+10). Leaving the blobs fails (-10).",
	Maps:        []*world3d.Map{maps.BlobsRoom},
	OffPath:     lose,
	Setup: func(w *world3d.World) {
		// Green is the one flag colour that the floor never has.
		w.AddIn(world3d.Area{Zone: &w.Plan.Goal}, world3d.Flag(scene.Green), win)
	},
}
