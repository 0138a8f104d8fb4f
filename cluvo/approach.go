package cluvo

import (
	"math"
	"slices"

	"github.com/mashgym/mashgym/macros"
)

const (
	// switchDiscount makes a plan of two macro-actions worth less than one that gains as much.
	switchDiscount = 0.9
	// priorSamples is how many samples the group's mean counts for in one feature's score.
	priorSamples = 4
)

// Approach is the skill of activating a group.
type Approach struct {
	Vote Vote
	// Gains has the mean gain of a macro-action of each action, begun with the group in sight.
	Gains []float32
	// Top is the most features that were ever active at once.
	Top int
}

// LearnApproach learns how the features of a group vote for activating more of it.
//
// Gain is measured in the logarithm of the number of active features. One step gains too little
// to stand out from the noise, so a feature first learns the gain of a whole macro-action of each
// action. Its vote for an action then looks one macro-action further: turning gains nothing
// itself, but it can face the avatar to where walking gains much.
func (t *Trace) LearnApproach(g Group) Approach {
	level, top := make([]float32, len(t.steps)), 0
	for i, active := range t.within(g) {
		level[i], top = float32(math.Log1p(float64(len(active)))), max(top, len(active))
	}
	gains := t.macroGains(level)
	single, means := t.average(g, func(i int) float32 { return gains[i] })

	// At each step, the gain expected of the action taken and of the best action.
	taken, best := make([]float32, len(t.steps)), make([]float32, len(t.steps))
	scores := make([]float32, t.actions)
	for i, active := range t.within(g) {
		single.score(active, scores)
		if best[i] = slices.Max(scores); t.steps[i].action != macros.None {
			taken[i] = scores[t.steps[i].action]
		}
	}
	vote, _ := t.average(g, func(i int) float32 {
		thenSwitch := switchDiscount * (level[i+1] - level[i] + best[i+1])
		return max(taken[i], thenSwitch) - best[i]
	})
	return Approach{vote, means, top}
}

// macroGains returns how far the level went on to rise from each step, while that step's action
// was repeated and the group stayed in sight.
func (t *Trace) macroGains(level []float32) []float32 {
	gains := make([]float32, len(t.steps))
	peak, unseen := float32(0), 0
	for i := len(t.steps) - 2; i >= 0; i-- {
		if unseen++; level[i+1] > 0 {
			unseen = 0
		}
		if t.steps[i].action != t.steps[i+1].action || unseen > macros.Blink {
			peak = 0
		}
		peak = max(peak, level[i+1])
		gains[i] = max(peak-level[i], 0)
	}
	return gains
}

// average returns the vote in which a feature's score for an action is the mean target of the
// steps where it was active and that action was taken. It also returns each action's overall mean.
func (t *Trace) average(g Group, target func(step int) float32) (Vote, []float32) {
	type mean struct{ sum, weight, samples float32 }
	n := len(g.Features)
	cells, overall := make([]mean, t.actions*n), make([]mean, t.actions)
	for i, active := range t.within(g) {
		a := t.steps[i].action
		if a == macros.None || len(active) == 0 {
			continue
		}
		// A step with many active features says little about any one of them.
		weight := float32(1 / math.Sqrt(float64(len(active))))
		y := target(i)
		overall[a] = mean{overall[a].sum + y, overall[a].weight + 1, 0}
		for _, f := range active {
			c := &cells[a*n+int(f)]
			*c = mean{c.sum + weight*y, c.weight + weight, c.samples + 1}
		}
	}
	vote, means := newVote(g, t.actions), make([]float32, t.actions)
	for a := range means {
		means[a] = overall[a].sum / max(overall[a].weight, 1)
		for f, c := range cells[a*n:][:n] {
			vote.Weights[f][a] = means[a]
			if c.samples > 0 {
				vote.Weights[f][a] += (c.sum/c.weight - means[a]) * c.samples / (c.samples + priorSamples)
			}
		}
	}
	return vote, means
}

// Agreement is the share of the steps with a's group in sight at which two votes pick one action.
func (t *Trace) Agreement(a, b *Vote) float64 {
	choices, scores := make([]int, len(t.steps)), make([]float32, t.actions)
	for i, active := range t.within(b.Group) {
		b.score(active, scores)
		choices[i] = Best(scores)
	}
	agreed, seen := 0, 0
	for i, active := range t.within(a.Group) {
		if len(active) > 0 {
			a.score(active, scores)
			if seen++; Best(scores) == choices[i] {
				agreed++
			}
		}
	}
	return float64(agreed+1) / float64(seen+1) // votes that never speak agree
}
