package transfer

import (
	"math"
	"math/rand/v2"
)

// Source is any policy, playing one environment. Act is called once for every observation,
// and Observe then says which action was really taken, since the advice may not be followed.
type Source interface {
	Reset()
	Act(obs []byte) int
	Observe(action int, reward float32)
}

// Mix says how often an episode follows the source rather than the learner's own choice.
type Mix struct {
	// Rate is the probability of following where the values prefer some action.
	Rate float64
	// Blank is the probability of following where they prefer none, as in a state that no reward has reached.
	Blank float64
	// Fade is the share of both that is lost at each step of an episode.
	Fade float64
}

// Everywhere is the mix that follows the source at one rate in all states.
func Everywhere(rate float64) Mix { return Mix{Rate: rate, Blank: rate} }

// Exploration says how the learner's own choice strays from the best-valued action.
// The zero value is greedy. Ties are broken at random.
type Exploration struct {
	// Epsilon is the probability of a uniformly random action.
	Epsilon float64
	// Temperature, if positive, replaces the greedy choice by a draw from the Boltzmann distribution.
	Temperature float64
}

// Policy is what learning yields: values, and how to act on them.
type Policy struct {
	Values      *Values
	Exploration Exploration
	Mix         Mix
}

// Player plays a policy in one environment. It is itself a Source.
type Player struct {
	policy Policy
	coder  Coder
	source Source
	random rand.PCG

	mix     Mix // as faded so far in this episode
	scratch []float64

	// About the latest decision:
	features     []int32
	best, chosen float64 // the highest value, and that of the action taken
	followed     bool
}

// NewPlayer returns a player at the start of an episode. The source may be nil.
// It always sees an observation before the coder does, so a coder may read the source's state.
func NewPlayer(policy Policy, coder Coder, source Source, seed uint64) *Player {
	p := &Player{policy: policy, coder: coder, source: source, scratch: make([]float64, policy.Values.Actions)}
	p.Seed(seed)
	p.Reset()
	return p
}

// Seed restarts the player's random stream.
func (p *Player) Seed(seed uint64) { p.random.Seed(scramble(seed), seed) }

// Reset starts an episode.
func (p *Player) Reset() {
	p.mix = p.policy.Mix
	if p.source != nil {
		p.source.Reset()
	}
}

// Observe tells the player which action was taken and what it paid.
func (p *Player) Observe(action int, reward float32) {
	if p.source != nil {
		p.source.Observe(action, reward)
	}
}

// Act returns the source's advice with the mix's probability, and otherwise the values' own choice.
func (p *Player) Act(obs []byte) (action int) {
	if p.source != nil {
		action = p.source.Act(obs)
	}
	p.features = p.coder.Encode(p.features[:0], obs)
	values := p.policy.Values.all(p.features, p.scratch)
	first, ties := highest(values)

	rate := p.mix.Rate
	if ties == len(values) {
		rate = p.mix.Blank
	}
	p.mix.Rate *= 1 - p.mix.Fade
	p.mix.Blank *= 1 - p.mix.Fade
	p.followed = p.source != nil && p.chance(rate)

	switch explore := p.policy.Exploration; {
	case p.followed:
	case p.chance(explore.Epsilon):
		action = p.below(len(values))
	case explore.Temperature > 0:
		action = p.boltzmann(values, values[first], explore.Temperature)
	default:
		action = p.breakTie(values, first, ties)
	}
	p.best, p.chosen = values[first], values[action]
	return action
}

// highest returns the first of the highest values and how many there are.
func highest(values []float64) (first, ties int) {
	best := values[0]
	for action, value := range values {
		if value > best {
			best, first, ties = value, action, 0
		}
		if value == best {
			ties++
		}
	}
	return first, ties
}

func (p *Player) breakTie(values []float64, first, ties int) int {
	if ties <= 1 {
		return first
	}
	action := first
	for skip := p.below(ties); skip > 0; {
		if action++; values[action] == values[first] {
			skip--
		}
	}
	return action
}

func (p *Player) boltzmann(values []float64, best, temperature float64) (action int) {
	total := 0.0
	for candidate, value := range values {
		weight := math.Exp((value - best) / temperature)
		if total += weight; p.chance(weight / total) {
			action = candidate
		}
	}
	return action
}

// chance and below draw from the generator directly: through rand.Rand each would cost an interface call.
func (p *Player) chance(probability float64) bool {
	return probability > 0 && float64(p.random.Uint64()>>11) < probability*(1<<53)
}

func (p *Player) below(n int) int { return int(p.random.Uint64() >> 32 * uint64(n) >> 32) }
