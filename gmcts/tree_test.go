package gmcts

import "testing"

func TestASearchStopsOnceACloseSecondIsClearlyWorse(t *testing.T) {
	leaf := func(visits int, mean, noise float64) *Node {
		n := &Node{pending: visits}
		for i := range visits {
			n.backUp(mean + noise*float64(1-2*(i%2)))
		}
		return n
	}
	branch := leaf(40, 8.4, 0.5)
	branch.Children = []*Node{{}}
	for name, c := range map[string]struct {
		second  *Node
		settled bool
	}{
		"clearly worse":              {leaf(40, 8.4, 0.5), true},
		"within the noise":           {leaf(40, 8.4, 3), false},
		"with more to find below it": {branch, false},
	} {
		root := &Node{Children: []*Node{leaf(50, 8.8, 0.5), c.second}}
		if root.settled() != c.settled {
			t.Errorf("%s: settled is %v", name, !c.settled)
		}
	}
}
