// Package cluvo clusters an observation's features into groups and learns how each feature
// votes on the actions.
package cluvo

import "slices"

// Group is a set of features. A feature is active while it differs from its resting value.
type Group struct {
	Features []int32 `json:"features"` // places in the observation, ascending
	Rest     []byte  `json:"rest"`     // the resting value of each
}

// Count is the number of the group's features that are active in an observation.
func (g *Group) Count(obs []byte) (active int) {
	for i, f := range g.Features {
		if obs[f] != g.Rest[i] {
			active++
		}
	}
	return active
}

// Vote scores the actions from the active features of a group.
type Vote struct {
	Group
	// ForReward is set in a vote that aims at reward itself rather than at activating its group.
	ForReward bool `json:"for_reward"`
	// Weights has a row for each feature of the group, with a score for each action.
	Weights [][]float32 `json:"weights"`
	// Idle has the actions' scores while no feature is active.
	Idle []float32 `json:"idle"`
}

// Tally fills scores with the mean row of the active features, and returns how many those are.
func (v *Vote) Tally(obs []byte, scores []float32) (active int) {
	clear(scores)
	for i, f := range v.Features {
		if obs[f] != v.Rest[i] {
			active++
			for a, w := range v.Weights[i] {
				scores[a] += w
			}
		}
	}
	if active == 0 {
		copy(scores, v.Idle)
		return 0
	}
	for a := range scores {
		scores[a] /= float32(active)
	}
	return active
}

// newVote returns a vote in which every score is 0.
func newVote(g Group, actions int) Vote {
	v := Vote{Group: g, Weights: make([][]float32, len(g.Features)), Idle: make([]float32, actions)}
	cells := make([]float32, len(g.Features)*actions)
	for i := range v.Weights {
		v.Weights[i] = cells[i*actions:][:actions:actions]
	}
	return v
}

// Clone returns a copy that shares nothing with v.
func (v *Vote) Clone() Vote {
	c := newVote(Group{slices.Clone(v.Features), slices.Clone(v.Rest)}, len(v.Idle))
	c.ForReward = v.ForReward
	copy(c.Idle, v.Idle)
	for i, row := range v.Weights {
		copy(c.Weights[i], row)
	}
	return c
}

// score is Tally for a list of active places in the group.
func (v *Vote) score(active []int32, scores []float32) {
	if len(active) == 0 {
		copy(scores, v.Idle)
		return
	}
	clear(scores)
	for _, i := range active {
		for a, w := range v.Weights[i] {
			scores[a] += w
		}
	}
	for a := range scores {
		scores[a] /= float32(len(active))
	}
}

// Best is the action with the highest score.
func Best(scores []float32) int { return max(slices.Index(scores, slices.Max(scores)), 0) }
