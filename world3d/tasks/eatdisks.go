package tasks

import (
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
)

// EatDisks is foraging for targets that lie flat.
var EatDisks = &world3d.Task{
	ID:          "EatDisks-v0",
	Description: "Walk over black disks (+10 each) until time is up. Five or more is a success.",
	Maps:        []*world3d.Map{maps.HugeRoom},
	Setup: func(w *world3d.World) {
		for range 3 {
			w.Add(world3d.Disk(), eat)
		}
	},
	Passed: func(w *world3d.World) bool { return w.Score >= 5 },
}
