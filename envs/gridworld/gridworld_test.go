package gridworld_test

import (
	"encoding/binary"
	"encoding/hex"
	"image"
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/gridworld"
)

const north, south, west, east = 0, 1, 2, 3

func start(t rapid.TB, options map[string]any, seed uint64) envs.Env {
	family, err := gridworld.Spec().Open(options, envs.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	env := family.New()
	env.Seed(seed)
	env.Reset()
	return env
}

func cell(env envs.Env) int {
	obs := make([]byte, 8)
	_ = env.Observe([][]byte{obs})
	return int(binary.LittleEndian.Uint64(obs))
}

func TestWallsAndEdgesBlockAndTheExitPays(t *testing.T) {
	env := start(t, map[string]any{"level": "S#E\n...", "noise": 0}, 1)
	for i, step := range []struct{ action, cell int }{{north, 0}, {west, 0}, {east, 0}, {south, 3}, {south, 3}, {east, 4}, {north, 4}, {east, 5}, {east, 5}} {
		if got := env.Step(step.action); got != (envs.Outcome{}) || cell(env) != step.cell || env.Success() {
			t.Fatalf("step %d: got %+v in cell %d; want nothing in cell %d", i, got, cell(env), step.cell)
		}
	}
	if got := env.Step(north); got != (envs.Outcome{Reward: 1, Terminated: true}) || !env.Success() {
		t.Errorf("the exit gave %+v", got)
	}
}

func TestEpisodesAreCutAt200Steps(t *testing.T) {
	env := start(t, map[string]any{"level": "S.E", "noise": 0}, 1)
	for step := 1; step <= 200; step++ {
		if got := env.Step(west); got != (envs.Outcome{Truncated: step == 200}) {
			t.Fatalf("step %d gave %+v", step, got)
		}
	}
}

func TestOneMoveInTenIsUniformlyRandom(t *testing.T) {
	const tries = 40000
	env := start(t, map[string]any{"level": "E..\n.S.\n..."}, 1)
	share := map[int]float64{}
	for range tries {
		env.Reset()
		env.Step(north)
		share[cell(env)] += 1.0 / tries
	}
	for to, want := range map[int]float64{1: 0.925, 3: 0.025, 5: 0.025, 7: 0.025} {
		if math.Abs(share[to]-want) > 0.004 {
			t.Errorf("%.4f of moves reached cell %d; want %v", share[to], to, want)
		}
	}
}

func TestBuiltInMapsStartAnywhereOnTheFloor(t *testing.T) {
	for name, side := range map[string]int{gridworld.Rooms20: 20, gridworld.Rooms40: 40} {
		grid, err := gridworld.BuiltIn(name)
		if err != nil || grid.Width != side || grid.Height != side {
			t.Fatalf("%s: %v, or not %d cells each way", name, err, side)
		}
		env, seen := start(t, map[string]any{"map": name}, 1), make([]bool, side*side)
		for range 20 * len(seen) {
			env.Reset()
			seen[cell(env)] = true
		}
		for i, kind := range grid.Cells {
			if seen[i] != (kind == gridworld.Floor) {
				t.Fatalf("%s: cell %d is %c, and was a start: %v", name, i, kind, seen[i])
			}
		}
	}
}

func TestMapsAsPeopleSaveThem(t *testing.T) {
	want, _ := gridworld.Parse("S#E\n...")
	got, err := gridworld.Parse("\uFEFF\r\n  s#e \r\n\r\n\t...\r\n\r\n")
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	if env := start(t, map[string]any{"level": []byte("..SE")}, 1); cell(env) != 2 {
		t.Errorf("a map given as bytes starts in cell %d", cell(env))
	}
}

func TestBadOptionsNameTheCause(t *testing.T) {
	for _, c := range []struct {
		name  string
		value any
		want  string
	}{
		{"map", "../grid", "the maps are Rooms20 and Rooms40"},
		{"noise", 1.5, "from 0 to 1"},
		{"level", []byte{}, "no exit"},
		{"level", "...", "no exit"},
		{"level", "#E", "nowhere to start"},
		{"level", "..E\n\n..", "line 3: the row has 2 cells, but those above have 3"},
		{"level", ".é E", "line 1: cell 2 is 'é'"},
		{"level", "E.#.", "no exit can be reached from row 1, column 4"},
		{"level", strings.Repeat(".", 1025), "at most 1024 cells"},
		{"level", strings.Repeat(".\n", 1025), "at most 1024 cells"},
		{"level", strings.Repeat(".", 1<<17), "over the limit"},
	} {
		_, err := gridworld.Spec().Open(map[string]any{c.name: c.value}, envs.Limits{Bytes: 1 << 20})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s=%.20v: got %v; want %q", c.name, c.value, err, c.want)
		}
	}
}

func play(env envs.Env, actions []int) (cells []int) {
	for _, action := range actions {
		if outcome := env.Step(action); outcome.Terminated || outcome.Truncated {
			env.Reset()
		}
		cells = append(cells, cell(env))
	}
	return cells
}

func TestAStateCarriesTheWholeFuture(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		options, actions := map[string]any{"noise": 0.5, "max_steps": 7}, rapid.SliceOf(rapid.IntRange(0, 3))
		first, second := start(t, options, rapid.Uint64().Draw(t, "seed")), start(t, options, 0)
		play(first, actions.Draw(t, "before"))
		if err := second.SetState(first.AppendState(nil)); err != nil {
			t.Fatal(err)
		}
		after := actions.Draw(t, "after")
		if got, want := play(second, after), play(first, after); !reflect.DeepEqual(got, want) {
			t.Fatalf("restored play went %v; want %v", got, want)
		}
	})
}

func TestVersion1StatesOpenAndDamagedOnesChangeNothing(t *testing.T) {
	state, _ := hex.DecodeString("0138010000010000007063673ab2cd7c10998c96cdfebe64075963f4337063673a3e0afc68ac1e26420ef1ba29f3b5902d")
	env := start(t, nil, 2)
	if err := env.SetState(state); err != nil {
		t.Fatal(err)
	}
	// The version, a cell past the map, a negative cell, too many steps and a stream's header.
	for _, at := range []int{0, 2, 4, 7, 29} {
		damaged := append([]byte{}, state...)
		damaged[at] = 0xff
		if env.SetState(damaged) == nil || env.SetState(state[:at]) == nil {
			t.Errorf("a state damaged or cut at byte %d was taken", at)
		}
	}
	if got, want := play(env, []int{east, east, south, south, west, north}), []int{312, 312, 332, 352, 351, 331}; !reflect.DeepEqual(got, want) {
		t.Errorf("play went %v; want %v", got, want)
	}
}

func TestThePictureShowsEachCellInItsPlace(t *testing.T) {
	env := start(t, map[string]any{"level": "S#E\n...", "noise": 0}, 1)
	env.Step(south)
	picture, err := env.(envs.Drawer).Draw(envs.TopView, image.Pt(60, 80))
	if err != nil || picture.Rect.Size() != image.Pt(60, 80) {
		t.Fatal(picture.Rect, err)
	}
	at := func(column, row int) [3]uint8 {
		c := picture.RGBAAt(20*column+10, 20*row+30)
		return [3]uint8{c.R / 128, c.G / 128, c.B / 128}
	}
	got := [][3]uint8{at(1, 0), at(2, 0), at(0, 1), at(1, 1)}
	if want := [][3]uint8{{0, 0, 0}, {1, 1, 0}, {1, 0, 0}, {1, 1, 1}}; !reflect.DeepEqual(got, want) {
		t.Errorf("wall, exit, agent and floor are %v; want dark, yellow, red and light", got)
	}
}
