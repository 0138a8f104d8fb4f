package train

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/mashgym/mashgym/cluvo"
	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

// MinSteps is the smallest budget, with which every stage gets a few steps.
const MinSteps = 2000

// Run learns a policy on a batch of NumEnvs environments.
func Run(batch protocol.Batch, config Config) (*Result, error) {
	if err := Check(batch.Spec(), config); err != nil {
		return nil, err
	}
	t := &training{Config: config, random: rand.New(rand.NewPCG(config.Seed, 0x747261696e)), policy: &gmcts.Policy{}}
	result := &Result{Policy: t.policy}
	var name string
	t.batch = newMeter(batch, func() {
		if config.Progress != nil {
			config.Progress(name, t.batch.steps)
		}
	})
	for _, stage := range []struct {
		name  string
		share float64 // of the budget, that may be spent by its end. What one stage saves goes to the next.
		run   func() (found string, err error)
	}{
		{"actions", 0.15, t.categorise},
		{"macros", 0.2, t.survey},
		{"groups", 0.3, t.cluster},
		{"votes", 0.4, t.vote},
		{"tree", 0.55, t.search},
		{"practice", 1, t.practise},
	} {
		name, t.limit = stage.name, int(stage.share*float64(config.Steps))
		found, err := stage.run()
		if err != nil {
			return nil, fmt.Errorf("%s stage: %w", name, err)
		}
		result.Stages = append(result.Stages, Stage{name, t.batch.steps, found})
		if config.Found != nil {
			config.Found(result.Stages[len(result.Stages)-1])
		}
	}
	result.Tree, result.Curve, result.EnvSteps = t.tree, t.batch.curve, t.batch.steps
	result.Failure = t.failure()
	return result, nil
}

// Check reports why a training cannot start on such a batch.
func Check(spec protocol.Spec, config Config) error {
	switch space := spec.ObservationSpace; {
	case config.Steps < MinSteps:
		return fmt.Errorf("steps must be at least %d, not %d", MinSteps, config.Steps)
	case spec.NumEnvs != NumEnvs:
		return fmt.Errorf("learning needs a batch of %d environments, not %d", NumEnvs, spec.NumEnvs)
	case space.Type != protocol.Box || space.DType != protocol.Uint8:
		return fmt.Errorf("the agent learns from one array of uint8 features, which %s does not give with these options", spec.Env)
	case spec.ActionSpace.N < 1:
		return errors.New("the agent needs discrete actions")
	}
	return nil
}

// training is what the stages hand on to each other.
type training struct {
	Config
	batch  *meter
	random *rand.Rand
	limit  int // the steps that may be spent by the end of this stage

	policy   *gmcts.Policy
	sensor   *cluvo.Sensor
	trace    *cluvo.Trace
	groups   []cluvo.Group
	reward   *cluvo.RewardLearner
	subgoals []gmcts.Subgoal
	tree     *gmcts.Node
	outcomes []play.Outcome // of the policy's trial
}

// left is the number of steps that the current stage may still take.
func (t *training) left() int { return max(t.limit-t.batch.steps, 0) }
