package world3d_test

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/mashgym/mashgym/internal/golden"
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/tasks"
)

// TestGoldenStates pins plans, movement, rules and teachers, bit for bit, on every CPU.
// Stored snapshots and recordings depend on all but the teachers.
func TestGoldenStates(t *testing.T) {
	var lines strings.Builder
	eachWorld(t, func(t *testing.T, w *world3d.World) {
		fmt.Fprint(&lines, strings.TrimPrefix(t.Name(), "TestGoldenStates/"))
		next := wanderer(5)
		for _, policy := range []func() world3d.Action{next, w.Teach} {
			hash := xxhash.New()
			for step := range 1200 {
				if step%400 == 0 || w.Ending != world3d.Playing {
					w.Reset()
					for _, wall := range w.Scene().Walls {
						fmt.Fprint(hash, wall.A, wall.B, wall.Offset)
					}
					for _, patch := range w.Scene().Patches {
						fmt.Fprint(hash, patch.Centre, patch.Radius, patch.Half)
					}
				}
				if reward := w.Step(policy()); reward != 0 || step%20 == 0 {
					fmt.Fprintf(hash, "%v %v", reward, w.AppendState(nil))
				}
			}
			fmt.Fprintf(&lines, " %016x", hash.Sum64())
		}
		lines.WriteString("\n")
	})
	golden.Check(t, "testdata/states.txt", lines.String())
}

// TestGoldenSnapshot opens a state in format 1. Never rewrite it: users have stored others like it.
func TestGoldenSnapshot(t *testing.T) {
	state, err := hex.DecodeString("01c2b7ec64d6d84c08a6a7412f1e61397408ab415e981a7667133a287eb2544af3e4ee0c40502298b79ca12340940086000000" +
		"000000000100000000000000010000000000000000000012534a3eefa10a40c03dc94a28392340870000cd95181779e42440951694bf4218eb3f4a0000")
	if err != nil {
		t.Fatal(err)
	}
	w := world3d.New(tasks.BlueThenRed, maps.TwoRooms, 0)
	if err := w.SetState(state); err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("%d %d %.3f %d %.3f", w.Steps, w.Score, w.Pos, w.Heading, w.Plan.Bounds().High)
	if want := "134 1 [3.617 9.816] 148 [16.961 19.605]"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}
