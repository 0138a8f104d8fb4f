package gmcts

import (
	"cmp"
	"math"
	"slices"
)

const (
	// maxDepth is the longest sequence. A longer task must repeat a shorter one.
	maxDepth = 8
	// firstTries is how often each child is tried before its value is trusted.
	firstTries = 2
	// settledVisits is the least visits of a child that the search may stop on.
	settledVisits = 24
)

// Node is a subgoal in the search tree. The root stands for the start of an episode.
type Node struct {
	Subgoal Subgoal
	// Repeat marks a leaf that plays the path down to it again and again. Its subgoal is the path's first.
	Repeat   bool
	Visits   int
	Value    float64 // mean discounted return from the start of this subgoal
	Children []*Node

	squares      float64 // summed squared deviations from Value
	top          float64 // the best return, or 0
	pending      int     // simulations that are passing through
	paid, unpaid int     // arrivals with and without a reward
}

// arrive records how the subgoal was reached. Where a reward nearly always marks the arrival, the
// node comes to wait for one, which is surer than a peak.
func (n *Node) arrive(paid bool) {
	if paid {
		n.paid++
	} else {
		n.unpaid++
	}
	if n.paid >= 6+3*n.unpaid {
		n.Subgoal.Until = Reward
	}
}

func (n *Node) backUp(value float64) {
	n.Visits++
	n.pending--
	n.top = max(n.top, value)
	deviation := value - n.Value
	n.Value += deviation / float64(n.Visits)
	n.squares += deviation * (value - n.Value)
}

// spread is the standard deviation of the returns through n's children. It sets the scale of
// exploration, since nothing is known of the size of rewards.
func (n *Node) spread() float64 {
	var visits, sum, squares float64
	for _, c := range n.Children {
		v := float64(c.Visits)
		visits, sum, squares = visits+v, sum+v*c.Value, squares+c.squares+v*c.Value*c.Value
	}
	visits = max(visits, 1)
	return math.Sqrt(max(squares/visits-sum*sum/(visits*visits), 1e-12))
}

// promising is the child with the highest upper confidence bound. Simulations still running
// count as tries, so that a batch spreads over the tree.
func (n *Node) promising(root *Node) *Node {
	tries := func(c *Node) float64 { return float64(c.Visits + c.pending) }
	if least := slices.MinFunc(n.Children, byKey(tries)); tries(least) < firstTries || n.mostVisited().Visits == 0 {
		return least
	}
	// A child that does nothing has no spread, so n's own could starve a sibling that began unluckily.
	scale := max(n.spread(), root.spread())
	if root.top > 0 {
		scale = min(scale, root.top/2) // one disaster says nothing of how much there is to gain
	}
	reach := scale * math.Sqrt(2*math.Log(tries(n)))
	return slices.MaxFunc(n.Children, byKey(func(c *Node) float64 {
		if c.Visits == 0 {
			return math.Inf(-1) // wait for its first result
		}
		return c.Value + reach/math.Sqrt(tries(c))
	}))
}

func (n *Node) mostVisited() *Node {
	return slices.MaxFunc(n.Children, byKey(func(c *Node) float64 { return float64(c.Visits) }))
}

// principal is the most simulated path below n. It stops where most episodes end.
func (n *Node) principal() []*Node {
	var path []*Node
	for len(n.Children) > 0 {
		onward := 0
		for _, c := range n.Children {
			onward += c.Visits
		}
		if path != nil && 4*onward <= n.Visits {
			break
		}
		n = n.mostVisited()
		path = append(path, n)
	}
	return path
}

// settled reports whether each node of the principal path has most of the visits among its
// siblings that are still in doubt, enough of them, and the best value.
func (n *Node) settled() bool {
	for _, chosen := range n.principal() {
		// Failures last longest, so the simulations still running count as having earned nothing.
		sure := min(chosen.Value, chosen.Value*float64(chosen.Visits)/float64(max(chosen.Visits+chosen.pending, 1)))
		others := 0
		for _, c := range n.Children {
			if c != chosen && !c.beatenBy(chosen) {
				others += c.Visits
				if c.Visits == 0 || c.Value > sure {
					return false
				}
			}
		}
		if chosen.Visits < max(settledVisits, 2*others) {
			return false
		}
		n = chosen
	}
	return true
}

// beatenBy reports whether n is a well-tried leaf two standard errors or more below a sibling.
// The upper bounds go on visiting a close second long after that is plain.
func (n *Node) beatenBy(sibling *Node) bool {
	if len(n.Children) > 0 || min(n.Visits, sibling.Visits) < settledVisits {
		return false
	}
	variance := func(c *Node) float64 { return c.squares / float64(c.Visits*(c.Visits-1)) } // of its mean
	return sibling.Value-n.Value > 2*math.Sqrt(variance(n)+variance(sibling))
}

func byKey(key func(*Node) float64) func(a, b *Node) int {
	return func(a, b *Node) int { return cmp.Compare(key(a), key(b)) }
}
