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
	actions macros.Actions
	habits  Habits
	random  *rand.Rand
	stall   macros.Stall

	last  int
	doing activity
	plan  []move
	swept bool // the plan ends in a sweep, so a walk comes next
	side  int  // the periodic action that the vote last liked most

	recent      int // the activation of the last few steps in sight, or 0 once searching
	best, since int // the best activation of this approach, and the votes followed since then
}

// restart forgets the last subgoal.
func (p *pilot) restart() { p.plan, p.swept, p.recent, p.best, p.since = nil, false, 0, 0, 0 }

func (p *pilot) steer(obs []byte, reward float32, active int, scores []float32) int {
	stalled := p.stall.Stalled(obs)
	if len(p.plan) > 0 && p.plan[0].Action == p.last && (stalled || reward < 0 && p.habits.Bounce) {
		p.plan[0].Length = 0 // no pushing on
	}
	p.skipSpent()
	if p.doing == voting && active > 0 && (stalled || p.since > futile) {
		p.restart()
		p.leg(escaping, p.habits.Coast)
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
	return p.last
}

func (p *pilot) skipSpent() {
	for len(p.plan) > 0 && p.plan[0].Length == 0 {
		p.plan = p.plan[1:]
	}
}

// follow takes the vote's best action that does not undo the last one.
func (p *pilot) follow(active int, scores []float32) int {
	p.plan, p.swept, p.recent = nil, false, max(active, p.recent*3/4)
	if p.since++; active > p.best {
		p.best, p.since = active, 0
	}
	choice := macros.None
	for a, score := range scores {
		if !p.actions.Undoes(a, p.last) && (choice == macros.None || score > scores[choice]) {
			choice = a
		}
		if p.side != macros.None && p.actions[a].Kind == macros.Periodic && score > scores[p.side] {
			p.side = a
		}
	}
	return max(choice, 0)
}

// search plans what to do while the group is unseen: coast if it has just been lost, sweep, and
// if that has shown nothing, walk elsewhere and sweep again.
func (p *pilot) search() {
	if p.recent > 0 {
		// The fainter a group was, the likelier that it is still there, between the features.
		p.add(p.habits.Advance, p.habits.Coast/p.recent, coasting)
	}
	if p.swept || p.side == macros.None {
		for range p.habits.Legs {
			p.leg(walking, p.habits.Stride)
		}
		p.best, p.since = 0, 0
	}
	if p.side != macros.None {
		p.add(p.side, p.actions[p.side].Longest, sweeping)
	}
	p.swept, p.recent = true, 0
}

// leg plans a random change of direction, then an advance of between half of that length and all of it.
func (p *pilot) leg(doing activity, length int) {
	turn := p.actions.Draw(p.random, p.last)
	if p.side != macros.None {
		turn = macros.Macro{Action: p.side, Length: 1 + p.random.IntN(p.actions[p.side].Longest)}
		if a := p.actions[p.side]; a.Inverse != macros.None && 2*turn.Length > a.Longest+1 {
			turn = macros.Macro{Action: a.Inverse, Length: a.Longest + 1 - turn.Length} // the short way round
		}
	}
	p.add(turn.Action, turn.Length, doing)
	p.add(p.habits.Advance, length-p.random.IntN(length/2+1), doing)
}

func (p *pilot) add(action, length int, doing activity) {
	if action != macros.None && length > 0 {
		p.plan = append(p.plan, move{macros.Macro{Action: action, Length: length}, doing})
	}
}
