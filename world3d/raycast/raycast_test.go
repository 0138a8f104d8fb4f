package raycast

import (
	"bytes"
	"image"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/heuristics"
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/art"
	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	"github.com/mashgym/mashgym/world3d/scene"
	"github.com/mashgym/mashgym/world3d/tasks"
	"pgregory.net/rapid"
)

// blur reads pixels on every side, unlike the built-in heuristics.
var blur = heuristics.Heuristic{
	Name:       "blur",
	Neighbours: []image.Point{{X: -3, Y: -2}, {X: 5, Y: 7}},
	Value:      func(p heuristics.RGB, n []heuristics.RGB) uint8 { return p[0]/3 + n[0][1]/3 + n[1][2]/3 },
}

var renderers = rapid.Custom(func(t *rapid.T) *Renderer {
	width, height := rapid.IntRange(1, 200).Draw(t, "width"), rapid.IntRange(1, 150).Draw(t, "height")
	if rapid.Bool().Draw(t, "usual") {
		width, height = 320, 240
	}
	all := append(heuristics.Builtin(), blur)
	n := min(rapid.SampledFrom([]int{1, 100, 3000, 30000}).Draw(t, "features"), len(all)*width*height)
	return must(New(width, height, must(heuristics.NewSample(all, width, height, n, rapid.Uint64().Draw(t, "sample")))))
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const guard = 0xa5

// buffers makes images whose spare capacity shows a write past their ends.
func buffers(r *Renderer) scene.Images {
	guarded := func(n int) []byte { return bytes.Repeat([]byte{guard}, n+64)[:n] }
	pixels := r.width * r.height
	out := scene.Images{RGB: guarded(3 * pixels), Depth: guarded(4 * pixels), Segmentation: guarded(pixels)}
	if r.sample != nil {
		out.Features = guarded(r.sample.Len())
	}
	return out
}

func named(out scene.Images) map[string][]byte {
	return map[string][]byte{"rgb": out.RGB, "depth": out.Depth, "segmentation": out.Segmentation, "features": out.Features}
}

func draw(t rapid.TB, r *Renderer, s shot) scene.Images {
	out := buffers(r)
	if err := r.Draw(s.scene, s.camera, out); err != nil {
		t.Fatal(err)
	}
	for name, image := range named(out) {
		if spare := image[len(image):cap(image)]; len(spare) > 0 && bytes.Count(spare[:64], []byte{guard}) != 64 {
			t.Fatalf("wrote past the end of %s", name)
		}
	}
	return out
}

func equal(t rapid.TB, got, want scene.Images) {
	for name, image := range named(got) {
		if !bytes.Equal(image, named(want)[name]) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestFeaturesEqualHeuristicsOfTheFrame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := renderers.Draw(t, "renderer")
		// Later shots reuse what earlier ones left in the scratch space.
		for _, s := range rapid.SliceOfN(shots, 4, 4).Draw(t, "shots") {
			got := draw(t, r, s)
			want := got
			want.Features = make([]byte, r.sample.Len())
			r.sample.Apply(got.RGB, want.Features)
			equal(t, got, want)
		}
	})
}

// using is a new renderer like r, with a given set of kernels.
func using(set *kernel.Set, r *Renderer) *Renderer {
	twin := must(New(r.width, r.height, r.sample))
	twin.kernels = set
	return twin
}

// Each set draws several shots in a row, so that what one leaves behind would show in the next.
func TestVectorKernelsEqualPlainOnes(t *testing.T) {
	for _, set := range kernel.Sets {
		t.Run(set.Name, rapid.MakeCheck(func(t *rapid.T) {
			r := using(set, renderers.Draw(t, "renderer"))
			for _, s := range rapid.SliceOfN(shots, 3, 3).Draw(t, "shots") {
				equal(t, draw(t, r, s), draw(t, using(kernel.Plain, r), s))
			}
		}))
	}
}

func TestExtremeFrameSizes(t *testing.T) {
	for i, size := range []image.Point{{MaxSide, 1}, {1, MaxSide}, {MaxSide, 40}, {40, MaxSide}, {1281, 959}} {
		r := must(New(size.X, size.Y, nil))
		for seed := range 4 {
			s := shots.Example(4*i + seed)
			want := draw(t, using(kernel.Plain, r), s)
			for _, set := range kernel.Sets[1:] {
				equal(t, draw(t, using(set, r), s), want)
			}
		}
	}
}

func TestGridHidesNoWall(t *testing.T) {
	r := must(New(160, 60, nil))
	rapid.Check(t, func(t *rapid.T) {
		s := shots.Draw(t, "shot")
		s.scene.Grid = nil
		want := draw(t, r, s)
		s.scene.Grid = scene.NewWallGrid(s.scene.Walls)
		equal(t, draw(t, r, s), want)
	})
}

func TestClothKeepsItsColourClass(t *testing.T) {
	r := must(New(320, 240, nil))
	classes := map[scene.Ink]heuristics.Heuristic{
		scene.Red: heuristics.Red, scene.Green: heuristics.Green, scene.Blue: heuristics.Blue, scene.Yellow: heuristics.Yellow,
	}
	for ink, class := range classes {
		seen := 0
		for heading := scene.Heading(0); heading < 360; heading += 15 {
			flag := scene.Prop{Pos: scene.Vec{0.4 + float64(heading*heading)/3000, 0}, Heading: heading, Model: art.Flag(ink)}
			out := draw(t, r, shot{scene: &scene.Scene{Floor: art.Floor, Ceiling: art.Ceiling, Light: scene.WhiteLight, Props: []scene.Prop{flag}}})
			for i, c := range out.Segmentation {
				cloth, pixel := scene.Class(c) == scene.ClassCloth, heuristics.RGB(out.RGB[3*i:])
				if cloth != (class.Value(pixel, nil) == 255) {
					t.Fatalf("%s at heading %d: a %s pixel is %v", class.Name, heading, scene.ClassNames[c], pixel)
				}
				if cloth {
					seen++
				}
			}
		}
		if seen == 0 {
			t.Errorf("no %s cloth was drawn", class.Name)
		}
	}
}

func TestDrawingAllocatesNothing(t *testing.T) {
	r := must(New(160, 120, must(heuristics.NewSample(heuristics.Builtin(), 160, 120, 5000, 0))))
	// The race detector makes pools forget, so hand back the same scratch space.
	f, out := newFrame(r), buffers(r)
	r.frames.New = func() any { return f }
	for _, task := range tasks.All {
		w := world3d.New(task, task.Maps[0], 1)
		camera := w.Camera()
		lookAround := func() {
			for camera.Heading = 0; camera.Heading < 360; camera.Heading += 30 {
				if err := r.Draw(w.Scene(), camera, out); err != nil {
					t.Fatal(err)
				}
			}
		}
		if n := testing.AllocsPerRun(2, lookAround); n != 0 {
			t.Errorf("%s: %v allocations", task.ID, n)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	r, s := must(New(8, 8, nil)), shots.Example(0)
	_, tooWide := New(MaxSide+1, 8, nil)
	_, otherSize := New(8, 8, must(heuristics.NewSample(heuristics.Default(), 9, 8, 1, 0)))
	short := r.Draw(s.scene, s.camera, scene.Images{RGB: make([]byte, 10)})
	noSample := r.Draw(s.scene, s.camera, scene.Images{Features: []byte{}})
	s.scene.Floor = art.Wall
	for want, err := range map[string]error{
		"from 1 to 4096": tooWide, "9x8": otherSize, "size of the frame": short, "or sample": noSample,
		`"grey wall" is 256x256`: r.Draw(s.scene, s.camera, scene.Images{}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
