package cluvo

import (
	"math"
	"slices"

	"github.com/mashgym/mashgym/macros"
)

// waitDiscount makes a reward at the next step worth a little less than one now.
const waitDiscount = 0.98

// RewardLearner learns the vote that aims at reward itself, for tasks in which no action
// activates a group. Like an approach it looks two moves ahead: an action's score is its reward,
// plus the best reward to expect from the observation that follows.
type RewardLearner struct {
	now, ahead regression
}

// NewRewardLearner starts a vote of every feature that has a resting value.
func NewRewardLearner(sensor *Sensor, actions int) *RewardLearner {
	all := sensor.All()
	l := &RewardLearner{newRegression(all, actions), newRegression(all, actions)}
	l.ahead.ForReward = true
	return l
}

// Vote is the vote learned so far. Learn goes on changing its scores.
func (l *RewardLearner) Vote() Vote { return l.ahead.Vote }

// Learn passes once over a trace, which need not be kept afterwards.
func (l *RewardLearner) Learn(t *Trace) {
	l.now.fit(t, func(i int) float32 { return t.steps[i].reward })
	best, scores := make([]float32, len(t.steps)), make([]float32, t.actions)
	for i, active := range t.within(l.now.Group) {
		if !t.steps[i].terminal {
			l.now.score(active, scores)
			best[i] = slices.Max(scores)
		}
	}
	l.ahead.fit(t, func(i int) float32 { return t.steps[i].reward + waitDiscount*best[i+1] })
}

// regression fits a vote by least mean squares. Plain averages would not do: they shrink the
// effect of one feature among several that are independent.
type regression struct {
	Vote
	samples []float64 // of each action
}

func newRegression(g Group, actions int) regression {
	return regression{newVote(g, actions), make([]float64, actions)}
}

func (r *regression) fit(t *Trace, target func(step int) float32) {
	scores := make([]float32, t.actions)
	for i, active := range t.within(r.Group) {
		a := t.steps[i].action
		if a == macros.None {
			continue
		}
		r.samples[a]++
		r.score(active, scores)
		change := float32(min(2/math.Sqrt(r.samples[a]), 1)) * (target(i) - scores[a])
		if len(active) == 0 {
			r.Idle[a] += change
		}
		for _, f := range active {
			r.Weights[f][a] += change
		}
	}
}
