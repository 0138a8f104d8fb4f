package transfer_test

import (
	"math"
	"slices"
	"testing"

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
