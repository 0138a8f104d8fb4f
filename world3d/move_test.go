package world3d_test

import (
	"math"
	"testing"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/scene"
)

var bare = &world3d.Task{ID: "bare", Setup: func(*world3d.World) {}}

// checkStep takes a step and checks it against the walls. Between two places that clear the
// walls by more than a stride, no wall can lie.
func checkStep(t *testing.T, w *world3d.World, action world3d.Action) {
	t.Helper()
	from := w.Pos
	w.Step(action)
	if moved := scene.Length(w.Pos.Sub(from)); moved > 0.2+1e-6 || wallDistance(w, w.Pos) < 0.25-1e-6 || !indoors(w, w.Pos) {
		t.Fatalf("action %d at heading %d went from %v to %v, %g m from a wall", action, w.Heading, from, w.Pos, wallDistance(w, w.Pos))
	}
}

func TestAvatarKeepsOutOfWalls(t *testing.T) {
	worlds := []*world3d.World{levelWorld(t, maze(5)), levelWorld(t, "cell: 1\nplan: ['S.#.', '.#..', '..#.', '#...']")}
	for _, on := range maps.All {
		worlds = append(worlds, world3d.New(bare, on, 1))
	}
	random, next := world3d.Random(1), wanderer(1)
	for _, w := range worlds {
		for range often(400) {
			// Start beside the end of a wall: a corner or a door frame.
			w.Reset()
			corner := world3d.Pick(&random, w.Scene().Walls...).A
			at := corner.Add(world3d.Vec{random.Float(-0.6, 0.6), random.Float(-0.6, 0.6)})
			fits := indoors(w, at) && wallDistance(w, at) >= 0.25
			if err := w.Place(at, random.Float(0, 7)); fits != (err == nil) {
				t.Fatalf("%s: placing at %v, which fits: %v, gave %v", w.Map.Name, at, fits, err)
			}
			for range 60 {
				checkStep(t, w, next())
			}
		}
	}
}

func TestMovesHaveTheirFixedSizes(t *testing.T) {
	w, from := world3d.New(bare, maps.HugeRoom, 1), world3d.Vec{10, 10}
	place(t, w, from, 0)
	for _, c := range []struct {
		action  world3d.Action
		times   int
		at      world3d.Vec
		heading scene.Heading
	}{
		{world3d.Forward, 5, world3d.Vec{11, 10}, 0},
		{world3d.TurnLeft, 15, world3d.Vec{11, 10}, 90},
		{world3d.Forward, 10, world3d.Vec{11, 8}, 90},
		{world3d.Backward, 5, world3d.Vec{11, 9}, 90},
		{world3d.TurnRight, 16, world3d.Vec{11, 9}, 354},
		{world3d.TurnRight, 60, world3d.Vec{11, 9}, 354},
	} {
		if reward := repeat(w, c.action, c.times); reward != 0 || !w.Pos.ApproxEqualThreshold(c.at, 1e-9) || w.Heading != c.heading {
			t.Fatalf("%v: at %v facing %d with reward %g", c, w.Pos, w.Heading, reward)
		}
	}
}

func TestWallCostsOneWhenContactBegins(t *testing.T) {
	w := world3d.New(bare, maps.HugeRoom, 1)
	place(t, w, world3d.Vec{5, 1}, 120)
	if reward := repeat(w, world3d.Forward, 20); reward != -1 || !w.Pos.ApproxEqualThreshold(world3d.Vec{3, 0.25}, 1e-6) {
		t.Fatalf("sliding along a wall paid %g and ended at %v", reward, w.Pos)
	}
	if reward := repeat(w, world3d.TurnLeft, 60); reward != 0 {
		t.Fatalf("turning against the wall paid %g", reward)
	}
	if reward := repeat(w, world3d.Forward, 50); reward != -1 || w.Pos != (world3d.Vec{0.25, 0.25}) {
		t.Fatalf("sliding into the corner paid %g and ended at %v", reward, w.Pos)
	}
	if reward := w.Step(world3d.Backward) + repeat(w, world3d.Forward, 3); reward != -2 {
		t.Fatalf("leaving the corner and coming back paid %g", reward)
	}
}

func TestContactLastsWithinAMillimetre(t *testing.T) {
	w := world3d.New(bare, maps.HugeRoom, 1)
	for gap, want := range map[float64]float32{0.0009: -1, 0.0011: 0} {
		place(t, w, world3d.Vec{5, 0.25 + gap}, 0)
		if reward := repeat(w, world3d.Forward, 5); reward != want {
			t.Errorf("walking %g m from a wall paid %g, want %g", gap, reward, want)
		}
	}
}

func TestStraightWallIsOneContact(t *testing.T) {
	// One has an arrow hung on it, and the other is many cells, some painted.
	for _, w := range []*world3d.World{
		world3d.New(bare, maps.TCorridor, 1),
		levelWorld(t, "plan: ['#R#R##', '......', 's.....']\nwalls: {r: red}\nprops: {flag: {zone: s}}\nstart: anywhere"),
	} {
		north := w.Scene().Walls[0].A[1]
		for _, wall := range w.Scene().Walls {
			north = min(north, wall.A[1])
		}
		place(t, w, world3d.Vec{0.3, north + 0.3}, 30)
		if reward := repeat(w, world3d.Forward, 40); reward != -1 || math.Abs(w.Pos[0]-(0.3+8*math.Cos(math.Pi/6))) > 1e-6 {
			t.Errorf("%s: paid %g and ended at %v", w.Map.Name, reward, w.Pos)
		}
	}
}

func TestBadPosesChangeNothing(t *testing.T) {
	w := world3d.New(bare, maps.SingleRoom, 1)
	before := w.Camera()
	for _, pose := range [][3]float64{{0.2, 3, 0}, {-5, 3, 0}, {3, 1e300, 0}, {math.NaN(), 3, 0}, {3, math.Inf(-1), 0}, {3, 3, math.NaN()}, {3, 3, math.Inf(1)}} {
		if err := w.Place(world3d.Vec{pose[0], pose[1]}, pose[2]); err == nil || w.Camera() != before {
			t.Errorf("pose %v gave %v and left the camera at %v", pose, err, w.Camera())
		}
	}
	for degrees := range scene.Heading(360) {
		if err := w.Place(before.Pos, degrees.Radians()-4*math.Pi); err != nil || w.Heading != degrees {
			t.Fatalf("heading %d came back as %d, %v", degrees, w.Heading, err)
		}
	}
}
