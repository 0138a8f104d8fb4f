package report

import (
	"cmp"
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
			if child.Visits == 0 {
				break
			}
			n := node{
				Node: child, Depth: depth, Group: p.Groups[child.Subgoal.Vote],
				Share:       float64(child.Visits) / float64(max(p.Tree.Visits, 1)),
				InThePolicy: chosen && p.inPolicy(child, depth),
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

// inPolicy reports whether the policy does what the node stands for at that depth.
func (p *page) inPolicy(n *gmcts.Node, depth int) bool {
	if n.Repeat {
		return p.Policy.Repeat && depth == len(p.Policy.Sequence)
	}
	return depth < len(p.Policy.Sequence) && p.Policy.Sequence[depth].Vote == n.Subgoal.Vote
}
