package cluvo

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mashgym/mashgym/macros"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

const (
	// maxGauges bounds the features that a clearance reads, and so its time and memory.
	maxGauges = 4096
	// longestRun is the clearance at which a run is cut short.
	longestRun = 256
	// runStride is the number of steps between two samples of a run. Neighbours are alike.
	runStride = 8
	epochs    = 12
)

// Clearance is the vote of the features that have no resting value. They estimate how many steps
// an action can be repeated before it is penalised or stalls, as the square of a weighted sum.
type Clearance struct {
	Features []int32   `json:"features"`
	Weights  []float32 `json:"weights"`
	Bias     float32   `json:"bias"`
}

// Steps estimates the clearance in an observation.
func (c *Clearance) Steps(obs []byte) float32 {
	root := c.Bias
	for i, f := range c.Features {
		root += c.Weights[i] * float32(obs[f])
	}
	return max(root, 0) * root
}

// run is a sample: the features' values, and the root of the clearance that followed.
type run struct {
	values []byte
	root   float32
}

// LearnClearance repeats an action from fresh starts for that many steps, and fits the estimate.
// It returns nil when there is nothing to fit.
func LearnClearance(batch protocol.Batch, sensor *Sensor, action int, random *rand.Rand, steps int) (*Clearance, error) {
	features := sensor.restless()
	random.Shuffle(len(features), func(i, j int) { features[i], features[j] = features[j], features[i] })
	features = features[:min(len(features), maxGauges)]
	slices.Sort(features)
	if len(features) == 0 {
		return nil, nil
	}
	var samples []run
	err := play.For(batch, steps, func() *play.Episode {
		var stall macros.Stall
		var seen [][]byte
		age := 0
		return &play.Episode{Seed: play.LearningSeed(random), Player: play.Func(func(obs []byte, reward float32) int {
			if stall.Stalled(obs) || reward < 0 || age == longestRun {
				for i, values := range seen {
					samples = append(samples, run{values, float32(math.Sqrt(float64(age - i*runStride)))})
				}
				return play.Quit
			}
			if age%runStride == 0 {
				values := make([]byte, len(features))
				for i, f := range features {
					values[i] = obs[f]
				}
				seen = append(seen, values)
			}
			age++
			return action
		})}
	})
	if err != nil || len(samples) == 0 {
		return nil, err
	}
	return fitClearance(features, samples, random), nil
}

// fitClearance is least mean squares on centred features, with a rate that falls to nothing.
func fitClearance(features []int32, samples []run, random *rand.Rand) *Clearance {
	c := &Clearance{Features: features, Weights: make([]float32, len(features))}
	means, x := make([]float32, len(features)), make([]float32, len(features))
	n := float32(len(samples))
	for _, s := range samples {
		c.Bias += s.root / n
		for i, value := range s.values {
			means[i] += float32(value) / n
		}
	}
	for epoch := range epochs {
		rate := 1 - float32(epoch)/epochs
		random.Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
		for _, s := range samples {
			miss, norm := s.root-c.Bias, float32(1)
			for i, value := range s.values {
				x[i] = float32(value) - means[i]
				miss -= c.Weights[i] * x[i]
				norm += x[i] * x[i]
			}
			change := rate * rate * miss / norm
			for i := range x {
				c.Weights[i] += change * x[i]
			}
			c.Bias += rate * rate * miss / 256
		}
	}
	for i, w := range c.Weights {
		c.Bias -= w * means[i]
	}
	return c
}
