package improve

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/mashgym/mashgym/cluvo"
	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/macros"
)

// A mutation changes a policy in place and says how. It may leave the policy invalid or as it
// was, and is then drawn again. Like the learner, it knows nothing of what actions and features mean.
type mutation func(p *gmcts.Policy, random *rand.Rand) (change string)

// The three families are equally likely, however many kinds each has.
var families = [][]mutation{
	{shiftVote, shiftVote, shiftVote, swapVote, shiftIdle},
	{scaleHabit, scaleHabit, scaleHabit, scaleMacro, changeHabit, toggleBounce},
	{swapSubgoals, insertSubgoal, removeSubgoal, changeSubgoal, changeEvidence, toggleRepeat},
}

type mutator struct{ features int }

func (m mutator) mutate(p *gmcts.Policy, random *rand.Rand) (*gmcts.Policy, string) {
	for { // toggleRepeat always gives a valid new policy
		mutant := p.Clone()
		change := pick(random, pick(random, families))(mutant, random)
		if mutant.Check(m.features, len(p.Actions)) == nil && !reflect.DeepEqual(mutant, p) {
			return mutant, change
		}
	}
}

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

// scale multiplies or divides a length by up to eight, and more often by little.
func scale(random *rand.Rand, length *int) string {
	old := *length
	*length = int(math.Round(float64(old+1)*math.Pow(8, random.Float64()-random.Float64()))) - 1
	return fmt.Sprintf("from %d to %d", old, *length)
}

func usedVote(p *gmcts.Policy, random *rand.Rand) (int, *cluvo.Vote) {
	v := pick(random, p.Sequence).Vote
	return v, &p.Votes[v]
}

// nudge draws a change of score, of either sign, on the scale of the rows' own preferences.
func nudge(random *rand.Rand, rows ...[]float32) float32 {
	var spread float32
	for _, row := range rows {
		spread += (slices.Max(row) - slices.Min(row)) / float32(len(rows))
	}
	if spread == 0 {
		spread = 1
	}
	return spread * float32(math.Pow(32, -random.Float64())) * pick(random, []float32{-2, 2})
}

// shiftVote adds a rule: the features that favour one action, or all of them, think more or less of another.
func shiftVote(p *gmcts.Policy, random *rand.Rand) string {
	v, vote := usedVote(p, random)
	action, favourite, amount := random.IntN(len(p.Actions)), random.IntN(2*len(p.Actions)), nudge(random, vote.Weights...)
	all := favourite >= len(p.Actions)
	for _, row := range vote.Weights {
		if all || row[favourite] == slices.Max(row) {
			row[action] += amount
		}
	}
	if all {
		return fmt.Sprintf("vote %d: every feature gives action %d %+.2g", v, action, amount)
	}
	return fmt.Sprintf("vote %d: features that favour action %d give action %d %+.2g", v, favourite, action, amount)
}

// swapVote exchanges the scores of two actions, which are each other's inverse if they have one.
func swapVote(p *gmcts.Policy, random *rand.Rand) string {
	v, vote := usedVote(p, random)
	a, b := random.IntN(len(p.Actions)), random.IntN(len(p.Actions))
	if inverse := p.Actions[a].Inverse; inverse != macros.None {
		b = inverse
	}
	for _, row := range vote.Weights {
		row[a], row[b] = row[b], row[a]
	}
	return fmt.Sprintf("vote %d: actions %d and %d change places", v, a, b)
}

func shiftIdle(p *gmcts.Policy, random *rand.Rand) string {
	v, vote := usedVote(p, random)
	if !vote.ForReward { // with its group unseen, a player follows its habits instead
		return ""
	}
	action, amount := random.IntN(len(p.Actions)), nudge(random, vote.Idle)
	vote.Idle[action] += amount
	return fmt.Sprintf("vote %d: with no feature active, action %d gets %+.2g", v, action, amount)
}

type habit struct {
	name  string
	value *int
}

func scaleHabit(p *gmcts.Policy, random *rand.Rand) string {
	h := pick(random, []habit{{"coast", &p.Habits.Coast}, {"stride", &p.Habits.Stride}, {"legs", &p.Habits.Legs}})
	if p.Clearance != nil && h.value != &p.Habits.Coast { // it sets the length of walks instead
		shift := float32(random.NormFloat64())
		p.Clearance.Bias += shift
		return fmt.Sprintf("the root of a walk's length %+.2g", shift)
	}
	return h.name + " " + scale(random, h.value)
}

func changeHabit(p *gmcts.Policy, random *rand.Rand) string {
	h := pick(random, []habit{{"sweep", &p.Habits.Sweep}, {"advance", &p.Habits.Advance}})
	*h.value = random.IntN(len(p.Actions))
	return fmt.Sprintf("%s with action %d", h.name, *h.value)
}

func toggleBounce(p *gmcts.Policy, _ *rand.Rand) string {
	p.Habits.Bounce = !p.Habits.Bounce
	return fmt.Sprintf("bounce is %v", p.Habits.Bounce)
}

func scaleMacro(p *gmcts.Policy, random *rand.Rand) string {
	action := random.IntN(len(p.Actions))
	return fmt.Sprintf("longest macro of action %d %s", action, scale(random, &p.Actions[action].Longest))
}

func swapSubgoals(p *gmcts.Policy, random *rand.Rand) string {
	i, j := random.IntN(len(p.Sequence)), random.IntN(len(p.Sequence))
	a, b := &p.Sequence[i], &p.Sequence[j]
	a.Vote, a.Peak, b.Vote, b.Peak = b.Vote, b.Peak, a.Vote, a.Peak // each place keeps its evidence
	return fmt.Sprintf("subgoals %d and %d change places", min(i, j), max(i, j))
}

func insertSubgoal(p *gmcts.Policy, random *rand.Rand) string {
	i, vote := random.IntN(len(p.Sequence)+1), random.IntN(len(p.Votes))
	if i > 0 && p.Sequence[i-1].Until == gmcts.End { // or the new one would never start
		p.Sequence[i-1].Until = gmcts.Reward
	}
	p.Sequence = slices.Insert(p.Sequence, i, gmcts.Subgoal{Vote: vote, Until: gmcts.Reward})
	return fmt.Sprintf("new subgoal %d follows vote %d", i, vote)
}

func removeSubgoal(p *gmcts.Policy, random *rand.Rand) string {
	i := random.IntN(len(p.Sequence))
	p.Sequence = slices.Delete(p.Sequence, i, i+1)
	return fmt.Sprintf("subgoal %d is removed", i)
}

func changeSubgoal(p *gmcts.Policy, random *rand.Rand) string {
	i := random.IntN(len(p.Sequence))
	p.Sequence[i].Vote = random.IntN(len(p.Votes))
	return fmt.Sprintf("subgoal %d follows vote %d", i, p.Sequence[i].Vote)
}

func changeEvidence(p *gmcts.Policy, random *rand.Rand) string {
	i := random.IntN(len(p.Sequence))
	s := &p.Sequence[i]
	if s.Until = pick(random, []gmcts.Until{gmcts.Reward, gmcts.Peak, gmcts.End}); s.Until != gmcts.Peak {
		return fmt.Sprintf("subgoal %d lasts until %s", i, s.Until)
	}
	s.Peak = int(math.Pow(float64(len(p.Votes[s.Vote].Features)), random.Float64()))
	return fmt.Sprintf("subgoal %d lasts until a peak of %d", i, s.Peak)
}

func toggleRepeat(p *gmcts.Policy, _ *rand.Rand) string {
	p.Repeat = !p.Repeat
	return fmt.Sprintf("repeat is %v", p.Repeat)
}
