package play

import (
	"math/rand/v2"

	"github.com/mashgym/mashgym/protocol"
)

// learningBit is set in every seed that a learner plays and clear in every seed of an
// evaluation, so a policy is never scored on an episode that it learned from.
const learningBit = 1 << 62

// LearningSeed draws the seed of an episode to learn from.
func LearningSeed(random *rand.Rand) uint64 { return random.Uint64()>>2 | learningBit }

// Seeds returns the seeds of an evaluation's n episodes. A longer list starts with a shorter one.
func Seeds(seed uint64, n int) []uint64 {
	random := rand.NewPCG(seed, 0x6576616c75617465)
	seeds := make([]uint64, n)
	for i := range seeds {
		seeds[i] = random.Uint64() >> 2
	}
	return seeds
}

// Evaluate plays one whole episode for each seed, and returns their outcomes in that order.
// They do not depend on the size of the batch.
func Evaluate(batch protocol.Batch, policy Policy, seeds []uint64) ([]Outcome, error) {
	outcomes := make([]Outcome, len(seeds))
	started := 0
	err := Run(batch, func() *Episode {
		if started == len(seeds) {
			return nil
		}
		i := started
		started++
		return &Episode{Seed: seeds[i], Player: policy(seeds[i]), Done: func(e Ending) { outcomes[i] = e.Outcome }}
	})
	return outcomes, err
}

// Score sums up an evaluation.
type Score struct {
	Episodes    int     `json:"episodes"`
	SuccessRate float64 `json:"success_rate"`
	MeanReturn  float64 `json:"mean_return"`
	MeanLength  float64 `json:"mean_length"`
}

// Summarise averages outcomes.
func Summarise(outcomes []Outcome) Score {
	var successes, returns, lengths float64
	for _, o := range outcomes {
		if o.Success {
			successes++
		}
		returns += o.Return
		lengths += float64(o.Length)
	}
	n := float64(max(len(outcomes), 1))
	return Score{len(outcomes), successes / n, returns / n, lengths / n}
}

// Random is the policy that draws every action uniformly.
func Random(actions int) Policy {
	return func(seed uint64) Player {
		random := Rand(seed)
		return Func(func([]byte, float32) int { return random.IntN(actions) })
	}
}

// Func makes a Player of a function.
type Func func(obs []byte, reward float32) int

// Act calls f.
func (f Func) Act(obs []byte, reward float32) int { return f(obs, reward) }
