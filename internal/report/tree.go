package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mashgym/mashgym/gmcts"
)

// maxNodes is about how many of the tree's nodes are listed: the most visited ones.
const maxNodes = 30

// node is one line of the tree.
type node struct {
	*gmcts.Node
	Depth       int
	Group       group
	Until       string
	Share       float64 // of all simulations
	InThePolicy bool
}

func (p *page) addTree() {
	if p.Tree == nil {
		return
	}
	var walk func(parent *gmcts.Node, depth int, chosen bool)
	walk = func(parent *gmcts.Node, depth int, chosen bool) {
		byVisits := func(a, b *gmcts.Node) int { return cmp.Compare(b.Visits, a.Visits) }
		for _, child := range slices.SortedStableFunc(slices.Values(parent.Children), byVisits) {
			n := node{
				Node: child, Depth: depth, Group: p.Groups[child.Subgoal.Vote], Until: until(child.Subgoal),
				Share:       float64(child.Visits) / float64(max(p.Tree.Visits, 1)),
				InThePolicy: chosen && depth < len(p.Policy.Sequence) && p.Policy.Sequence[depth] == child.Subgoal,
			}
			p.Nodes = append(p.Nodes, n)
			walk(child, depth+1, n.InThePolicy)
		}
	}
	walk(p.Tree, 0, true)
	if all := len(p.Nodes); all > maxNodes {
		// No child has more visits than its parent, so one threshold leaves a whole tree.
		most := slices.SortedFunc(slices.Values(p.Nodes), func(a, b node) int { return cmp.Compare(b.Visits, a.Visits) })
		p.Nodes = slices.DeleteFunc(p.Nodes, func(n node) bool { return n.Visits <= most[maxNodes].Visits && !n.InThePolicy })
		p.Omitted.Nodes = all - len(p.Nodes)
	}
}

func until(s gmcts.Subgoal) string {
	switch s.Until {
	case gmcts.Reward:
		return "until a reward"
	case gmcts.Peak:
		return fmt.Sprintf("until a reward, or a peak of %d features", s.Peak)
	}
	return "to the end"
}

// Plan is the policy's sequence of subgoals.
func (p page) Plan() []node {
	plan := make([]node, len(p.Policy.Sequence))
	for i, subgoal := range p.Policy.Sequence {
		plan[i] = node{Group: p.Groups[subgoal.Vote], Until: until(subgoal)}
	}
	return plan
}
