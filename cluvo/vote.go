// Package cluvo clusters an observation's features into groups and learns how each feature
// votes on the actions.
package cluvo

// Group is a set of features. A feature is active while it differs from its resting value.
type Group struct {
	Features []int32 `json:"features"` // places in the observation, ascending
	Rest     []byte  `json:"rest"`     // the resting value of each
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
