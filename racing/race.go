// Package racing tells policies apart without being fooled by noise or by many tries.
// Compare races two policies, and Improve keeps the mutations that a race validates:
// the racing-based genetic programming (RBGP) of J.-B. Hoock's thesis.
//
// Policies play the same seeds, and a race is about the mean of the differences in return,
// each cut to a bound that is fixed before the race starts.
package racing

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Play plays every policy on every seed, and gives returns[policy][seed].
type Play[P any] func(policies []P, seeds []uint64) (returns [][]float64, err error)

// Config holds what all races share.
type Config struct {
	// Seed chooses the episodes, and Improve's mutations.
	Seed uint64
	// Risk is the greatest chance of a wrong verdict from Compare,
	// or of any false acceptance in a whole Improve.
	Risk float64
	// Margin is the difference in mean return that is too small to matter.
	// Zero means a fiftieth of the bound.
	Margin float64
	// Bound cuts each difference in return. Zero means the spread of the returns, zero
	// included, on episodes played before the race and not counted in it.
	Bound float64
	// Method is Betting if empty.
	Method Method
}

func (c Config) check() error {
	switch {
	case !(c.Risk > 0 && c.Risk < 1):
		return fmt.Errorf("risk must be between 0 and 1, not %v", c.Risk)
	case !isSize(c.Margin):
		return fmt.Errorf("margin must be 0 or more, not %v", c.Margin)
	case !isSize(c.Bound):
		return fmt.Errorf("bound must be 0 or more, not %v", c.Bound)
	case c.Method != "" && c.Method != Betting && c.Method != Hoeffding:
		return fmt.Errorf("method must be %s or %s, not %q", Betting, Hoeffding, c.Method)
	}
	return nil
}

func isSize(x float64) bool { return x >= 0 && !math.IsInf(x, 1) }

// Standing is where a race between A and B stands.
type Standing struct {
	Pairs int     `json:"pairs"`
	MeanA float64 `json:"mean_return_a"`
	MeanB float64 `json:"mean_return_b"`
	// Low and High enclose the true mean of A's return minus B's, cut to the bound.
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Bound  float64 `json:"bound"`
	Margin float64 `json:"margin"`
	// Cut counts the differences that passed the bound.
	Cut int `json:"cut"`
}

// Difference is the mean of A's return minus B's so far, with nothing cut.
func (s Standing) Difference() float64 { return s.MeanA - s.MeanB }

// above reports that A leads by more than x. The plain mean must agree with the interval,
// so that cutting a few large losses cannot make a winner.
func (s Standing) above(x float64) bool { return s.Low > x && s.Difference() > x }

// below reports that A leads by less than x.
func (s Standing) below(x float64) bool { return s.High < x && s.Difference() < x }

// track plays policies on seeds that it never uses twice.
type track[P any] struct {
	Config
	play  Play[P]
	seeds *rand.Rand
}

func newTrack[P any](config Config, play Play[P]) track[P] {
	return track[P]{config, play, rand.New(rand.NewPCG(config.Seed, 0x7365656473))}
}

func (t track[P]) run(episodes int, policies ...P) ([][]float64, error) {
	seeds := make([]uint64, episodes)
	for i := range seeds {
		seeds[i] = t.seeds.Uint64()
	}
	returns, err := t.play(policies, seeds)
	if err != nil {
		return nil, err
	}
	for _, value := range slices.Concat(returns...) {
		if !isSize(math.Abs(value)) {
			return nil, fmt.Errorf("an episode returned %v, which cannot be raced", value)
		}
	}
	return returns, nil
}

// firstRound is the number of pairs before a race's first test.
const firstRound = 64

type race[P any] struct {
	track[P]
	a, b        P
	standing    Standing
	differences tally
	// Sums of the returns, and of the squared differences.
	sumA, sumB, squares float64
}

// start sets a race's bound and margin from returns that it will not count.
func (t track[P]) start(a, b P, earlier []float64) *race[P] {
	// With zero in the span, a lost episode weighs in full even if none was seen earlier.
	earlier = append(slices.Clip(earlier), 0)
	bound := cmp.Or(t.Bound, slices.Max(earlier)-slices.Min(earlier), 1)
	return &race[P]{
		track: t, a: a, b: b,
		standing:    Standing{Bound: bound, Margin: cmp.Or(t.Margin, bound/50), Low: -bound, High: bound},
		differences: tally{bound: bound, counts: map[float64]int{}},
	}
}

// round plays more pairs, up to a total of limit, then bounds their mean with the given risk on each side.
func (r *race[P]) round(limit int, risk float64) error {
	s := &r.standing
	more := s.Pairs / 4
	if r.Method == Hoeffding {
		more = s.Pairs
	}
	returns, err := r.run(min(max(more, firstRound), limit-s.Pairs), r.a, r.b)
	if err != nil {
		return err
	}
	for i, a := range returns[0] {
		b := returns[1][i]
		r.sumA, r.sumB, r.squares = r.sumA+a, r.sumB+b, r.squares+(a-b)*(a-b)
		r.differences.add(a - b)
		if math.Abs(a-b) > s.Bound {
			s.Cut++
		}
	}
	s.Pairs = r.differences.n
	s.MeanA, s.MeanB = r.sumA/float64(s.Pairs), r.sumB/float64(s.Pairs)
	s.Low, s.High = r.differences.lower(r.Method, 1, risk), -r.differences.lower(r.Method, -1, risk)
	return nil
}

func (r *race[P]) standardError() float64 {
	n, mean := float64(r.standing.Pairs), r.standing.Difference()
	return math.Sqrt(max(r.squares/n-mean*mean, 0) / n)
}
