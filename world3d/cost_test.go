package world3d_test

import (
	"testing"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/tasks"
)

func TestStepsAndResetsAllocateNothing(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world3d.World) {
		// AllocsPerRun first makes one run unmeasured, which grows the buffers.
		allocs := testing.AllocsPerRun(1, func() {
			w.Seed(1)
			for range 5 {
				for w.Reset(); w.Ending == world3d.Playing && w.Steps < 200; {
					w.Step(w.Teach())
				}
			}
		})
		if allocs != 0 {
			t.Errorf("%g allocations", allocs)
		}
	})
}

func eachBenchmark(b *testing.B, run func(*testing.B, *world3d.World)) {
	for task, on := range tasks.Pairs {
		b.Run(task.ID+"/"+on.Name, func(b *testing.B) { run(b, world3d.New(task, on, 1)) })
	}
	b.Run("Maze64x64", func(b *testing.B) { run(b, levelWorld(b, maze(64))) })
}

func play(b *testing.B, w *world3d.World, policy func() world3d.Action) {
	for b.Loop() {
		if w.Step(policy()); w.Ending != world3d.Playing {
			w.Reset()
		}
	}
}

func BenchmarkStep(b *testing.B) {
	eachBenchmark(b, func(b *testing.B, w *world3d.World) { play(b, w, wanderer(1)) })
}

func BenchmarkTeach(b *testing.B) {
	eachBenchmark(b, func(b *testing.B, w *world3d.World) { play(b, w, w.Teach) })
}

func BenchmarkReset(b *testing.B) {
	eachBenchmark(b, func(b *testing.B, w *world3d.World) {
		for b.Loop() {
			w.Reset()
		}
	})
}

// BenchmarkNew gives a world's memory, with -benchmem.
func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		world3d.New(tasks.BlueThenRed, maps.SingleRoom, 1)
	}
}
