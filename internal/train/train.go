package train

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/mashgym/mashgym/cluvo"
	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/macros"
	"github.com/mashgym/mashgym/protocol"
)

const (
	// MinSteps is the smallest budget, with which every stage gets a few steps.
	MinSteps = 2000

	surveySteps = 2048
	roundSteps  = 8192 // of exploration, between two checks for convergence
	maxRounds   = 5    // of each stage that explores
	// agreed is the share of its choices that a vote keeps through a round once it has converged.
	agreed = 0.85
	// peakShare is the share of a group's top activation that counts as a peak.
	peakShare = 6
)

// Run learns a policy on a batch of NumEnvs environments.
func Run(batch protocol.Batch, config Config) (*Result, error) {
	if err := check(batch.Spec(), config); err != nil {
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
		name string
		run  func() (found string, err error)
	}{
		{"actions", t.categorise},
		{"macros", t.survey},
		{"groups", t.cluster},
		{"votes", t.vote},
		{"tree", t.search},
	} {
		name = stage.name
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
	return result, nil
}

func check(spec protocol.Spec, config Config) error {
	switch space := spec.ObservationSpace; {
	case config.Steps < MinSteps:
		return fmt.Errorf("steps must be at least %d, not %d", MinSteps, config.Steps)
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

	policy   *gmcts.Policy
	sensor   *cluvo.Sensor
	trace    *cluvo.Trace
	groups   []cluvo.Group
	reward   *cluvo.RewardLearner
	subgoals []gmcts.Subgoal
	tree     *gmcts.Node
}

// upTo is the steps left until that share of the budget is spent. What one stage saves goes to the next.
func (t *training) upTo(share float64) int {
	return max(int(share*float64(t.Steps))-t.batch.steps, 0)
}

func (t *training) categorise() (found string, err error) {
	t.policy.Actions = macros.Unknown(t.batch.Spec().ActionSpace.N)
	if !t.NoCategories {
		t.policy.Actions, err = macros.Categorise(t.batch, t.random, t.upTo(0.15))
	}
	return t.policy.Actions.String(), err
}

// survey makes the first use of macro-actions, to find each feature's resting value.
func (t *training) survey() (found string, err error) {
	var lengths []int
	for a := range t.policy.Actions {
		if t.NoMacros {
			t.policy.Actions[a].Longest = 1
		}
		lengths = append(lengths, t.policy.Actions[a].Longest)
	}
	if t.sensor, err = cluvo.Survey(t.batch, t.policy.Actions, t.random, min(surveySteps, t.upTo(0.2))); err != nil {
		return "", err
	}
	t.trace = cluvo.NewTrace(t.sensor, len(lengths))
	return fmt.Sprintf("longest %s steps; %d of %d features have a resting value",
		list(lengths), len(t.sensor.All().Features), t.sensor.Len()), nil
}

// explore adds a round to the trace and clusters it afresh. It reports whether the number of groups held still.
func (t *training) explore(share float64) (still bool, err error) {
	if err := t.trace.Explore(t.batch, t.policy.Actions, t.groups, t.random, min(roundSteps, t.upTo(share))); err != nil {
		return false, err
	}
	before := len(t.groups)
	if t.NoClustering {
		t.groups = []cluvo.Group{t.sensor.All()}
	} else {
		t.groups = t.trace.Cluster(t.random)
	}
	return len(t.groups) == before, nil
}

func (t *training) cluster() (string, error) {
	for round := range maxRounds {
		still, err := t.explore(0.4)
		if err != nil {
			return "", err
		}
		if still && round > 0 {
			break
		}
	}
	return t.sizes(), nil
}

func (t *training) sizes() string {
	var sizes []int
	for _, g := range t.groups {
		sizes = append(sizes, len(g.Features))
	}
	if len(sizes) == 0 {
		return "no features are correlated"
	}
	return fmt.Sprintf("%d, of %s features", len(sizes), list(sizes))
}

// vote learns each group's vote from the trace, and explores on until the votes hold still.
func (t *training) vote() (string, error) {
	approaches, agreement := t.approaches(), 0.0
	for round := 0; round < maxRounds && agreement < agreed && len(t.groups) > 0 && t.upTo(0.6) >= NumEnvs; round++ {
		if _, err := t.explore(0.6); err != nil {
			return "", err
		}
		before := approaches
		approaches, agreement = t.approaches(), 1
		for _, a := range approaches {
			kept := 0.0
			for _, b := range before { // clustering may have renumbered the groups
				kept = max(kept, t.trace.Agreement(&a.Vote, &b.Vote))
			}
			agreement = min(agreement, kept)
		}
	}

	actions := t.policy.Actions
	gains := make([]float32, len(actions))
	for i, a := range approaches {
		t.policy.Votes = append(t.policy.Votes, a.Vote)
		t.subgoals = append(t.subgoals, gmcts.Subgoal{Vote: i, Until: gmcts.Peak, Peak: max(a.Top/peakShare, 1)})
		for action, gain := range a.Gains {
			gains[action] += gain
		}
	}
	advance := cluvo.Best(gains)
	longest := actions[advance].Longest
	t.policy.Habits = gmcts.Habits{Sweep: actions.First(macros.Periodic), Advance: advance, Coast: min(16, longest), Stride: longest, Legs: 1}

	t.reward = cluvo.NewRewardLearner(t.sensor, len(actions))
	t.reward.Learn(t.trace)
	t.subgoals = append(t.subgoals, gmcts.Subgoal{Vote: len(t.policy.Votes), Until: gmcts.End})
	t.policy.Votes = append(t.policy.Votes, t.reward.Vote())
	return fmt.Sprintf("%s; agreement %.2f gains %.2f", t.sizes(), agreement, gains), nil
}

func (t *training) search() (string, error) {
	search := gmcts.Search{Policy: t.policy, Subgoals: t.subgoals, Flat: t.NoTree}
	err := search.Run(t.batch, t.random, t.upTo(0.8))
	t.tree = search.Root
	return fmt.Sprintf("%s (%d simulations)", t.policy, t.tree.Visits), err
}

func list(numbers []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(slices.Clone(numbers)), "[]"), " ", ", ")
}

func (t *training) approaches() []cluvo.Approach {
	approaches := make([]cluvo.Approach, len(t.groups))
	for i, g := range t.groups {
		approaches[i] = t.trace.LearnApproach(g)
	}
	return approaches
}
