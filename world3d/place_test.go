package world3d_test

import (
	"math"
	"testing"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/art"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/scene"
	"github.com/mashgym/mashgym/world3d/tasks"
)

func TestStartsAreSpacedAndClearOfWalls(t *testing.T) {
	eachPair(t, func(t *testing.T, w *world3d.World) {
		for range often(1000) {
			w.Reset()
			places := []world3d.Vec{w.Pos}
			for _, target := range w.Targets {
				places = append(places, target.Pos)
			}
			for i, p := range places {
				if !indoors(w, p) || wallDistance(w, p) < 0.8-1e-6 {
					t.Fatalf("place %d of %v is %g m from a wall", i, places, wallDistance(w, p))
				}
				if w.Task.OffPath.End != world3d.Playing && !w.Plan.OnPath(p) {
					t.Fatalf("place %d of %v is off the path", i, places)
				}
				for _, other := range places[:i] {
					if scene.Length(p.Sub(other)) < 2 {
						t.Fatalf("two of %v are less than 2 m apart", places)
					}
				}
			}
		}
	})
}

func TestMapsSpanTheirSizes(t *testing.T) {
	for on, want := range map[*world3d.Map]world3d.Rect{
		maps.SingleRoom: world3d.Box(6, 6, 20, 20), maps.LightRoom: world3d.Box(6, 6, 20, 20),
		maps.MediumRoom: world3d.Box(10, 10, 16, 16), maps.WallFlagRoom: world3d.Box(10, 10, 20, 20),
		maps.HugeRoom: world3d.Box(30, 30, 40, 40), maps.TwoRooms: world3d.Box(12.3, 6, 20.3, 20),
		maps.LCorridor: world3d.Box(5, 8, 20, 25), maps.TCorridor: world3d.Box(8, 11, 20, 22),
		maps.Line: world3d.Box(30, 22, 40, 32), maps.BlobsRoom: world3d.Box(32, 32, 40, 40),
	} {
		w := world3d.New(bare, on, 1)
		least, most := want.High, want.Low
		for range 1000 {
			w.Reset()
			low, high := scene.Bounds(w.Scene().Walls)
			for axis, side := range high.Sub(low) {
				least[axis], most[axis] = min(least[axis], side), max(most[axis], side)
			}
		}
		for axis := range 2 {
			if short, long := least[axis]-want.Low[axis], want.High[axis]-most[axis]; min(short, long) < 0 || max(short, long) > 1 {
				t.Errorf("%s has sizes from %v to %v, want %v", on.Name, least, most, want)
			}
		}
	}
}

func TestArrowPointsToTheGoal(t *testing.T) {
	w, lefts := world3d.New(tasks.FollowArrow, maps.TCorridor, 1), 0
	for range 200 {
		w.Reset()
		want := art.ArrowRight
		if scene.Cross(w.Heading.Forward(), w.Targets[0].Pos.Sub(w.Pos)) < 0 {
			want, lefts = art.ArrowLeft, lefts+1
		}
		arrows := 0
		for _, wall := range w.Scene().Walls {
			if wall.Texture == art.Wall {
				continue
			}
			length := wall.B.Sub(wall.A).Dot(w.Heading.Right())
			if arrows++; wall.Texture != want || wall.A[0] > w.Pos[0]+0.3 || wall.B[0] < w.Pos[0]-0.3 || math.Abs(length-scene.WallPeriod) > 1e-9 {
				t.Fatalf("%v with %s faces %v, and the goal is at %v", wall, wall.Texture.Name, w.Camera(), w.Targets[0].Pos)
			}
		}
		if arrows != 1 {
			t.Fatalf("%d arrows", arrows)
		}
	}
	if lefts < 70 || lefts > 130 {
		t.Errorf("%d of 200 arrows point left", lefts)
	}
}

func TestBlobsKeepTheirSizesAndStayIndoors(t *testing.T) {
	w := world3d.New(tasks.FollowBlobs, maps.BlobsRoom, 1)
	for range often(3000) {
		w.Reset()
		s := w.Scene()
		for i, blob := range s.Patches {
			if blob.Radius < 2 || blob.Radius > 4.8 || i == 0 && blob.Radius < 4 || blob.Texture == s.Floor ||
				!indoors(w, blob.Centre) || wallDistance(w, blob.Centre) < blob.Radius {
				t.Fatalf("blob %d is %+v in %v", i, blob, w.Plan.Bounds())
			}
		}
		if way := s.Patches[1].Centre.Sub(s.Patches[0].Centre).Normalize(); way.Dot(w.Heading.Forward()) < 0.999 {
			t.Fatalf("the avatar faces %d, and the chain leads along %v", w.Heading, way)
		}
	}
}

func TestWallFlagStandsByAWall(t *testing.T) {
	w := world3d.New(tasks.WallFlag, maps.WallFlagRoom, 1)
	for range 200 {
		if w.Reset(); wallDistance(w, w.Targets[0].Pos) > 1.3 || !w.Targets[1].Pos.ApproxEqual(w.Plan.Bounds().Centre()) {
			t.Fatalf("flags at %v and %v in %v", w.Targets[0].Pos, w.Targets[1].Pos, w.Plan.Bounds())
		}
	}
}

func TestSeedsStartSeparateStreams(t *testing.T) {
	seen := map[world3d.Vec]bool{}
	for seed := range uint64(50) {
		idle, busy := world3d.New(tasks.AllYouCanEat, maps.SingleRoom, seed), world3d.New(tasks.AllYouCanEat, maps.SingleRoom, seed)
		for range 5 {
			if seen[idle.Pos] || idle.Pos != busy.Pos {
				t.Fatalf("seed %d starts at %v, seen before: %v; after play it starts at %v", seed, idle.Pos, seen[idle.Pos], busy.Pos)
			}
			seen[idle.Pos] = true
			for busy.Score == 0 {
				busy.Step(busy.Teach())
			}
			idle.Reset()
			busy.Reset()
		}
	}
}
