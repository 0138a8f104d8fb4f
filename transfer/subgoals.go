package transfer

import (
	"math"
	"slices"

	"github.com/mashgym/mashgym/cluvo"
	"github.com/mashgym/mashgym/gmcts"
)

// Subgoals makes a CluVo+GMCTS policy the source, and codes each observation by what that policy knows:
// its place in the sequence of subgoals and, for each of its groups, how much is in sight and how that votes.
// Thousands of features become a few numbers, and no more is assumed of them than the source has learned.
func Subgoals(policy *gmcts.Policy) Equip {
	return func(seed uint64) (Coder, Source) {
		g := &guide{Player: policy.Start(seed), policy: policy, scores: make([]float32, len(policy.Actions))}
		return g, g
	}
}

// guide is both the source and the coder of one episode.
type guide struct {
	*gmcts.Player
	policy *gmcts.Policy
	scores []float32
	// Took may be called twice for one step, so it only notes the action, and Act counts the repeats.
	took, last, repeats int
}

func (g *guide) Took(action int) {
	g.took = action
	g.Player.Took(action)
}

func (g *guide) Act(obs []byte, reward float32) int {
	if g.took != g.last {
		g.last, g.repeats = g.took, 0
	}
	g.repeats++
	return g.Player.Act(obs, reward)
}

func (g *guide) Size() int { return DefaultTiles.Slots }

// Encode tiles each group apart. A group in sight gives the action that it votes for and its size, a tile
// spanning a factor of 16. One out of sight gives the last action and its repeats, which a search needs.
func (g *guide) Encode(dst []int32, obs []byte) []int32 {
	actions, votes := len(g.scores), g.policy.Votes
	for i := range votes {
		// A vote for reward reads the groups' features over again, so it counts only if it is pursued.
		if votes[i].ForReward && !slices.ContainsFunc(g.policy.Sequence, func(s gmcts.Subgoal) bool { return s.Vote == i }) {
			continue
		}
		tag := (g.Place()*len(votes) + i) * 2 * actions
		if active := votes[i].Tally(obs, g.scores); active > 0 {
			dst = DefaultTiles.Append(dst, tag+cluvo.Best(g.scores), math.Log2(float64(active))/4)
		} else {
			dst = DefaultTiles.Append(dst, tag+actions+g.last, math.Log2(float64(g.repeats))/2)
		}
	}
	return dst
}
