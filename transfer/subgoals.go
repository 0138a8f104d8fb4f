package transfer

import (
	"math"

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

type guide struct {
	*gmcts.Player
	policy *gmcts.Policy
	scores []float32
}

func (g *guide) Size() int { return DefaultTiles.Slots }

func (g *guide) Encode(dst []int32, obs []byte) []int32 {
	for group := range g.policy.Votes {
		active := g.policy.Votes[group].Tally(obs, g.scores)
		dst = DefaultTiles.Append(dst, g.Place()*len(g.policy.Votes)+group, math.Log2(float64(1+active)))
	}
	return dst
}
