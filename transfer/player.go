package transfer

import (
	"math"
	"math/rand/v2"
)

// Source is any policy, playing one episode.
type Source interface {
	// Act gets every observation, with the reward of the last action, and returns its advice.
	Act(obs []byte, reward float32) (action int)
	// Took follows each Act with the action really taken, since the advice may be ignored.
	Took(action int)
}

// Equip gives one episode its coder and its source, which may be nil.
// The source sees each observation before the coder does, so the coder may read the source's state.
type Equip func(seed uint64) (Coder, Source)

// Player plays one episode of a policy. It is itself a Source.
type Player struct {
	policy Policy
	coder  Coder
	source Source
	random rand.PCG

	rate    float64 // as faded so far
	scratch []float64

	// About the latest decision:
	features     []int32
	best, chosen float64 // the highest value, and that of the action taken
	followed     bool    // the source's advice was taken
	favourite    bool    // the action was the one best
}

// Start begins an episode.
func (p Policy) Start(equip Equip, seed uint64) *Player {
	player := &Player{scratch: make([]float64, p.Values.Actions)}
	player.start(p, equip, seed)
	return player
}

// AsSource makes the policy the source of another, which codes observations as it does.
func (p Policy) AsSource(equip Equip) Equip {
	return func(seed uint64) (Coder, Source) {
		player := p.Start(equip, seed)
		return player.coder, player
	}
}

func (p *Player) start(policy Policy, equip Equip, seed uint64) {
	p.policy, p.rate = policy, policy.Mix.Rate
	p.random.Seed(scramble(seed), seed)
	p.coder, p.source = equip(p.random.Uint64())
}

// Took tells the player that this action was taken in place of the one it chose.
func (p *Player) Took(action int) {
	if p.source != nil {
		p.source.Took(action)
	}
}

// Act returns the source's advice with the mix's probability, and otherwise the values' own choice.
func (p *Player) Act(obs []byte, reward float32) (action int) {
	if p.source != nil {
		action = p.source.Act(obs, reward)
	}
	p.features = p.coder.Encode(p.features[:0], obs)
	values := p.policy.Values.all(p.features, p.scratch)
	first, ties := highest(values)

	p.followed = p.source != nil && p.follows()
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
	p.favourite = action == first && ties == 1
	p.Took(action)
	return action
}

func (p *Player) follows() bool {
	rate, mix := p.rate, &p.policy.Mix
	p.rate *= 1 - mix.Fade
	if mix.Patience > 0 {
		least := uint32(math.MaxUint32)
		for _, feature := range p.features {
			least = min(least, p.policy.Overruled[feature])
		}
		rate *= mix.Patience / (mix.Patience + float64(least))
	}
	return p.chance(rate)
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
