package gmcts

import (
	"github.com/mashgym/mashgym/cluvo"
	"github.com/mashgym/mashgym/macros"
)

// A walk by clearance covers between these shares of it, to stop in the open where much can be seen.
const leastShare, mostShare = 0.45, 0.75

// search plans what to do while the group is unseen: coast if it has just been lost, sweep, and
// if that has shown nothing, walk elsewhere and sweep again.
func (p *pilot) search() {
	if p.recent > 0 {
		// The fainter a group was, the likelier that it is still there, between the features.
		p.add(p.Habits.Advance, p.Habits.Coast/p.recent, coasting)
	}
	switch {
	case p.sweeps > 0 && len(p.view) > 0:
		p.walkClear()
	case p.sweeps > 0 || p.side == macros.None:
		for range p.Habits.Legs {
			p.leg(walking, p.Habits.Stride)
		}
	}
	if p.side != macros.None {
		p.add(p.side, p.Actions[p.side].Longest, sweeping)
	}
	if p.sweeps > 0 {
		p.best, p.since = 0, 0 // a sighting from elsewhere starts a new approach
	}
	p.sweeps, p.view, p.recent = p.sweeps+1, p.view[:0], 0
}

// leg plans a random change of direction, then an advance of between half of that length and all of it.
func (p *pilot) leg(doing activity, length int) {
	if p.side == macros.None {
		m := p.Actions.Draw(p.random, p.last)
		p.add(m.Action, m.Length, doing)
	} else {
		p.turn(1+p.random.IntN(max(p.Actions[p.side].Longest-1, 1)), doing)
	}
	p.add(p.Habits.Advance, length-p.random.IntN(length/2+1), doing)
}

// walkClear plans a walk along the clearest heading of the last sweep.
func (p *pilot) walkClear() {
	if period := len(p.view); p.sweeps > 1 {
		// The way back is clear, but has been seen: as with an inverse action, avoid undoing a walk.
		for i := period * 3 / 8; i < period*5/8; i++ {
			p.view[i] /= 2
		}
	}
	heading := cluvo.Best(p.view)
	share := leastShare + (mostShare-leastShare)*p.random.Float32()
	p.turn(heading, walking)
	p.add(p.Habits.Advance, int(min(share*p.view[heading], longestMacro)), walking)
}

// turn plans that many steps of the periodic action, or fewer of its inverse to the same effect.
func (p *pilot) turn(steps int, doing activity) {
	if a := p.Actions[p.side]; a.Inverse != macros.None && a.Longest > steps && 2*steps > a.Longest {
		p.add(a.Inverse, a.Longest-steps, doing)
	} else {
		p.add(p.side, steps, doing)
	}
}

func (p *pilot) add(action, length int, doing activity) {
	if action != macros.None && length > 0 {
		p.plan = append(p.plan, move{macros.Macro{Action: action, Length: length}, doing})
	}
}
