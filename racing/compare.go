package racing

import (
	"fmt"
	"slices"
)

// Verdict is how a comparison ended.
type Verdict string

// The verdicts. Undecided means that the pairs ran out first.
const (
	ABetter      Verdict = "a_better"
	BBetter      Verdict = "b_better"
	WithinMargin Verdict = "within_margin"
	Undecided    Verdict = "undecided"
)

// Comparison is the result of Compare.
type Comparison struct {
	Verdict Verdict `json:"verdict"`
	Standing
}

// Compare races a against b until one is better, they are within the margin, or they have
// played maxPairs seeds. The verdict is wrong with probability at most config.Risk.
func Compare[P any](a, b P, play Play[P], config Config, maxPairs int) (Comparison, error) {
	if err := config.check(); err != nil {
		return Comparison{}, err
	}
	if maxPairs < 1 {
		return Comparison{}, fmt.Errorf("a race needs at least 1 pair of episodes, not %d", maxPairs)
	}
	t := newTrack(config, play)
	var pilot [][]float64
	if config.Bound == 0 {
		var err error
		if pilot, err = t.run(firstRound, a, b); err != nil {
			return Comparison{}, err
		}
	}
	r := t.start(a, b, slices.Concat(pilot...))
	risks := ledger{risk: config.Risk}
	for r.standing.Pairs < maxPairs {
		risk := config.Risk
		if config.Method == Hoeffding {
			risk = risks.next()
		}
		if err := r.round(maxPairs, risk/2); err != nil {
			return Comparison{}, err
		}
		switch s := r.standing; {
		case s.above(0):
			return Comparison{ABetter, s}, nil
		case s.below(0):
			return Comparison{BBetter, s}, nil
		case s.above(-s.Margin) && s.below(s.Margin):
			return Comparison{WithinMargin, s}, nil
		}
	}
	return Comparison{Undecided, r.standing}, nil
}
