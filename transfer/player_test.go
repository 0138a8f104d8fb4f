package transfer_test

import (
	"math"
	"slices"
	"testing"

	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/transfer"
)

func TestActionsAreDrawnInTheRightShares(t *testing.T) {
	const tries = 20000
	ln2 := math.Log(2)
	for name, c := range map[string]struct {
		values []float64
		policy transfer.Policy
		step   int
		want   []float64
	}{
		"ties":      {[]float64{-1, -3, -1}, transfer.Policy{}, 0, []float64{0.5, 0, 0.5}},
		"epsilon":   {[]float64{0, 1, 0}, transfer.Policy{Exploration: transfer.Exploration{Epsilon: 0.3}}, 0, []float64{0.1, 0.8, 0.1}},
		"Boltzmann": {[]float64{9000, 9000 + 4*ln2, 9000 + 2*ln2}, transfer.Policy{Exploration: transfer.Exploration{Temperature: 2}}, 0, []float64{1. / 7, 4. / 7, 2. / 7}},
		"pi-reuse":  {[]float64{1, 0, 0}, transfer.Policy{Mix: transfer.PiReuse(0.8, 0.5).Best()}, 2, []float64{0.8, 0, 0.2}},
		"patience":  {[]float64{1, 0, 0}, transfer.Policy{Mix: transfer.Mix{Rate: 1, Patience: 10}, Overruled: []uint32{30}}, 0, []float64{0.75, 0, 0.25}},
	} {
		c.policy.Values = &transfer.Values{Actions: 3, Weights: c.values}
		shares := make([]float64, 3)
		for seed := range uint64(tries) {
			source := &script{actions: []int{2}}
			player := c.policy.Start(func(uint64) (transfer.Coder, transfer.Source) { return transfer.Table(1), source }, seed)
			var actions []int
			for range c.step + 1 {
				actions = append(actions, player.Act(make([]byte, 8), 0))
			}
			if shares[actions[c.step]] += 1.0 / tries; !slices.Equal(source.took, actions) {
				t.Fatalf("%s: the source was told %v of %v", name, source.took, actions)
			}
		}
		if !slices.EqualFunc(shares, c.want, func(a, b float64) bool { return math.Abs(a-b) < 0.012 }) {
			t.Errorf("%s: got %.3f; want %.3f", name, shares, c.want)
		}
	}
}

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
