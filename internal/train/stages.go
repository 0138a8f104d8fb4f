package train

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mashgym/mashgym/cluvo"
	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/macros"
)

const (
	surveySteps = 2048
	roundSteps  = 8192 // of exploration, between two checks for convergence
	maxRounds   = 4    // of each stage that explores
	// agreed is the share of its choices that a vote keeps through a round once it has converged.
	agreed = 0.85
	// A group has peaked when it passes its top activation divided by peakDivisor.
	peakDivisor = 6
	// The habits that a policy starts with. Practice may change them.
	firstCoast, firstStride = 16, 32
)

func (t *training) categorise() (found string, err error) {
	t.policy.Actions = macros.Unknown(t.batch.Spec().ActionSpace.N)
	if !t.NoCategories {
		t.policy.Actions, err = macros.Categorise(t.batch, t.random, t.left())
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
	if t.sensor, err = cluvo.Survey(t.batch, t.policy.Actions, t.random, min(surveySteps, t.left())); err != nil {
		return "", err
	}
	t.trace = cluvo.NewTrace(t.sensor, len(lengths))
	return fmt.Sprintf("up to %s steps long; %d of %d features have a resting value",
		list(lengths), len(t.sensor.All().Features), t.sensor.Len()), nil
}

// explore adds a round to the trace, and clusters the whole of it afresh.
func (t *training) explore() error {
	if err := t.trace.Explore(t.batch, t.policy.Actions, t.groups, t.random, min(roundSteps, t.left())); err != nil {
		return err
	}
	if t.NoClustering {
		t.groups = []cluvo.Group{t.sensor.All()}
	} else {
		t.groups = t.trace.Cluster(t.random)
	}
	return nil
}

// cluster explores until the number of groups holds still.
func (t *training) cluster() (string, error) {
	for round := range maxRounds {
		before := len(t.groups)
		if err := t.explore(); err != nil {
			return "", err
		}
		if round > 0 && len(t.groups) == before {
			break
		}
	}
	return t.describeGroups(), nil
}

func (t *training) describeGroups() string {
	var sizes []int
	for _, g := range t.groups {
		sizes = append(sizes, len(g.Features))
	}
	switch len(sizes) {
	case 0:
		return "no features are correlated"
	case 1:
		return fmt.Sprintf("one group of %d features", sizes[0])
	}
	return fmt.Sprintf("%d groups of %s features", len(sizes), list(sizes))
}

// vote learns each group's vote from the trace, and explores on until the votes hold still.
func (t *training) vote() (string, error) {
	approaches := t.approaches()
	for round := 0; round < maxRounds && len(t.groups) > 0 && t.left() >= NumEnvs; round++ {
		if err := t.explore(); err != nil {
			return "", err
		}
		before := approaches
		if approaches = t.approaches(); t.converged(approaches, before) {
			break
		}
	}
	t.equip(approaches)
	if len(approaches) == 0 {
		return "for reward alone", nil
	}
	found := fmt.Sprintf("for reward, and for %s, which action %d brings closer", t.describeGroups(), t.policy.Habits.Advance)
	err := t.learnClearance()
	if c := t.policy.Clearance; c != nil {
		found += fmt.Sprintf("; %d features tell how far it can go", len(c.Features))
	}
	return found, err
}

// learnClearance takes one round. Even where the groups are seldom out of sight, it lets the policy carry over to other maps.
func (t *training) learnClearance() (err error) {
	if habits := t.policy.Habits; habits.Sweep != macros.None && !t.NoMacros {
		t.policy.Clearance, err = cluvo.LearnClearance(t.batch, t.sensor, habits.Advance, t.random, min(roundSteps, t.left()))
	}
	return err
}

func (t *training) approaches() []cluvo.Approach {
	approaches := make([]cluvo.Approach, len(t.groups))
	for i, g := range t.groups {
		approaches[i] = t.trace.LearnApproach(g)
	}
	return approaches
}

// converged reports whether every vote agrees with an earlier one. Clustering may have renumbered them.
func (t *training) converged(now, before []cluvo.Approach) bool {
	for _, a := range now {
		if !slices.ContainsFunc(before, func(b cluvo.Approach) bool { return t.trace.Agreement(&a.Vote, &b.Vote) >= agreed }) {
			return false
		}
	}
	return true
}

// equip gives the policy its votes and habits, and lists the subgoals that the tree may choose from.
func (t *training) equip(approaches []cluvo.Approach) {
	actions := t.policy.Actions
	gains := make([]float32, len(actions))
	for i, a := range approaches {
		t.policy.Votes = append(t.policy.Votes, a.Vote)
		t.subgoals = append(t.subgoals, gmcts.Subgoal{Vote: i, Until: gmcts.Peak, Peak: max(a.Top/peakDivisor, 1)})
		for action, gain := range a.Gains {
			gains[action] += gain
		}
	}
	t.reward = cluvo.NewRewardLearner(t.sensor, len(actions))
	t.reward.Learn(t.trace)
	t.subgoals = append(t.subgoals, gmcts.Subgoal{Vote: len(t.policy.Votes), Until: gmcts.End})
	t.policy.Votes = append(t.policy.Votes, t.reward.Vote())

	advance := cluvo.Best(gains)
	longest := actions[advance].Longest
	t.policy.Habits = gmcts.Habits{
		Sweep:   actions.First(macros.Periodic),
		Advance: advance,
		Coast:   min(firstCoast, longest),
		Stride:  min(firstStride, longest),
		Legs:    1,
	}
}

func (t *training) search() (string, error) {
	search := gmcts.Search{Policy: t.policy, Subgoals: t.subgoals, Flat: t.NoTree}
	err := search.Run(t.batch, t.random, t.left())
	t.tree = search.Root
	return fmt.Sprintf("%s (%d simulations)", t.policy, t.tree.Visits), err
}

func list(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.Itoa(n)
	}
	return strings.Join(texts, ", ")
}
