// Package improve races policies on a batch of environments, and mutates learned ones.
package improve

import (
	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/racing"
)

// NumEnvs is the size of the batch to race on. Environments that wait for a round's last
// episode spend steps too, so it is no larger.
const NumEnvs = 16

// Compare races two policies on seeds that no learner plays.
func Compare(batch protocol.Batch, a, b play.Policy, config racing.Config, maxPairs int) (racing.Comparison, error) {
	return racing.Compare(a, b, func(policies []play.Policy, draws []uint64) ([][]float64, error) {
		seeds := make([]uint64, len(draws))
		for i, draw := range draws {
			seeds[i] = play.Seeds(draw, 1)[0]
		}
		return Returns(batch, policies, seeds)
	}, config, maxPairs)
}

// Config is one search for improvements.
type Config struct {
	racing.Config
	// Lambda, Accept and Raced are those of racing.Evolution.
	Lambda int
	Accept float64
	Raced  func(racing.Trial, *gmcts.Policy) error
	// Steps is the budget, which is never passed.
	Steps int
	// Progress, if set, hears the steps spent so far.
	Progress func(steps int)
}

// Result is what Run kept, and what it spent.
type Result struct {
	racing.Outcome[*gmcts.Policy]
	EnvSteps int
}

// Run mutates a policy until the budget is spent, and keeps the changes that a race validates.
func Run(batch protocol.Batch, policy *gmcts.Policy, config Config) (Result, error) {
	spec := batch.Spec()
	metered := &meter{Batch: batch, budget: config.Steps, progress: config.Progress}
	outcome, err := racing.Evolution[*gmcts.Policy]{
		Config: config.Config, Lambda: config.Lambda, Accept: config.Accept, Raced: config.Raced,
		Mutate: mutator{spec.ObservationSpace.DType.Bytes(spec.ObservationSpace.Shape)}.mutate,
		Play: func(mutants []*gmcts.Policy, draws []uint64) ([][]float64, error) {
			policies, seeds := make([]play.Policy, len(mutants)), make([]uint64, len(draws))
			for i, mutant := range mutants {
				policies[i] = mutant.NewPlayer
			}
			for i, draw := range draws {
				seeds[i] = play.LearningSeed(play.Rand(draw))
			}
			return Returns(metered, policies, seeds)
		},
	}.Improve(policy)
	return Result{outcome, metered.spent}, err
}

// meter refuses the step that would pass the budget.
type meter struct {
	protocol.Batch
	budget, spent int
	progress      func(int)
}

func (m *meter) Step(actions []int) (*protocol.Result, error) {
	if m.spent+len(actions) > m.budget {
		return nil, racing.ErrBudget
	}
	m.spent += len(actions)
	if m.progress != nil {
		m.progress(m.spent)
	}
	return m.Batch.Step(actions)
}
