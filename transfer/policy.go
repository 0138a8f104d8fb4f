package transfer

import (
	"cmp"
	"fmt"
	"math"
)

// Mix says how often an episode follows the source rather than the learner's own choice.
type Mix struct {
	// Rate is the probability of following at the start of an episode.
	Rate float64 `json:"rate"`
	// Fade is the share of the rate that is lost at each step.
	Fade float64 `json:"fade"`
	// Patience, if positive, multiplies the rate by Patience / (Patience + n) in a state where the source
	// has overruled the values n times. Advice that the values come to agree with is kept, and the rest wears out.
	Patience float64 `json:"patience"`
}

// Check names the first setting that is out of range.
func (m Mix) Check() error {
	return cmp.Or(within("rate", m.Rate, 1), within("fade", m.Fade, 1), within("patience", m.Patience, math.MaxUint32))
}

// Exploration says how the learner's own choice strays from the best-valued action.
// The zero value is greedy. Ties are broken at random.
type Exploration struct {
	// Epsilon is the probability of a uniformly random action.
	Epsilon float64 `json:"epsilon"`
	// Temperature, if positive, replaces the greedy choice by a draw from the Boltzmann distribution.
	Temperature float64 `json:"temperature"`
}

func (e Exploration) check() error {
	return cmp.Or(within("epsilon", e.Epsilon, 1), within("temperature", e.Temperature, 1e9))
}

func within(name string, value, most float64) error {
	if value >= 0 && value <= most {
		return nil
	}
	return fmt.Errorf("%s must be from 0 to %v, not %v", name, most, value)
}

// Policy is what learning yields: values, and how to act on them.
type Policy struct {
	Values      *Values     `json:"values"`
	Exploration Exploration `json:"exploration"`
	Mix         Mix         `json:"mix"`
	// Overruled counts, for each feature, the advice followed that was not the values' one best action.
	// Only a mix with Patience needs it.
	Overruled []uint32 `json:"overruled,omitempty"`
}

// Check reports why p cannot play with that many features and actions. One that passes never makes a player fail.
func (p *Policy) Check(features, actions int) error {
	if err := p.Values.check(features, actions); err != nil {
		return err
	}
	if p.Mix.Patience > 0 && len(p.Overruled) != features {
		return fmt.Errorf("a mix with patience needs %d overruled counts, not %d", features, len(p.Overruled))
	}
	return cmp.Or(p.Mix.Check(), p.Exploration.check())
}
