package gmcts

import (
	"math/rand/v2"

	"github.com/mashgym/mashgym/macros"
)

type activity string

const (
	voting   activity = "following the vote"
	coasting activity = "coasting"
	sweeping activity = "sweeping"
	walking  activity = "walking"
	escaping activity = "escaping"
)

// futile is how many steps a vote may go without a new best activation before the pilot escapes.
const futile = 64

// move is a planned macro-action, and its purpose.
type move struct {
	macros.Macro
	doing activity
}

// pilot heads for one group. It follows the vote while the group is in sight, and otherwise
// searches by the policy's habits.
type pilot struct {
	*Policy
	random *rand.Rand
	stall  macros.Stall

	last  int
	doing activity
	plan  []move
	side  int // the periodic action that the vote last liked most

	sweeps int       // planned since the group was last in sight
	view   []float32 // the clearance at each step of the latest sweep

	recent      int // the activation of the last few steps in sight, or 0 once searching
	best, since int // the best activation of this approach, and the votes followed since then
}

// restart forgets the last subgoal.
func (p *pilot) restart() { p.plan, p.sweeps, p.recent, p.best, p.since = nil, 0, 0, 0, 0 }

func (p *pilot) steer(obs []byte, reward float32, active int, scores []float32) int {
	stalled := p.stall.Stalled(obs) && p.Actions.Stalls(p.last)
	if len(p.plan) > 0 && p.plan[0].Action == p.last && (stalled || reward < 0 && p.Habits.Bounce) {
		p.plan[0].Length = 0 // no pushing on
	}
	p.skipSpent()
	if p.doing == voting && active > 0 && (stalled || p.since > futile) {
		p.restart()
		p.leg(escaping, p.Habits.Coast)
	}
	if active > 0 && (len(p.plan) == 0 || p.plan[0].doing != escaping) {
		p.last, p.doing = p.follow(active, scores), voting
		return p.last
	}
	if len(p.plan) == 0 {
		p.search()
	}
	p.plan[0].Length--
	p.last, p.doing = p.plan[0].Action, p.plan[0].doing
	if p.doing == sweeping && p.Clearance != nil {
		p.view = append(p.view, p.Clearance.Steps(obs))
	}
	return p.last
}

func (p *pilot) skipSpent() {
	for len(p.plan) > 0 && p.plan[0].Length == 0 {
		p.plan = p.plan[1:]
	}
}

// follow takes the vote's best action that undoes neither the last one nor the advance.
// Noisy votes would otherwise go round in circles.
func (p *pilot) follow(active int, scores []float32) int {
	p.plan, p.sweeps, p.recent = nil, 0, max(active, p.recent*3/4)
	if p.since++; active > p.best {
		p.best, p.since = active, 0
	}
	choice := macros.None
	for a, score := range scores {
		undoes := p.Actions.Undoes(a, p.last) || p.Actions.Undoes(a, p.Habits.Advance)
		if !undoes && (choice == macros.None || score > scores[choice]) {
			choice = a
		}
		if p.side != macros.None && p.Actions[a].Kind == macros.Periodic && score > scores[p.side] {
			p.side = a
		}
	}
	return max(choice, 0)
}
