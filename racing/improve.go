package racing

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// ErrBudget is what a Play returns, perhaps wrapped, to end Improve in good order.
var ErrBudget = errors.New("the budget is spent")

// firstHeat is the number of seeds that every mutant plays.
const firstHeat = 16

// Evolution is a (1+lambda) search among policies of type P.
type Evolution[P any] struct {
	Config
	Play Play[P]
	// Mutate returns a changed copy of a policy, and the change in words.
	Mutate func(policy P, random *rand.Rand) (mutant P, change string)
	// Lambda is the number of mutants in a generation.
	Lambda int
	// Accept is the gain in mean return that a mutant must be proved to exceed.
	Accept float64
	// Raced, if set, is told of each race, and of the policy that it left in place.
	// An error from it ends the search.
	Raced func(Trial, P) error
}

// Trial is the race of a mutant, A, against the policy that it came from, B.
type Trial struct {
	Change   string `json:"change"`
	Accepted bool   `json:"accepted"`
	Standing
}

// Outcome is the result of Improve.
type Outcome[P any] struct {
	Policy  P
	Mutants int
	Trials  []Trial
}

type entrant[P any] struct {
	policy  P
	change  string
	returns []float64
}

// Improve mutates a policy until Play returns ErrBudget. The chance that it ever accepts a
// mutant that gains no more than Accept is at most Risk. Even with an error, the outcome
// holds the last policy validated.
func (e Evolution[P]) Improve(policy P) (Outcome[P], error) {
	outcome := Outcome[P]{Policy: policy}
	switch err := e.check(); {
	case err != nil:
		return outcome, err
	case e.Lambda < 1:
		return outcome, fmt.Errorf("a generation needs at least 1 mutant, not %d", e.Lambda)
	case !isSize(e.Accept):
		return outcome, fmt.Errorf("the gain to accept must be 0 or more, not %v", e.Accept)
	}
	t, risks := newTrack(e.Config, e.Play), &ledger{risk: e.Risk}
	random := rand.New(rand.NewPCG(e.Seed, 0x6d7574616e7473))
	for {
		if err := e.generation(t, risks, random, &outcome); errors.Is(err, ErrBudget) {
			return outcome, nil
		} else if err != nil {
			return outcome, err
		}
	}
}

func (e Evolution[P]) generation(t track[P], risks *ledger, random *rand.Rand, outcome *Outcome[P]) error {
	holder := &entrant[P]{policy: outcome.Policy}
	mutants := make([]*entrant[P], e.Lambda)
	for i := range mutants {
		mutant, change := e.Mutate(holder.policy, random)
		mutants[i] = &entrant[P]{policy: mutant, change: change}
	}
	finalist, err := t.heats(holder, mutants)
	if err != nil {
		return err
	}
	outcome.Mutants += e.Lambda
	if finalist == nil {
		return nil
	}
	r := t.start(finalist.policy, holder.policy, slices.Concat(finalist.returns, holder.returns))
	accepted, err := r.validate(risks, e.Accept)
	if err != nil {
		return err
	}
	if accepted {
		outcome.Policy = finalist.policy
	}
	trial := Trial{finalist.change, accepted, r.standing}
	outcome.Trials = append(outcome.Trials, trial)
	if e.Raced == nil {
		return nil
	}
	return e.Raced(trial, outcome.Policy)
}

// heats chooses the mutant most worth a race, if any leads the holder. Each heat keeps the
// better half and plays twice the seeds. Heats prove nothing, so they spend no risk.
func (t track[P]) heats(holder *entrant[P], mutants []*entrant[P]) (*entrant[P], error) {
	for seeds := firstHeat; ; seeds *= 2 {
		field := append([]*entrant[P]{holder}, mutants...)
		policies := make([]P, len(field))
		for i, e := range field {
			policies[i] = e.policy
		}
		returns, err := t.run(seeds, policies...)
		if err != nil {
			return nil, err
		}
		for i, e := range field {
			e.returns = append(e.returns, returns[i]...)
		}
		lead := func(e *entrant[P]) float64 { return floats.Sum(e.returns) - floats.Sum(holder.returns) }
		slices.SortStableFunc(mutants, func(a, b *entrant[P]) int { return cmp.Compare(lead(b), lead(a)) })
		mutants = slices.DeleteFunc(mutants[:(len(mutants)+1)/2], func(e *entrant[P]) bool { return lead(e) <= 0 })
		switch len(mutants) {
		case 0:
			return nil, nil
		case 1:
			return mutants[0], nil
		}
	}
}

// validate races until A is proved to gain more than accept, or is unlikely to gain the
// margin beyond that.
func (r *race[P]) validate(risks *ledger, accept float64) (bool, error) {
	var risk float64
	for {
		if r.standing.Pairs == 0 || r.Method == Hoeffding {
			risk = risks.next()
		}
		if err := r.round(math.MaxInt, risk); err != nil {
			return false, err
		}
		s := r.standing
		// Giving up accepts nothing false, so only the thesis's race waits for a proof.
		hope := s.High
		if r.Method != Hoeffding {
			hope = min(hope, s.Difference()+r.standardError())
		}
		if accepted := s.above(accept); accepted || hope < accept+s.Margin {
			return accepted, nil
		}
	}
}
