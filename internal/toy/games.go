package toy

import (
	"math/rand/v2"
	"slices"
)

// The actions of Tuner.
const (
	Louder = iota
	Up
	Softer
	Down
)

// The sizes of Tuner.
const (
	Notches = 24 // of the dial
	Strip   = 64 // features of each station
	loudest = 10
	knobs   = 40
)

// Tuner is a radio. Up and Down turn a dial that goes round. Each station lights a bar on its own
// strip of features while the dial is near it, on the side where it lies. Louder and Softer widen
// and narrow the bar of a station that is tuned in. A station at full volume is heard, and falls quiet.
// Hearing them in this order wins. The next in order pays what pay says, and another costs 1.
// After the strips come features with no resting value, which depend on the dial and on a knob
// that Louder and Softer turn as far as its stops.
func Tuner(stations int, order []int, pay func(heard int) float32) Env {
	return Env{Actions: 4, Features: (stations + 1) * Strip, MaxSteps: 400, Start: func(random *rand.Rand) Game {
		t := &tuner{order: order, pay: pay, volume: make([]int, stations), dial: random.IntN(Notches), knob: knobs / 2, static: random.IntN(256)}
		for _, slot := range random.Perm(Notches / 4)[:stations] {
			t.places = append(t.places, 4*slot)
		}
		return t
	}}
}

type tuner struct {
	order                     []int
	pay                       func(int) float32
	places, volume            []int
	dial, knob, static, heard int
}

// offset is how many notches up the dial a station lies, or down if negative.
func (t *tuner) offset(station int) int {
	return (t.places[station]-t.dial+Notches+Notches/2)%Notches - Notches/2
}

func (t *tuner) Observe(obs []byte) {
	for s, volume := range t.volume {
		if offset := t.offset(s); max(offset, -offset) <= 2 {
			centre, half := Strip/2+12*offset, 10+2*volume
			for f := max(centre-half, 0); f < min(centre+half, Strip); f++ {
				obs[s*Strip+f] = 255
			}
		}
	}
	for f := range Strip {
		obs[len(t.volume)*Strip+f] = byte(t.static + 7*t.dial + 3*t.knob + 31*f)
	}
}

func (t *tuner) Step(action int) (reward float32, over, won bool) {
	t.knob = min(max(t.knob+[]int{Louder: 1, Softer: -1, Down: 0}[action], 0), knobs)
	tuned := slices.Index(t.places, t.dial)
	switch {
	case action == Up:
		t.dial = (t.dial + 1) % Notches
	case action == Down:
		t.dial = (t.dial + Notches - 1) % Notches
	case tuned < 0:
	case action == Softer:
		t.volume[tuned] = max(t.volume[tuned]-1, 0)
	case t.volume[tuned] < loudest:
		t.volume[tuned]++
	default:
		if t.volume[tuned] = 0; tuned != t.order[t.heard] {
			return -1, false, false
		}
		t.heard++
		return t.pay(t.heard), t.heard == len(t.order), t.heard == len(t.order)
	}
	return 0, false, false
}

// Each pays 1 for every station of a Tuner's order.
func Each(int) float32 { return 1 }

// Signal shows one of three lamps, each of eight features, or none. It pays 1 for the action of
// that number, and no action changes what is shown. Fifty steps without a mistake win.
func Signal() Env {
	return Env{Actions: 4, Features: 24, Start: func(random *rand.Rand) Game {
		return &signal{random: random, lamp: random.IntN(4)}
	}}
}

type signal struct {
	random            *rand.Rand
	lamp, steps, paid int
}

func (s *signal) Observe(obs []byte) {
	for f := range obs {
		if f/8 == s.lamp {
			obs[f] = 1
		}
	}
}

func (s *signal) Step(action int) (reward float32, over, won bool) {
	if s.steps++; action == s.lamp {
		reward, s.paid = 1, s.paid+1
	}
	s.lamp = s.random.IntN(4)
	return reward, s.steps == 50, s.paid == 50
}

// Dice has three dice, with a feature for each face of each. Actions 0 to 2 roll one again, and
// action 3 ends the episode for their sum. Fifteen or more wins.
func Dice() Env {
	return Env{Actions: 4, Features: 18, MaxSteps: 100, Start: func(random *rand.Rand) Game {
		return &dice{random, [3]int{random.IntN(6), random.IntN(6), random.IntN(6)}}
	}}
}

type dice struct {
	random *rand.Rand
	faces  [3]int
}

func (d *dice) Observe(obs []byte) {
	for i, face := range d.faces {
		obs[6*i+face] = 255
	}
}

func (d *dice) Step(action int) (reward float32, over, won bool) {
	if action < len(d.faces) {
		d.faces[action] = d.random.IntN(6)
		return 0, false, false
	}
	sum := 3 + d.faces[0] + d.faces[1] + d.faces[2]
	return float32(sum), true, sum >= 15
}
