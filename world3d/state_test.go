package world3d_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/tasks"
)

// mixed follows the teacher three times in four, so that episodes both score and stray.
func mixed(seed uint64) func(*world3d.World) world3d.Action {
	random, next := world3d.Random(seed), wanderer(seed)
	return func(w *world3d.World) world3d.Action {
		if random.Int(0, 3) > 0 {
			return w.Teach()
		}
		return next()
	}
}

func TestRestoredWorldHasTheSameFuture(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world3d.World) {
		twin, policy := world3d.New(w.Task, w.Map, 99), mixed(3)
		twin.MaxSteps = w.MaxSteps
		for step := range often(1500) {
			if step%37 == 0 || w.Ending != world3d.Playing {
				twin.Reset()
				if err := twin.SetState(w.AppendState(nil)); err != nil {
					t.Fatal(err)
				}
				a, b := w.Scene(), twin.Scene()
				if !slices.Equal(a.Walls, b.Walls) || !slices.Equal(a.Props, b.Props) || !slices.Equal(a.Patches, b.Patches) || a.Light != b.Light || a.Floor != b.Floor {
					t.Fatalf("step %d: the scenes differ", step)
				}
			}
			if w.Ending != world3d.Playing {
				w.Reset()
				twin.Reset()
			}
			action := policy(w)
			if w.Teach() != twin.Teach() || w.Step(action) != twin.Step(action) || w.Camera() != twin.Camera() || w.Ending != twin.Ending || w.Random != twin.Random {
				t.Fatalf("step %d: the worlds have parted", step)
			}
		}
	})
}

func TestStateOfAnotherWorldIsRefused(t *testing.T) {
	w := world3d.New(tasks.BlueThenRed, maps.SingleRoom, 1)
	late := world3d.New(tasks.BlueThenRed, maps.SingleRoom, 1)
	repeat(late, world3d.TurnLeft, 10)
	w.MaxSteps = 10
	for want, state := range map[string][]byte{
		"the state comes from another task, map or level":             world3d.New(tasks.CorrectPillar, maps.SingleRoom, 1).AppendState(nil),
		"the state must be 112 bytes long, not 0":                     nil,
		"the state must be 112 bytes long, not 113":                   append(w.AppendState(nil), 0),
		"the state has format 2, and this release reads format 1":     append([]byte{2}, w.AppendState(nil)[1:]...),
		"the state is damaged: it is at step 10, and max_steps is 10": late.AppendState(nil),
	} {
		if err := w.SetState(state); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// checkState gives a world any bytes. It must refuse them unchanged, or play on soundly.
func checkState(t *testing.T, w *world3d.World, state []byte) {
	before := w.AppendState(nil)
	if err := w.SetState(state); err != nil {
		if !bytes.Equal(w.AppendState(nil), before) {
			t.Fatalf("refusing %x changed the world", state)
		}
		return
	}
	if !bytes.Equal(w.AppendState(nil), state) {
		t.Fatalf("%x came back as %x", state, w.AppendState(nil))
	}
	for range 10 {
		checkStep(t, w, w.Teach())
	}
}

func TestDamagedStatesAreSafe(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world3d.World) {
		random := world3d.Random(4)
		for range often(200) {
			state := w.AppendState(nil)
			state[random.Int(0, len(state)-1)] = world3d.Pick(&random, 0, 1, 0x7f, 0xff, byte(random.Uint64()))
			if checkState(t, w, state); w.Ending != world3d.Playing {
				w.Reset()
			}
		}
	})
}

func FuzzSetState(f *testing.F) {
	var worlds []*world3d.World
	for task, on := range tasks.Pairs {
		worlds = append(worlds, world3d.New(task, on, 1))
		f.Add(uint8(len(worlds)-1), worlds[len(worlds)-1].AppendState(nil))
	}
	f.Fuzz(func(t *testing.T, pair uint8, state []byte) { checkState(t, worlds[int(pair)%len(worlds)], state) })
}
