package world3d_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/level"
	"github.com/mashgym/mashgym/world3d/scene"
	"github.com/mashgym/mashgym/world3d/tasks"
)

// often scales a count of trials down for -short.
func often(n int) int {
	if testing.Short() {
		return max(n/10, 1)
	}
	return n
}

// eachPair runs a test on every task and map.
func eachPair(t *testing.T, test func(*testing.T, *world3d.World)) {
	for task, on := range tasks.Pairs {
		t.Run(task.ID+"/"+on.Name, func(t *testing.T) { test(t, world3d.New(task, on, 1)) })
	}
}

// eachWorld is eachPair with the example levels too.
func eachWorld(t *testing.T, test func(*testing.T, *world3d.World)) {
	eachPair(t, test)
	paths, _ := filepath.Glob("../examples/levels/*.yaml")
	if len(paths) < 5 {
		t.Fatalf("found only the levels %v", paths)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, levelWorld(t, string(text))) })
	}
}

func levelWorld(t testing.TB, text string) *world3d.World {
	t.Helper()
	loaded, err := level.Parse([]byte(text), tasks.BlueThenRed)
	if err != nil {
		t.Fatal(err)
	}
	w := world3d.New(loaded.Task, loaded.Map, 1)
	w.MaxSteps = loaded.MaxSteps
	return w
}

// maze returns a level whose plan is a perfect maze of so many rooms a side.
func maze(rooms int) string {
	rows := make([][]byte, 2*rooms+1)
	for i := range rows {
		rows[i] = []byte(strings.Repeat("#", len(rows)))
	}
	random := world3d.Random(7)
	for z := 1; z < len(rows); z += 2 {
		for x := 1; x < len(rows); x += 2 {
			rows[z][x] = '.'
			if x > 1 && (z == 1 || random.Coin()) {
				rows[z][x-1] = '.'
			} else if z > 1 {
				rows[z-1][x] = '.'
			}
		}
	}
	text := "max_steps: 100000\nplan: |\n"
	for _, row := range rows {
		text += "  " + string(row) + "\n"
	}
	return text
}

// The next two judge a place by the scene's walls, which movement never reads.

func wallDistance(w *world3d.World, p world3d.Vec) float64 {
	least := math.Inf(1)
	for _, wall := range w.Scene().Walls {
		along := wall.B.Sub(wall.A)
		share := min(max(p.Sub(wall.A).Dot(along)/along.Dot(along), 0), 1)
		least = min(least, scene.Length(p.Sub(wall.A.Add(along.Mul(share)))))
	}
	return least
}

// indoors reports whether the walls wind once round a point, clockwise.
func indoors(w *world3d.World, p world3d.Vec) bool {
	winding := 0
	for _, wall := range w.Scene().Walls {
		if wall.A[0] > p[0] && wall.A[1] <= p[1] && wall.B[1] > p[1] {
			winding++
		} else if wall.A[0] > p[0] && wall.B[1] <= p[1] && wall.A[1] > p[1] {
			winding--
		}
	}
	return winding == 1
}

func place(t *testing.T, w *world3d.World, at world3d.Vec, degrees float64) {
	t.Helper()
	if err := w.Place(at, degrees*math.Pi/180); err != nil {
		t.Fatal(err)
	}
}

func repeat(w *world3d.World, action world3d.Action, times int) (reward float32) {
	for range times {
		reward += w.Step(action)
	}
	return reward
}

// wanderer holds each action for a while, mostly forward, so that it meets walls and corners.
func wanderer(seed uint64) func() world3d.Action {
	random, action := world3d.Random(seed), world3d.Forward
	return func() world3d.Action {
		if random.Int(0, 7) == 0 {
			action = world3d.Action(max(random.Int(-3, 3), 0))
		}
		return action
	}
}
