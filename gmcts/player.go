package gmcts

import (
	"github.com/mashgym/mashgym/cluvo"
	"github.com/mashgym/mashgym/macros"
	"github.com/mashgym/mashgym/play"
)

// Player plays one episode of a policy. Its memory is its place in the sequence, and the
// macro-actions that it has begun.
type Player struct {
	policy *Policy
	place  int
	goal   Subgoal
	// next gives the subgoal that follows the one just reached, with or without a reward.
	next   func(paid bool) Subgoal
	peak   int // the most features active since the subgoal began
	active int
	scores []float32
	pilot  pilot
}

// NewPlayer starts an episode. It is a play.Policy.
func (p *Policy) NewPlayer(seed uint64) play.Player { return p.Start(seed) }

// Start is NewPlayer for those who look inside the player.
func (p *Policy) Start(seed uint64) *Player {
	player := p.startAt(p.Sequence[0], seed)
	player.next = func(bool) Subgoal {
		if player.place+1 < len(p.Sequence) {
			player.place++
		} else if p.Repeat {
			player.place = 0
		}
		return p.Sequence[player.place]
	}
	return player
}

func (p *Policy) startAt(goal Subgoal, seed uint64) *Player {
	return &Player{
		policy: p,
		goal:   goal,
		scores: make([]float32, len(p.Actions)),
		pilot:  pilot{Policy: p, random: play.Rand(seed), last: macros.None, side: p.Habits.Sweep},
	}
}

// Act chooses the next action.
func (p *Player) Act(obs []byte, reward float32) int {
	if p.look(obs); p.reached(reward) {
		p.goal, p.peak = p.next(reward > 0), 0
		p.pilot.restart()
		p.look(obs)
	}
	if p.policy.Votes[p.goal.Vote].ForReward {
		p.pilot.last, p.pilot.doing = cluvo.Best(p.scores), voting
		return p.pilot.last
	}
	return p.pilot.steer(obs, reward, p.active, p.scores)
}

func (p *Player) look(obs []byte) {
	p.active = p.policy.Votes[p.goal.Vote].Tally(obs, p.scores)
	p.peak = max(p.peak, p.active)
}

func (p *Player) reached(reward float32) bool {
	passed := p.goal.Until == Peak && p.peak >= p.goal.Peak && 2*p.active < p.peak
	return passed || reward > 0 && p.goal.Until != End
}

// Took tells the player that this action was taken in place of the one it chose.
func (p *Player) Took(action int) { p.pilot.last = action }

// Place is the index of the current subgoal in the sequence.
func (p *Player) Place() int { return p.place }

// Sight returns how many features voted at the last Act, and their score for each action.
func (p *Player) Sight() (active int, scores []float32) { return p.active, p.scores }

// Lost reports whether the player has swept more than twice since it last saw its group.
func (p *Player) Lost() bool { return p.pilot.sweeps > 2 }

// Doing names what chose the last action: the vote, or one of the habits.
func (p *Player) Doing() string { return string(p.pilot.doing) }
