//go:build g3n

package g3nrender

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/heuristics"
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/level"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/raycast"
	"github.com/mashgym/mashgym/world3d/scene"
	"github.com/mashgym/mashgym/world3d/tasks"
)

var usual = image.Pt(320, 240)

func openView(t testing.TB, size image.Point, sample *heuristics.Sample) envs.View {
	t.Helper()
	renderer, err := Renderer()
	if err != nil {
		t.Fatal(err)
	}
	v, err := renderer.Open(size.X, size.Y, sample)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(v.Close)
	return v
}

func buffers(size image.Point) scene.Images {
	pixels := size.X * size.Y
	return scene.Images{RGB: make([]byte, 3*pixels), Depth: make([]byte, 4*pixels), Segmentation: make([]byte, pixels)}
}

// overlap is the intersection of two masks over their union.
type overlap struct{ both, either int }

func (o *overlap) add(a, b bool) {
	if a && b {
		o.both++
	}
	if a || b {
		o.either++
	}
}

func (o overlap) share() float64 { return float64(o.both) / float64(o.either) }

// agreement pools how two renderers' pictures compare.
type agreement struct {
	frames, pixels, grey, sameClass, sameDepth int
	// flags is over the cloths as the colour heuristics see them, and classes over segmentation.
	flags   overlap
	classes [scene.ClassPath + 1]overlap
}

func (a *agreement) add(cpu, gl scene.Images) {
	a.frames++
	for i, class := range cpu.Segmentation {
		p, q := scene.RGB(cpu.RGB[3*i:]), scene.RGB(gl.RGB[3*i:])
		difference := int(heuristics.Identity.Value(p, nil)) - int(heuristics.Identity.Value(q, nil))
		a.pixels, a.grey = a.pixels+1, a.grey+max(difference, -difference)
		other := gl.Segmentation[i]
		a.classes[class].add(true, class == other)
		if class == other {
			a.sameClass++
		} else {
			a.classes[other].add(false, true)
		}
		if scene.Class(class) == scene.ClassCloth || scene.Class(other) == scene.ClassCloth {
			for _, h := range []heuristics.Heuristic{heuristics.Blue, heuristics.Red, heuristics.Green, heuristics.Yellow} {
				a.flags.add(h.Value(p, nil) > 0, h.Value(q, nil) > 0)
			}
		}
		if math.Abs(metres(gl.Depth, i)/metres(cpu.Depth, i)-1) < 0.005 {
			a.sameDepth++
		}
	}
}

func metres(depth []byte, i int) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(depth[4*i:])))
}

func (a *agreement) meanGrey() float64   { return float64(a.grey) / float64(a.pixels) }
func (a *agreement) share(n int) float64 { return float64(n) / float64(a.pixels) }

// compare draws poses along the teacher's way, which keeps targets in view, with a random turn
// for every other one.
func compare(t *testing.T, size image.Point, worlds []*world3d.World, poses int, into ...*agreement) {
	t.Helper()
	cpu, err := raycast.New(size.X, size.Y, nil)
	if err != nil {
		t.Fatal(err)
	}
	gl, want, got, random := openView(t, size, nil), buffers(size), buffers(size), rand.New(rand.NewPCG(1, 2))
	for _, w := range worlds {
		for pose := range poses {
			w.Reset()
			for range random.IntN(80) {
				w.Step(w.Teach())
			}
			camera := w.Camera()
			camera.Heading = camera.Heading.Turn(pose % 2 * random.IntN(360))
			if err := cpu.Draw(w.Scene(), camera, want); err != nil {
				t.Fatal(err)
			}
			if err := gl.Draw(w.Scene(), camera, got); err != nil {
				t.Fatal(err)
			}
			for _, a := range into {
				a.add(want, got)
			}
		}
	}
}

func (a *agreement) check(t *testing.T, name string) {
	t.Helper()
	t.Logf("%s, %d frames: flag masks overlap %.2f%%, mean grey difference %.2f, same class %.3f%%, same depth %.3f%%",
		name, a.frames, 100*a.flags.share(), a.meanGrey(), 100*a.share(a.sameClass), 100*a.share(a.sameDepth))
	if a.flags.share() < 0.95 || a.meanGrey() >= 4 || a.share(a.sameClass) < 0.995 || a.share(a.sameDepth) < 0.995 {
		t.Errorf("%s: the renderers disagree", name)
	}
}

func TestAgreesWithTheCPURendererOnEveryPair(t *testing.T) {
	poses := 12
	if testing.Short() {
		poses = 2
	}
	var all agreement
	for _, task := range tasks.All {
		var worlds []*world3d.World
		for i, on := range task.Maps {
			worlds = append(worlds, world3d.New(task, on, uint64(i)))
		}
		var one agreement
		compare(t, usual, worlds, poses, &one, &all)
		if !testing.Short() {
			one.check(t, task.ID)
		}
	}
	if all.check(t, "all pairs"); all.flags.either == 0 {
		t.Error("no flag was in view")
	}
	for class, masks := range all.classes {
		if !testing.Short() && (masks.either == 0 || masks.share() < 0.95) {
			t.Errorf("the masks of %s share %d of %d pixels", scene.ClassNames[class], masks.both, masks.either)
		}
	}
}

func TestAgreesOnTheExampleLevels(t *testing.T) {
	paths, _ := filepath.Glob("../../examples/levels/*.yaml")
	if len(paths) == 0 {
		t.Fatal("there are no example levels")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := level.Parse(text, tasks.BlueThenRed)
		if err != nil {
			t.Fatal(err)
		}
		var a agreement
		compare(t, usual, []*world3d.World{world3d.New(loaded.Task, loaded.Map, 1)}, 8, &a)
		a.check(t, filepath.Base(path))
	}
}

func TestAgreesAtOtherSizes(t *testing.T) {
	for _, size := range []image.Point{{84, 84}, {401, 93}, {63, 130}} {
		var a agreement
		compare(t, size, []*world3d.World{world3d.New(tasks.BlueThenRed, maps.TwoRooms, 3)}, 20, &a)
		a.check(t, size.String())
	}
}

func TestFeaturesAreTheHeuristicsOfItsOwnFrame(t *testing.T) {
	sample, err := heuristics.NewSample(heuristics.Builtin(), usual.X, usual.Y, 10000, 5)
	if err != nil {
		t.Fatal(err)
	}
	v, w := openView(t, usual, sample), world3d.New(tasks.BlueThenRed, maps.SingleRoom, 1)
	rgb, got, want := buffers(usual).RGB, make([]byte, sample.Len()), make([]byte, sample.Len())
	for _, out := range []scene.Images{{RGB: rgb}, {Features: got}} {
		if err := v.Draw(w.Scene(), w.Camera(), out); err != nil {
			t.Fatal(err)
		}
	}
	if sample.Apply(rgb, want); !bytes.Equal(got, want) || bytes.Count(got, []byte{0}) == len(got) {
		t.Error("the features are not those of the frame")
	}
}

func TestFramesDoNotDependOnWhatElseIsDrawn(t *testing.T) {
	var group errgroup.Group
	for i, task := range tasks.All {
		size := image.Pt(40+i%3, 30)
		v, w, first := openView(t, size, nil), world3d.New(task, task.Maps[0], 7), buffers(size)
		if err := v.Draw(w.Scene(), w.Camera(), first); err != nil {
			t.Fatal(err)
		}
		for range 3 {
			group.Go(func() error {
				again := buffers(size)
				err := v.Draw(w.Scene(), w.Camera(), again)
				if !bytes.Equal(first.RGB, again.RGB) || !bytes.Equal(first.Depth, again.Depth) {
					t.Errorf("%s came out differently the second time", task.ID)
				}
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		t.Error(err)
	}
}

func TestRefusals(t *testing.T) {
	v, w := openView(t, usual, nil), world3d.New(tasks.BlueThenRed, maps.SingleRoom, 1)
	v.Close()
	if v.Draw(w.Scene(), w.Camera(), buffers(usual)) == nil {
		t.Error("a closed view drew")
	}
	renderer, _ := Renderer()
	if _, err := renderer.Open(1<<20, 1, nil); err == nil {
		t.Error("a frame wider than any driver allows was opened")
	}
}

func BenchmarkFrame(b *testing.B) {
	sample, err := heuristics.NewSample(heuristics.Default(), usual.X, usual.Y, 10000, 0)
	if err != nil {
		b.Fatal(err)
	}
	for name, out := range map[string]scene.Images{"rgb": {RGB: buffers(usual).RGB}, "features": {Features: make([]byte, sample.Len())}} {
		b.Run(name, func(b *testing.B) {
			v, w := openView(b, usual, sample), world3d.New(tasks.BlueThenRed, maps.SingleRoom, 1)
			for b.Loop() {
				if w.Step(w.Teach()); w.Ending != world3d.Playing {
					w.Reset()
				}
				if err := v.Draw(w.Scene(), w.Camera(), out); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
		})
	}
}
