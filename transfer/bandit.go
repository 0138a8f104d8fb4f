package transfer

import (
	"math"
	"math/rand/v2"
	"slices"
)

// arms runs from no trust in the source to full trust.
var arms = [...]Mix{
	{},
	{Rate: 0.5, Patience: 10},
	{Rate: 1, Patience: 10},
	{Rate: 0.7},
	{Rate: 1},
}

const (
	// An episode at a share s of the run so far weighs s^forgetting, so memory grows with the run.
	forgetting = 2
	// recentDecay makes the mean and spread of gains those of about the last 50 episodes.
	recentDecay = 0.98
	// boldness and caution are in standard errors: the width of a draw, and the handicap for each rung of trust.
	boldness = 0.5
	caution  = 0.2
)

// Bandit picks each episode's mix by discounted Thompson sampling. It scores an episode by how far its gain
// lies from the recent mean, in recent standard deviations, so the sign and scale of the gains do not matter
// and the learner's own progress is not credited to whichever mix happened to be in use.
type Bandit struct {
	random   *rand.Rand
	planned  int
	episodes float64
	// plays and advantage are discounted sums for each arm.
	plays, advantage [len(arms)]float64
	// mean and variance describe the recent gains, which weigh recent in all.
	mean, variance, recent float64
}

// NewBandit returns a bandit that knows nothing of the source.
func NewBandit(seed uint64) *Bandit {
	return &Bandit{random: rand.New(rand.NewPCG(seed, scramble(seed)))}
}

// Next implements Schedule.
func (b *Bandit) Next() Plan {
	// Each arm is tried once first, since the handicap could otherwise hide a good source for long.
	if b.planned++; b.planned <= len(arms) {
		arm := len(arms) - b.planned
		return Plan{Mix: arms[arm], Tag: arm}
	}
	var draws [len(arms)]float64
	for arm := range draws {
		plays := b.plays[arm] + 1
		draws[arm] = (boldness*b.random.NormFloat64() - caution*float64(arm)) / math.Sqrt(plays)
		if b.variance > 0 {
			draws[arm] += b.advantage[arm] / plays / math.Sqrt(b.variance)
		}
	}
	arm, _ := highest(draws[:])
	return Plan{Mix: arms[arm], Tag: arm}
}

// Record implements Schedule.
func (b *Bandit) Record(plan Plan, gain float64) {
	if b.episodes++; b.episodes == 1 {
		b.mean = gain
	}
	advantage := gain - b.mean
	b.recent = b.recent*recentDecay + 1
	b.mean += advantage / b.recent
	b.variance += (advantage*advantage - b.variance) / b.recent

	discount := b.episodes / (b.episodes + forgetting)
	for arm := range arms {
		b.plays[arm] *= discount
		b.advantage[arm] *= discount
	}
	b.plays[plan.Tag]++
	b.advantage[plan.Tag] += advantage
}

// Best is the mix that has been played most of late.
func (b *Bandit) Best() Mix { return arms[slices.Index(b.plays[:], slices.Max(b.plays[:]))] }
