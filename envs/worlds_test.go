package envs_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"maps"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/heuristics"
	"github.com/mashgym/mashgym/internal/golden"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/tasks"
)

type options = map[string]any

var everyKind = []any{"rgb", "segmentation", "features", "depth"}

// rig is one environment with buffers for its observation and info.
type rig struct {
	envs.Env
	family    *envs.Family
	obs, info [][]byte
}

func newRig(t *testing.T, spec envs.Spec, given options) *rig {
	t.Helper()
	family, err := spec.Open(given, envs.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(family.Close)
	r := &rig{Env: family.New(), family: family}
	spaces := family.Space.Spaces
	if spaces == nil {
		spaces = map[string]protocol.Space{"": family.Space}
	}
	for _, key := range slices.Sorted(maps.Keys(spaces)) {
		r.obs = append(r.obs, make([]byte, spaces[key].DType.Bytes(spaces[key].Shape)))
	}
	for _, field := range family.Info {
		r.info = append(r.info, make([]byte, field.DType.Bytes(field.Shape)))
	}
	r.Seed(1)
	r.Reset()
	r.look(t)
	return r
}

func (r *rig) look(t *testing.T) {
	t.Helper()
	if err := r.Observe(r.obs); err != nil {
		t.Fatal(err)
	}
	r.Info(r.info)
}

// taught takes the teacher's action, and resets after the episode's end.
func (r *rig) taught() {
	r.Info(r.info)
	if outcome := r.Step(int(r.info[0][0])); outcome.Terminated || outcome.Truncated {
		r.Reset()
	}
}

func builtin(task *world3d.Task) envs.Spec { return envs.World(task, envs.Config{}) }

func floats[T float32 | float64](data []byte) []T {
	values := make([]T, len(data)/binary.Size(T(0)))
	_, _ = binary.Decode(data, binary.LittleEndian, values)
	return values
}

func TestEveryKindOfObservationOnEveryPair(t *testing.T) {
	all := []string{"blue", "red", "identity", "green", "yellow", "black", "edge"}
	sample, err := heuristics.NewSample(heuristics.Builtin(), 80, 60, 2000, 7)
	if err != nil {
		t.Fatal(err)
	}
	for task, on := range tasks.Pairs {
		r := newRig(t, builtin(task), options{
			"map": on.Name, "observation": everyKind, "width": 80, "height": 60, "heuristics": all, "features": 2000, "feature_seed": 7, "teacher": true,
		})
		want := make([]byte, 2000)
		for range 12 {
			for range 17 {
				r.taught()
			}
			r.look(t)
			depth, features, rgb, classes := floats[float32](r.obs[0]), r.obs[1], r.obs[2], r.obs[3]
			if sample.Apply(rgb, want); !bytes.Equal(features, want) {
				t.Fatalf("%s in %s: the features are not the heuristics of the frame", task.ID, on.Name)
			}
			if spaces := r.family.Space.Spaces; !(slices.Min(depth) > 0 && float64(slices.Max(depth)) <= spaces["depth"].High) ||
				float64(slices.Max(classes)) > spaces["segmentation"].High {
				t.Fatalf("%s in %s: an observation is outside its space", task.ID, on.Name)
			}
		}
	}
}

// TestGoldenPixels pins every kind of observation on every pair, on every CPU. When it changes,
// so must the renderer's name.
func TestGoldenPixels(t *testing.T) {
	var lines strings.Builder
	for task, on := range tasks.Pairs {
		r, hash := newRig(t, builtin(task), options{"map": on.Name, "observation": everyKind}), xxhash.New()
		for range 3 {
			// The teacher turns towards a target, which gives the frame more to show.
			r.Reset()
			for w := r.Env.(envs.Spatial).World(); w.Steps < 30 && w.Ending == world3d.Playing; {
				r.Step(int(w.Teach()))
			}
			r.look(t)
			_, _ = hash.Write(slices.Concat(r.obs...))
		}
		fmt.Fprintf(&lines, "%s/%s %s %016x\n", task.ID, on.Name, r.family.Renderer, hash.Sum64())
	}
	golden.Check(t, "testdata/pixels.txt", lines.String())
}

func TestDefaultsAreTheProtocols(t *testing.T) {
	spec := builtin(tasks.BlueThenRed)
	family := newRig(t, spec, nil).family
	want := options{
		"observation": "features", "width": 320, "height": 240, "features": 10000, "feature_seed": uint64(0), "max_steps": 1000, "frame_skip": 1,
		"heuristics": []string{"blue", "red", "identity"}, "map": "SingleRoom", "level": nil, "teacher": false, "debug": false,
	}
	if !reflect.DeepEqual(family.Options, want) || !reflect.DeepEqual(spec.Defaults, want) {
		t.Errorf("the options are %v and the defaults %v", family.Options, spec.Defaults)
	}
	if want := (protocol.Space{Type: protocol.Box, DType: protocol.Uint8, Shape: []int{10000}, High: 255}); !reflect.DeepEqual(family.Space, want) {
		t.Errorf("the space is %v", family.Space)
	}
	// Stored policies hold this string.
	if want := "3d/features/320x240/blue,red,identity/10000/seed=0"; family.Layout != want {
		t.Errorf("the layout is %s", family.Layout)
	}
}

func TestLayoutChangesWithTheObservationsMeaning(t *testing.T) {
	layout := func(given options) string { return newRig(t, builtin(tasks.BlueThenRed), given).family.Layout }
	seen := map[string]bool{}
	for _, given := range []options{
		nil, {"width": 321}, {"height": 241}, {"features": 9999}, {"feature_seed": 1}, {"heuristics": "red,blue,identity"},
		{"observation": "rgb"}, {"observation": "depth"}, {"observation": []any{"rgb"}}, {"observation": "rgb,depth"},
	} {
		if l := layout(given); seen[l] {
			t.Errorf("%v repeats the layout %s", given, l)
		} else {
			seen[l] = true
		}
	}
	if l := layout(options{"map": "TwoRooms", "max_steps": 5, "frame_skip": 2, "debug": true}); l != layout(nil) {
		t.Errorf("options that leave the observation alone gave %s", l)
	}
	if l := layout(options{"observation": "rgb", "features": -1, "feature_seed": 3}); l != layout(options{"observation": "rgb"}) {
		t.Errorf("features that are not observed gave %s", l)
	}
}

func TestBadWorldOptionsAreRefused(t *testing.T) {
	for want, given := range map[string]options{
		"option width must be an integer from 1 to 4096, not 0":     {"width": 0},
		"options width and height must give at most 1000000 pixels": {"width": 2000, "height": 2000},
		"these options need": {"width": 1000, "height": 1000, "features": 3000000},
		"option features must be from 1 to 300 (3 heuristics on 10x10 pixels), not 1": {"width": 10, "height": 10},
		`one or more of features, rgb, depth, segmentation, not "grey"`:               {"observation": "grey"},
		"option observation must be a string or a list of strings, not 3":             {"observation": 3},
		"option observation names rgb twice":                                          {"observation": []any{"rgb", "rgb"}},
		`one or more of blue, red, identity, green, yellow, black, edge, not "pink"`:  {"heuristics": []any{"pink"}},
		"and names none":          {"heuristics": []any{}},
		"option frame_skip must":  {"frame_skip": 0},
		"option max_steps must":   {"max_steps": 0},
		`LCorridor, not "Line"`:   {"map": "Line"},
		"exclude each other":      {"map": "HugeRoom", "level": "map: Line"},
		"line 1: the level is em": {"level": ""},
		"text of a level file":    {"level": 3},
		"option level: line 2: ":  {"level": "map: Line\nprop:"},
	} {
		_, err := builtin(tasks.BlueThenRed).Open(given, envs.Limits{FramePixels: 1e6, Bytes: 16 << 20})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %s", given, err, want)
		}
	}
}

func TestLevelOption(t *testing.T) {
	file, err := os.ReadFile("../examples/levels/maze.yaml")
	if err != nil {
		t.Fatal(err)
	}
	spec := builtin(tasks.BlueThenRed)
	first := newRig(t, spec, options{"level": append([]byte("\ufeff"), file...), "debug": true})
	if o := first.family.Options; o["max_steps"] != 2000 || o["map"] != nil || len(first.info[1]) != 3*16 {
		t.Errorf("max_steps is %v and map %v, with %d bytes of targets", o["max_steps"], o["map"], len(first.info[1]))
	}
	second := newRig(t, spec, first.family.Options)
	if !reflect.DeepEqual(second.family.Options, first.family.Options) || !bytes.Equal(second.AppendState(nil), first.AppendState(nil)) {
		t.Error("the filled options opened another family")
	}
	if steps := newRig(t, spec, options{"level": file, "max_steps": 7}).family.Options["max_steps"]; steps != 7 {
		t.Errorf("max_steps is %v", steps)
	}
	if err := newRig(t, spec, options{"level": string(file) + "spacing: 3\n"}).SetState(first.AppendState(nil)); err == nil {
		t.Error("another level took the state")
	}
}

func TestFrameSkipSumsRewardsAndStopsAtTheEnd(t *testing.T) {
	r := newRig(t, builtin(tasks.FollowLight), options{"frame_skip": 4, "max_steps": 10, "teacher": true})
	// The first light lasts ten steps or more.
	for _, want := range []envs.Outcome{{Reward: 4}, {Reward: 4}, {Reward: 2, Truncated: true}} {
		if got := r.Step(int(r.info[0][0])); got != want || r.Success() != want.Truncated {
			t.Errorf("got %v with success %v, want %v", got, r.Success(), want)
		}
	}
}

func TestStartPoseShowsInDebugInfoAndDepth(t *testing.T) {
	r := newRig(t, builtin(tasks.BlueThenRed), options{"debug": true, "observation": "depth"})
	if err := r.Env.(envs.Placer).Place(protocol.Pose{X: 3, Z: 0.4, Heading: math.Pi / 2}); err != nil {
		t.Fatal(err)
	}
	r.look(t)
	w := r.Env.(envs.Spatial).World()
	pose, targets, ahead := floats[float64](r.info[0]), floats[float64](r.info[1]), floats[float32](r.obs[0])[120*320+160]
	if !slices.Equal(pose, []float64{3, 0.4, math.Pi / 2}) || math.Abs(float64(ahead)-0.4) > 0.01 ||
		!slices.Equal(targets, slices.Concat(w.Targets[0].Pos[:], w.Targets[1].Pos[:])) {
		t.Errorf("the pose is %v, the targets %v, and the north wall %g m ahead", pose, targets, ahead)
	}
}

func TestPicturesHaveTheSizeAskedFor(t *testing.T) {
	rgb := newRig(t, builtin(tasks.BlueThenRed), options{"observation": "rgb", "width": 50, "height": 40}).obs[0]
	drawer := newRig(t, builtin(tasks.BlueThenRed), nil).Env.(envs.Drawer)
	for _, view := range []string{envs.TopView, envs.CameraView} {
		for asked, want := range map[image.Point]image.Point{{}: {320, 240}, {1, 1}: {1, 1}, {50, 40}: {50, 40}} {
			picture, err := drawer.Draw(view, asked)
			if err != nil || picture.Rect.Size() != want {
				t.Fatalf("%s at %v: %v", view, asked, err)
			}
			for i := 0; view == envs.CameraView && want.X == 50 && i < 50*40; i++ {
				if !bytes.Equal(picture.Pix[4*i:4*i+3], rgb[3*i:3*i+3]) {
					t.Fatalf("pixel %d differs from the observation's", i)
				}
			}
		}
		if _, err := drawer.Draw(view, image.Pt(0, 9)); err == nil {
			t.Errorf("%s drew a picture with no width", view)
		}
	}
}

func TestProgramsAddHeuristics(t *testing.T) {
	seven := heuristics.Heuristic{Name: "seven", Value: func(heuristics.RGB, []heuristics.RGB) uint8 { return 7 }}
	spec := envs.World(tasks.ReachFlag, envs.Config{Heuristics: []heuristics.Heuristic{seven, heuristics.Red}})
	r := newRig(t, spec, options{"heuristics": []any{"seven"}, "features": 5})
	if !bytes.Equal(r.obs[0], []byte{7, 7, 7, 7, 7}) || !slices.Equal(r.family.Features.Heuristics, []string{"seven"}) {
		t.Errorf("the features are %v, of %v", r.obs[0], r.family.Features.Heuristics)
	}
	if _, err := spec.Open(nil, envs.Limits{}); err == nil || !strings.Contains(err.Error(), "two heuristics named red") {
		t.Errorf("a name given twice gave %v", err)
	}
}

func TestGlueAllocatesNothing(t *testing.T) {
	r := newRig(t, builtin(tasks.BlueThenRed), options{"teacher": true, "debug": true})
	if allocs := testing.AllocsPerRun(200, r.taught); allocs != 0 {
		t.Errorf("%g allocations a step", allocs)
	}
}
