package tasks_test

import (
	"math"
	"slices"
	"testing"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/art"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/scene"
	"github.com/mashgym/mashgym/world3d/tasks"
)

func start(task *world3d.Task, seed uint64) *world3d.World {
	return world3d.New(task, task.Maps[0], seed)
}

// standBy puts the avatar at a distance from a target, on the side of the plan's centre,
// and takes a step on the spot.
func standBy(t *testing.T, w *world3d.World, target int, distance float64) (reward float32) {
	t.Helper()
	at := w.Targets[target].Pos
	inward := w.Plan.Bounds().Centre().Sub(at)
	if err := w.Place(at.Add(world3d.Vec{math.Copysign(distance, inward[0]), 0}), 0); err != nil {
		t.Fatal(err)
	}
	return w.Step(world3d.TurnLeft)
}

func TestTableHasThirtySixPairs(t *testing.T) {
	pairs, used := 0, map[*world3d.Map]bool{}
	for _, on := range tasks.Pairs {
		pairs, used[on] = pairs+1, true
	}
	if len(tasks.All) != 12 || pairs != 36 || len(used) != len(maps.All) {
		t.Errorf("%d tasks make %d pairs on %d of %d maps", len(tasks.All), pairs, len(used), len(maps.All))
	}
}

func TestTouchesPayAndEndAsDocumented(t *testing.T) {
	for _, c := range []struct {
		task    *world3d.Task
		reach   float64
		touches []int
		rewards []float32
		ending  world3d.Ending
	}{
		{tasks.BlueThenRed, 0.5, []int{1, 1, 0, 0, 1}, []float32{-5, -5, 5, 0, 10}, world3d.Success},
		{tasks.ReachFlag, 0.5, []int{0}, []float32{10}, world3d.Success},
		{tasks.UniqueFlag, 0.5, []int{1, 2, 0}, []float32{-5, -5, 10}, world3d.Success},
		{tasks.AllYouCanEat, 0.5, []int{0, 1, 2, 0, 0, 0, 1, 1, 2, 2}, slices.Repeat([]float32{10}, 10), world3d.Success},
		{tasks.CorrectPillar, 0.5, []int{0}, []float32{10}, world3d.Success},
		{tasks.CorrectPillar, 0.5, []int{1}, []float32{-5}, world3d.Failure},
		{tasks.CorrectObject, 0.65, []int{0}, []float32{10}, world3d.Success},
		{tasks.CorrectObject, 0.65, []int{1}, []float32{-5}, world3d.Failure},
		{tasks.EatDisks, 1.5, []int{0, 1, 2}, []float32{10, 10, 10}, world3d.Playing},
		{tasks.FollowArrow, 0.5, []int{0}, []float32{10}, world3d.Success},
		{tasks.FollowArrow, 0.5, []int{1}, []float32{-10}, world3d.Failure},
		{tasks.FollowLine, 0.5, []int{0}, []float32{10}, world3d.Success},
		{tasks.FollowBlobs, 0.5, []int{0}, []float32{10}, world3d.Success},
		{tasks.WallFlag, 0.5, []int{0}, []float32{10}, world3d.Success},
		{tasks.WallFlag, 0.5, []int{1}, []float32{-10}, world3d.Failure},
	} {
		w := start(c.task, 1)
		for i, target := range c.touches {
			outside := standBy(t, w, target, c.reach+0.001)
			if w.Ending != world3d.Playing {
				t.Fatalf("%s ended before touch %d", c.task.ID, i)
			}
			inside := standBy(t, w, target, c.reach-0.001)
			if lasting := w.Step(world3d.TurnLeft); outside != 0 || inside != c.rewards[i] || lasting != 0 {
				t.Errorf("%s: touch %d paid %g outside, %g inside and then %g", c.task.ID, i, outside, inside, lasting)
			}
		}
		if w.Ending != c.ending {
			t.Errorf("%s: touching %v gave ending %d, want %d", c.task.ID, c.touches, w.Ending, c.ending)
		}
	}
}

func TestRightTargetLooksRight(t *testing.T) {
	models := func(task *world3d.Task, seed uint64) (list []*scene.Model) {
		for _, prop := range start(task, seed).Scene().Props {
			list = append(list, prop.Model)
		}
		return list
	}
	rightStripes := []*scene.Model{art.Pillar(scene.Red, art.RightStripes), art.Pillar(scene.Blue, art.RightStripes)}
	for seed := range uint64(100) {
		if m := models(tasks.BlueThenRed, seed); m[0] != art.Flag(scene.Blue) || m[1] != art.Flag(scene.Red) {
			t.Fatalf("blue then red has %s and %s", m[0].Name, m[1].Name)
		}
		if m := models(tasks.UniqueFlag, seed); m[0] == m[1] || m[1] != m[2] {
			t.Fatalf("the unique flag is %s, beside %s and %s", m[0].Name, m[1].Name, m[2].Name)
		}
		if m := models(tasks.CorrectPillar, seed); !slices.Contains(rightStripes, m[0]) || slices.Contains(rightStripes, m[1]) {
			t.Fatalf("the pillars are %s and %s", m[0].Name, m[1].Name)
		}
		if m := models(tasks.CorrectObject, seed); m[0].Name != "trophy" || m[1].Name == "trophy" {
			t.Fatalf("the objects are %s and %s", m[0].Name, m[1].Name)
		}
	}
}

func idle(w *world3d.World) {
	for w.Ending == world3d.Playing {
		w.Step(world3d.TurnLeft)
	}
}

func TestAllYouCanEatFailsAfter150IdleSteps(t *testing.T) {
	w := start(tasks.AllYouCanEat, 1)
	for range 100 {
		w.Step(world3d.TurnLeft)
	}
	standBy(t, w, 0, 0)
	if idle(w); w.Ending != world3d.Failure || w.Steps != 101+150 {
		t.Errorf("ending %d after %d steps", w.Ending, w.Steps)
	}
}

func TestAllYouCanEatKeepsAFlagWithin100Steps(t *testing.T) {
	for _, on := range []*world3d.Map{maps.HugeRoom, maps.TwoRooms, maps.LCorridor} {
		w := world3d.New(tasks.AllYouCanEat, on, 1)
		for range 20 {
			last := 0
			for w.Reset(); w.Ending == world3d.Playing; {
				if w.Step(w.Teach()) > 0 {
					last = w.Steps
				} else if w.Steps-last >= 100 {
					t.Fatalf("%s: no flag in 100 steps", on.Name)
				}
			}
		}
	}
}

func TestEatDisksSucceedsWithFive(t *testing.T) {
	for disks, want := range map[int]world3d.Ending{4: world3d.TimeUp, 5: world3d.TimeUpPassed} {
		w := start(tasks.EatDisks, 1)
		for w.Score < disks {
			w.Step(w.Teach())
		}
		if idle(w); w.Ending != want || w.Steps != 1000 || w.Terminated() || !w.Truncated() {
			t.Errorf("%d disks gave ending %d after %d steps", disks, w.Ending, w.Steps)
		}
	}
}

func TestFollowLightPaysForTheLightThatWasSeen(t *testing.T) {
	matching := map[scene.Light]world3d.Action{scene.WhiteLight: world3d.Forward, scene.RedLight: world3d.TurnLeft, scene.GreenLight: world3d.TurnRight}
	for misses, want := range map[int]world3d.Ending{50: world3d.TimeUpPassed, 51: world3d.TimeUp} {
		w, changed, changes := start(tasks.FollowLight, 1), 0, 0
		for w.Ending == world3d.Playing {
			light := w.Scene().Light
			action, pay := matching[light], float32(1)
			if w.Steps < misses {
				action, pay = world3d.Backward, 0 // into a wall, which is free
			}
			if reward := w.Step(action); reward != pay {
				t.Fatalf("step %d paid %g, want %g", w.Steps, reward, pay)
			}
			if w.Scene().Light != light {
				if w.Steps-changed < 10 {
					t.Fatalf("the light changed at steps %d and %d", changed, w.Steps)
				}
				changed, changes = w.Steps, changes+1
			}
		}
		// It is redrawn about 40 times, and one draw in three repeats the colour.
		if w.Ending != want || changes < 18 || changes > 36 {
			t.Errorf("%d misses gave ending %d, with %d changes of light", misses, w.Ending, changes)
		}
	}
}

func TestLeavingThePathFails(t *testing.T) {
	for _, task := range []*world3d.Task{tasks.FollowLine, tasks.FollowBlobs} {
		w := start(task, 1)
		var reward float32
		for w.Plan.OnPath(w.Pos) && w.Ending == world3d.Playing {
			reward += w.Step(world3d.Forward)
		}
		if reward != -10 || w.Ending != world3d.Failure || w.Plan.OnPath(w.Pos) {
			t.Errorf("%s: walking straight paid %g with ending %d", task.ID, reward, w.Ending)
		}
	}
}
