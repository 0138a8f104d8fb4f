package transfer_test

import (
	"math"
	"slices"
	"testing"

	"github.com/mashgym/mashgym/cluvo"
	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/macros"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/transfer"
)

func TestTilesAreSharedInProportionToNearness(t *testing.T) {
	tiles := transfer.DefaultTiles
	here := tiles.Append(nil, 0, -0.05, 3.05)
	for want, there := range map[int][]int32{
		9: tiles.Append(nil, 0, -0.04, 3.06),
		6: tiles.Append(nil, 0, -0.05+1.0/3, 3.05),
		3: tiles.Append(nil, 0, -0.05-2.0/3, 3.05),
		0: tiles.Append(tiles.Append(nil, 0, 0.95, 3.05), 1, -0.05, 3.05),
	} {
		if got := len(slices.DeleteFunc(there, func(tile int32) bool { return !slices.Contains(here, tile) })); got != want {
			t.Errorf("%d tiles are shared; want %d", got, want)
		}
	}
}

// Saved values are laid out by these numbers.
func TestTilesNeverMove(t *testing.T) {
	if got, want := transfer.DefaultTiles.Append(nil, 5, -0.3, 2.6), []int32{63526, 26063, 54712, 6482, 36567, 3776, 27612, 28626, 29583}; !slices.Equal(got, want) {
		t.Errorf("got %v; want %v", got, want)
	}
}

// Saved values are laid out by these tags and points too.
func TestGroupsAreCodedBySightOrElseByTheLastActions(t *testing.T) {
	group := func(first int32) cluvo.Vote {
		return cluvo.Vote{
			Group:   cluvo.Group{Features: []int32{first, first + 1}, Rest: []byte{0, 0}},
			Weights: [][]float32{{0, 1}, {0, 1}}, Idle: []float32{0, 0},
		}
	}
	policy := &gmcts.Policy{
		Actions:  macros.Actions{{Inverse: macros.None, Longest: 1}, {Inverse: macros.None, Longest: 1}},
		Votes:    []cluvo.Vote{group(0), group(2), group(0)},
		Sequence: []gmcts.Subgoal{{Vote: 0, Until: gmcts.Reward}, {Vote: 1, Until: gmcts.Reward}},
		Habits:   gmcts.Habits{Sweep: macros.None, Advance: macros.None, Stride: 1, Legs: 1},
	}
	policy.Votes[2].ForReward = true
	coder, source := transfer.Subgoals(policy)(1)
	obs := []byte{9, 9, 0, 0}
	for range 4 {
		source.Act(obs, 0)
		source.Took(0)
		source.Took(1)
	}
	source.Act(obs, 5)
	// In the second subgoal, two features vote for action 1, and the other group is unseen after four of action 1.
	want := transfer.DefaultTiles.Append(transfer.DefaultTiles.Append(nil, 13, 0.25), 19, 1)
	if got := coder.Encode(nil, obs); !slices.Equal(got, want) {
		t.Errorf("got %v; want %v", got, want)
	}
}

func TestEachSpaceGetsItsCoder(t *testing.T) {
	box := func(dtype protocol.DType, entries int, high float64) protocol.Space {
		return protocol.Space{Type: protocol.Box, DType: dtype, Shape: []int{entries}, High: high}
	}
	for name, c := range map[string]struct {
		space protocol.Space
		obs   []byte
		want  []int32
	}{
		"table":     {protocol.Space{Type: protocol.Discrete, N: 300}, []byte{2, 1, 0, 0, 0, 0, 0, 0}, []int32{258}},
		"tiles":     {box(protocol.Uint8, 2, 16), []byte{3, 16}, transfer.DefaultTiles.Append(nil, 0, 1.5, 8)},
		"sparse":    {box(protocol.Uint8, 9, 255), []byte{0, 7, 0, 0, 255, 0, 0, 0, 0}, []int32{1, 4, 9}},
		"unbounded": {box(protocol.Float32, 2, math.Inf(1)), []byte{0, 0, 0, 0, 0, 0, 0, 63}, []int32{1, 2}},
	} {
		coder, err := transfer.CoderFor(c.space)
		if err != nil {
			t.Fatal(err)
		}
		if got := coder.Encode(nil, c.obs); !slices.Equal(got, c.want) || int(slices.Max(got)) >= coder.Size() {
			t.Errorf("%s: got %v of %d; want %v", name, got, coder.Size(), c.want)
		}
	}
	if _, err := transfer.CoderFor(protocol.Space{Type: protocol.Dict}); err == nil {
		t.Error("a dict got a coder")
	}
}

// twice codes each cell by two features of its own.
type twice struct{ transfer.Table }

func (c twice) Size() int { return 2 * c.Table.Size() }
func (c twice) Encode(dst []int32, obs []byte) []int32 {
	return append(dst, 2*int32(obs[0]), 2*int32(obs[0])+1)
}

func TestFeaturesShareAStepBetweenThem(t *testing.T) {
	for _, lambda := range []float64{0, 0.9} {
		env := newCorridor(1, 4, 50, -1, 3)
		l := env.learner(20, transfer.Fixed{}, left)
		l.Lambda = lambda
		table, _ := learn(t, l, env)
		l.Equip = func(uint64) (transfer.Coder, transfer.Source) { return twice{5}, nil }
		split, _ := learn(t, l, env)
		for cell := range 5 {
			a, b := split.Values.Row(2*cell), split.Values.Row(2*cell+1)
			if got := []float64{a[0] + b[0], a[1] + b[1]}; !near(got, table.Values.Row(cell)) {
				t.Errorf("lambda %v, cell %d: got %v; a table has %v", lambda, cell, got, table.Values.Row(cell))
			}
		}
	}
}
