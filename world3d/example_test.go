package world3d_test

import (
	"fmt"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/scene"
)

// A new task needs only its targets. The teacher works out the rest from their effects.
func ExampleTask() {
	shunBlue := &world3d.Task{
		ID:   "ShunBlue-v0",
		Maps: maps.Rooms,
		Setup: func(w *world3d.World) {
			w.Add(world3d.Flag(scene.Red), world3d.Effect{Reward: 10, End: world3d.Success})
			w.Add(world3d.Flag(scene.Blue), world3d.Effect{Reward: -10, End: world3d.Failure})
		},
	}
	w := world3d.New(shunBlue, maps.TwoRooms, 1)
	var total float32
	for w.Ending == world3d.Playing {
		total += w.Step(w.Teach())
	}
	fmt.Println(total, w.Succeeded())
	// Output: 10 true
}
