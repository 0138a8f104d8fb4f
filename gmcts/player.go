package gmcts

import (
	"math/rand/v2"
	"slices"

	"github.com/mashgym/mashgym/internal/play"
)

// Player plays one episode of a policy.
type Player struct {
	policy *Policy
	random *rand.Rand
	place  int
	scores []float32
	active int
	last   int
}

// NewPlayer starts an episode. It is a play.Policy.
func (p *Policy) NewPlayer(seed uint64) play.Player { return p.Start(seed) }

// Start is NewPlayer for those who look inside the player.
func (p *Policy) Start(seed uint64) *Player {
	return &Player{policy: p, random: play.Rand(seed), scores: make([]float32, len(p.Actions))}
}

// Act chooses the next action.
func (p *Player) Act(obs []byte, reward float32) int {
	if reward > 0 && p.place+1 < len(p.policy.Sequence) {
		p.place++
	}
	p.active = p.policy.Votes[p.policy.Sequence[p.place].Vote].Tally(obs, p.scores)
	p.last = slices.Index(p.scores, slices.Max(p.scores))
	return p.last
}

// Took tells the player that this action was taken in place of the one it chose.
func (p *Player) Took(action int) { p.last = action }

// Place is the index of the current subgoal in the sequence.
func (p *Player) Place() int { return p.place }

// Sight returns how many features voted at the last Act, and their score for each action.
func (p *Player) Sight() (active int, scores []float32) { return p.active, p.scores }
