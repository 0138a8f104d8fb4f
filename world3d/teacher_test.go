package world3d_test

import (
	"testing"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/tasks"
)

// follow lets the teacher finish an episode, and fails the test unless it does so cleanly.
func follow(t *testing.T, w *world3d.World) {
	t.Helper()
	from := w.Camera()
	for w.Ending == world3d.Playing {
		// Only the forage level charges for a step, and it charges less than this.
		if reward := w.Step(w.Teach()); reward < -0.1 {
			t.Fatalf("from %v the teacher lost %g at %v", from, reward, w.Camera())
		}
	}
	if !w.Succeeded() {
		t.Fatalf("from %v the teacher failed at %v after %d steps", from, w.Camera(), w.Steps)
	}
}

// episodes is fewer for the tasks whose episodes are long.
func episodes(w *world3d.World) int {
	if w.Task.Passed != nil || w.Task.Patience > 0 || w.Map.Fixed != nil {
		return often(20)
	}
	return often(100)
}

func TestTeacherSolvesEveryLayout(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world3d.World) {
		for range episodes(w) {
			w.Reset()
			follow(t, w)
		}
	})
}

func TestTeacherTakesOverFromAWanderer(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world3d.World) {
		if w.Task == tasks.FollowLight {
			return // its success counts the wanderer's steps too
		}
		next, wander := wanderer(2), 150
		if w.Task.Patience > 0 {
			wander = 15
		}
		for range episodes(w) {
			for w.Reset(); w.Ending == world3d.Playing && w.Steps < wander; {
				w.Step(next())
			}
			if w.Ending == world3d.Playing {
				follow(t, w)
			}
		}
	})
}

func TestTeacherCrossesALargeMaze(t *testing.T) {
	w := levelWorld(t, maze(64))
	for range often(10) {
		w.Reset()
		follow(t, w)
	}
}

func TestStepsToBoundsTheTeacher(t *testing.T) {
	for _, on := range maps.Rooms {
		w, late := world3d.New(tasks.ReachFlag, on, 1), 0
		for range often(300) {
			w.Reset()
			estimate := w.StepsTo(0, 1000)
			if follow(t, w); w.Steps > estimate {
				late++ // the teacher may swing a little in a doorway
			}
		}
		if late > 3 {
			t.Errorf("%s: the teacher took more steps than estimated %d times", on.Name, late)
		}
	}
}
