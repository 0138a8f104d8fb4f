package gmcts

// Node is a subgoal in the search tree. The root stands for the start of an episode.
type Node struct {
	Subgoal  Subgoal
	Visits   int
	Value    float64 // mean discounted return from the start of this subgoal
	Children []*Node
}
