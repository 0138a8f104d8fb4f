package transfer

import (
	"math"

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

type guide struct {
	*gmcts.Player
	policy *gmcts.Policy
	scores []float32
	// The last action, how often it has been taken in a row, and both as they were at the last Act.
	last, repeats int
	pending       int
	started       bool
}

var Knob int

func (g *guide) Size() int { return DefaultTiles.Slots }

func (g *guide) Took(action int) { g.Player.Took(action); g.pending = action }

func (g *guide) Act(obs []byte, reward float32) int {
	if g.pending != g.last {
		g.last, g.repeats = g.pending, 0
	}
	g.repeats++
	return g.Player.Act(obs, reward)
}

func (g *guide) Encode(dst []int32, obs []byte) []int32 {
	actions := len(g.scores)
	joint := g.Place()
	for group := range g.policy.Votes {
		vote := &g.policy.Votes[group]
		if vote.ForReward {
			continue
		}
		tag := (g.Place()*len(g.policy.Votes) + group) * 2 * actions
		if active := vote.Tally(obs, g.scores); active > 0 {
			dst = DefaultTiles.Append(dst, tag+cluvo.Best(g.scores), math.Log2(float64(active))/4)
			joint = joint*5 + cluvo.Best(g.scores)
		} else if joint = joint*5 + 4; Knob&1 == 0 {
			dst = DefaultTiles.Append(dst, tag+actions+g.last, math.Log2(float64(g.repeats))/2)
		} else {
			dst = DefaultTiles.Append(dst, tag+actions, 0)
		}
	}
	if Knob&2 != 0 {
		dst = DefaultTiles.Append(dst, 1000+joint, 0)
	}
	return dst
}
