// Package gmcts is Goal Monte-Carlo Tree Search: it searches for the order in which to pursue
// subgoals, and plays the sequence that it finds.
package gmcts

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mashgym/mashgym/cluvo"
	"github.com/mashgym/mashgym/macros"
)

// Until names the evidence that a subgoal has been reached.
type Until string

// The kinds of evidence.
const (
	Reward Until = "reward" // a positive reward arrives
	Peak   Until = "peak"   // that, or the group's activation passes Subgoal.Peak and falls away
	End    Until = "end"    // none: the subgoal lasts to the end of the episode
)

// Subgoal is one vote to follow, and when to stop following it.
type Subgoal struct {
	Vote  int   `json:"vote"` // index into Policy.Votes
	Until Until `json:"until"`
	Peak  int   `json:"peak"` // active features
}

// Habits are the lengths, in steps, of the macro-actions that a player uses where no feature votes.
type Habits struct {
	// Sweep is the periodic action that looks around, and Advance the action that brings a group
	// closer. Either may be macros.None.
	Sweep   int `json:"sweep"`
	Advance int `json:"advance"`
	// Coast is how long to keep advancing after losing sight of a group's last active feature.
	// When several were active, it is divided by their number.
	Coast int `json:"coast"`
	// Stride is the longest advance of a walk, and Legs the number of those between two sweeps.
	Stride int `json:"stride"`
	Legs   int `json:"legs"`
	// Bounce ends a macro-action at a negative reward.
	Bounce bool `json:"bounce"`
}

// Policy plays a sequence of subgoals. It is plain data, which many players may share.
type Policy struct {
	Actions macros.Actions `json:"actions"`
	// Votes has one vote for each group, and last the vote for reward if there is one.
	Votes    []cluvo.Vote `json:"votes"`
	Sequence []Subgoal    `json:"sequence"`
	// Repeat starts the sequence again after its last subgoal, which otherwise goes on.
	Repeat bool   `json:"repeat"`
	Habits Habits `json:"habits"`
	// Clearance, if set, picks the heading and length of a walk from what the sweep before it saw.
	Clearance *cluvo.Clearance `json:"clearance,omitempty"`
}

// Clone returns a copy that shares nothing with p.
func (p *Policy) Clone() *Policy {
	c := *p
	c.Actions, c.Votes, c.Sequence = slices.Clone(p.Actions), slices.Clone(p.Votes), slices.Clone(p.Sequence)
	for i := range c.Votes {
		c.Votes[i] = c.Votes[i].Clone()
	}
	if p.Clearance != nil {
		c.Clearance = new(*p.Clearance)
		c.Clearance.Features, c.Clearance.Weights = slices.Clone(p.Clearance.Features), slices.Clone(p.Clearance.Weights)
	}
	return &c
}

// These bound a player's plan, and so its memory, whatever a file says.
const (
	longestMacro = 1 << 20
	maxLegs      = 1 << 10
)

// Check reports why p cannot play in an environment with that many features and actions.
// A policy that passes never makes a player fail.
func (p *Policy) Check(features, actions int) error {
	isAction := func(a int) bool { return a >= macros.None && a < actions }
	isLength := func(n, least int) bool { return n >= least && n <= longestMacro }
	outside := func(f int32) bool { return f < 0 || int(f) >= features }
	if len(p.Actions) != actions || actions == 0 {
		return fmt.Errorf("the policy has %d actions and the environment %d", len(p.Actions), actions)
	}
	for i, a := range p.Actions {
		if !isAction(a.Inverse) || !isLength(a.Longest, 1) {
			return fmt.Errorf("action %d has an impossible inverse or length", i)
		}
	}
	for i, v := range p.Votes {
		ragged := slices.ContainsFunc(v.Weights, func(row []float32) bool { return len(row) != actions })
		if ragged || len(v.Idle) != actions || len(v.Weights) != len(v.Features) || len(v.Rest) != len(v.Features) {
			return fmt.Errorf("vote %d needs a resting value for each feature and a score for each action", i)
		}
		if slices.ContainsFunc(v.Features, outside) {
			return fmt.Errorf("vote %d reads outside the observation's %d features", i, features)
		}
	}
	if c := p.Clearance; c != nil && (len(c.Weights) != len(c.Features) || slices.ContainsFunc(c.Features, outside)) {
		return fmt.Errorf("the clearance needs a weight for each of its features, all among the observation's %d", features)
	}
	if len(p.Sequence) == 0 {
		return errors.New("the policy has no subgoal")
	}
	for i, s := range p.Sequence {
		if s.Vote < 0 || s.Vote >= len(p.Votes) || !slices.Contains([]Until{Reward, Peak, End}, s.Until) {
			return fmt.Errorf("subgoal %d needs one of the %d votes, and an until of reward, peak or end", i, len(p.Votes))
		}
	}
	h := p.Habits
	if !isAction(h.Sweep) || !isAction(h.Advance) || !isLength(h.Coast, 0) || !isLength(h.Stride, 1) || h.Legs < 1 || h.Legs > maxLegs {
		return fmt.Errorf("impossible habits %+v", h)
	}
	return nil
}

// String describes the sequence, as in "group 1 until reward, then group 0 until peak".
func (p *Policy) String() string {
	var parts []string
	for _, s := range p.Sequence {
		parts = append(parts, p.Describe(s))
	}
	if p.Repeat {
		parts = append(parts, "again")
	}
	return strings.Join(parts, ", then ")
}

// Describe names one subgoal.
func (p *Policy) Describe(s Subgoal) string {
	if p.Votes[s.Vote].ForReward {
		return "the vote for reward"
	}
	return fmt.Sprintf("group %d until %s", s.Vote, s.Until)
}
