package improve

import (
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

// Returns plays every policy on every seed, and gives returns[policy][seed].
// All the episodes share one queue, so that few environments idle behind a long one.
func Returns(batch protocol.Batch, policies []play.Policy, seeds []uint64) ([][]float64, error) {
	returns := make([][]float64, len(policies))
	for p := range returns {
		returns[p] = make([]float64, len(seeds))
	}
	started := 0
	err := play.Run(batch, func() *play.Episode {
		if started == len(policies)*len(seeds) {
			return nil
		}
		p, s := started%len(policies), started/len(policies)
		started++
		return &play.Episode{
			Seed: seeds[s], Player: policies[p](seeds[s]), Done: func(e play.Ending) { returns[p][s] = e.Return },
		}
	})
	return returns, err
}
