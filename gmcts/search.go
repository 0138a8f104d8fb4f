package gmcts

import (
	"math/rand/v2"

	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

const (
	// discount, for each step, makes the shorter of two sequences the better.
	discount = 0.998
	// patience is how many steps a simulation may go without a positive reward.
	patience = 500
	// maxSimulations ends a search among sequences that are about as good as each other.
	maxSimulations = 1000
)

// Search is one run of Goal Monte-Carlo Tree Search.
type Search struct {
	// Policy has the actions, votes and habits to play with. Run fills in its sequence.
	Policy *Policy
	// Subgoals are the ones to choose from, at least one.
	Subgoals []Subgoal
	// Flat allows only one subgoal, repeated.
	Flat bool
	// Root is the tree, once Run has begun.
	Root *Node
}

// Run simulates episodes until the best sequence is settled, or for that many steps. A simulation
// takes the most promising child at each node, follows its vote until its subgoal is reached, and
// at the end backs up the rewards. The policy gets the most simulated sequence.
func (s *Search) Run(batch protocol.Batch, random *rand.Rand, steps int) error {
	s.Root = &Node{}
	s.expand([]*Node{s.Root})
	done := false
	err := play.For(batch, steps, func() *play.Episode {
		if done = done || s.Root.Visits >= maxSimulations || s.Root.settled(); done {
			return nil
		}
		seed := play.LearningSeed(random)
		sim := s.simulate(seed)
		return &play.Episode{
			Seed: seed,
			Player: play.Func(func(obs []byte, reward float32) int {
				if done {
					return play.Quit
				}
				return sim.act(obs, reward)
			}),
			Done: func(e play.Ending) {
				if !done {
					sim.finish(e)
				}
			},
		}
	})
	s.Policy.Sequence, s.Policy.Repeat = nil, false
	for _, n := range s.Root.principal() {
		if s.Policy.Repeat = n.Repeat; !n.Repeat {
			s.Policy.Sequence = append(s.Policy.Sequence, n.Subgoal)
		}
	}
	return err
}

// expand gives the last node of a path its children: every other subgoal, and repeating the path.
func (s *Search) expand(path []*Node) {
	n, depth := path[len(path)-1], len(path)-1
	for _, goal := range s.Subgoals {
		if depth == 0 || !s.Flat && depth < maxDepth && goal.Vote != n.Subgoal.Vote {
			n.Children = append(n.Children, &Node{Subgoal: goal})
		}
	}
	if depth > 0 {
		n.Children = append(n.Children, &Node{Subgoal: path[1].Subgoal, Repeat: true})
	}
}

// simulation is one episode's descent of the tree.
type simulation struct {
	search  *Search
	player  *Player
	path    []*Node
	starts  []int // of each node of the path, in rewards
	rewards []float32
	laps    int // subgoals reached under a Repeat leaf
	unpaid  int // steps since a positive reward
}

func (s *Search) simulate(seed uint64) *simulation {
	sim := &simulation{search: s}
	sim.enter(s.Root)
	sim.player = s.Policy.startAt(sim.enter(s.Root.promising(s.Root)), seed)
	sim.player.next = sim.descend
	return sim
}

func (sim *simulation) enter(n *Node) Subgoal {
	n.pending++
	sim.path, sim.starts = append(sim.path, n), append(sim.starts, len(sim.rewards))
	return n.Subgoal
}

// descend chooses the subgoal after the one just reached.
func (sim *simulation) descend(paid bool) Subgoal {
	n := sim.path[len(sim.path)-1]
	if n.Repeat {
		sim.laps++
	} else {
		if n.arrive(paid); n.Children == nil {
			sim.search.expand(sim.path)
		}
		if n = n.promising(sim.search.Root); !n.Repeat {
			return sim.enter(n)
		}
		sim.enter(n)
	}
	sequence := sim.path[1 : len(sim.path)-1]
	return sequence[sim.laps%len(sequence)].Subgoal
}

func (sim *simulation) act(obs []byte, reward float32) int {
	sim.rewards = append(sim.rewards, reward)
	if sim.unpaid++; reward > 0 {
		sim.unpaid = 0
	}
	if sim.unpaid > patience {
		return play.Quit
	}
	return sim.player.Act(obs, reward)
}

// finish backs up to each node of the path the discounted rewards since it began.
func (sim *simulation) finish(e play.Ending) {
	if e.Terminated || e.Truncated {
		sim.rewards = append(sim.rewards, e.Reward)
	}
	if last := sim.path[len(sim.path)-1]; e.Terminated && e.Reward > 0 && last.Subgoal.Until != End {
		last.arrive(true)
	}
	value, step := 0.0, len(sim.rewards)
	for i := len(sim.path) - 1; i >= 0; i-- {
		for ; step > sim.starts[i]; step-- {
			value = float64(sim.rewards[step-1]) + discount*value
		}
		sim.path[i].backUp(value)
	}
}
