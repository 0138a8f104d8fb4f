// Package transfer learns action values with the help of a source policy that may be good, patchy or wrong.
//
// The learner is Q(λ) or Sarsa(λ) over the features of a Coder. At each step it follows the source with
// some probability, the transfer rate, and a Schedule sets that rate from one episode to the next.
// All the schedules but Bandit come from A. P. Machado's thesis on adaptive transfer.
package transfer

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

// Config is the learning rule and its budget.
type Config struct {
	// Sarsa learns the value of the actions really taken. Otherwise the rule is Watkins's Q(λ).
	Sarsa bool
	// Gamma is the discount, Alpha the step size and Lambda the decay of the traces.
	Gamma, Alpha, Lambda float64
	Exploration          Exploration
	// Average returns the mean of the recent values rather than the last. Where different states look alike,
	// values never settle, and the last may lead round a loop that further learning would have broken.
	Average bool
	// Episodes counts learning episodes. A schedule's evaluation episodes come on top.
	Episodes int
	// Steps, if positive, starts no episode once this many steps have been played.
	Steps int
	// Seed seeds the environments and the learner's choices.
	Seed uint64
}

// DefaultConfig is the one-step Q-learning of Machado's gridworld experiment.
func DefaultConfig() Config {
	return Config{Gamma: 0.99, Alpha: 0.1, Exploration: Exploration{Epsilon: 0.05}, Episodes: 8000}
}

// ConfigFor suits the rule to an observation. Beyond tables, episodes are long and states look alike,
// so it takes Sarsa(λ), averaged values, a further horizon and a budget in steps.
func ConfigFor(space protocol.Space) Config {
	config := DefaultConfig()
	if space.Type != protocol.Discrete {
		config.Sarsa, config.Average = true, true
		config.Lambda, config.Gamma, config.Steps = 0.9, 0.995, 300_000
	}
	return config
}

// MaxEpisodes bounds a run, whose history takes 40 bytes an episode.
const MaxEpisodes = 10_000_000

// Check names the first setting that is out of range.
func (c Config) Check() error {
	switch {
	case !(c.Alpha > 0 && c.Alpha <= 1):
		return fmt.Errorf("alpha must be above 0 and at most 1, not %v", c.Alpha)
	case c.Episodes < 1 || c.Episodes > MaxEpisodes:
		return fmt.Errorf("episodes must be from 1 to %d, not %d", MaxEpisodes, c.Episodes)
	case c.Steps < 0:
		return fmt.Errorf("steps must be 0, for no limit, or more, not %d", c.Steps)
	}
	return cmp.Or(within("gamma", c.Gamma, 1), within("lambda", c.Lambda, 1), c.Exploration.check())
}

// Learner is everything that one run of learning needs.
type Learner struct {
	Config
	Equip    Equip
	Schedule Schedule
	// Start, if set, is copied to start from: value transfer. Otherwise values start at zero.
	Start *Values
	// OnEpisode, if set, is called as each episode ends.
	OnEpisode func(Episode)
}

// Episode is the record of one episode.
type Episode struct {
	// Gain is the discounted return.
	Gain, Return float64
	// Followed counts those of the Steps that took the source's advice.
	Steps, Followed int
	Success         bool
	// Evaluation marks an episode that the schedule spent on measuring, with no learning.
	Evaluation bool
}

// Rate is the share of the episode's steps that followed the source.
func (e Episode) Rate() float64 { return float64(e.Followed) / float64(e.Steps) }

// run is a Learner at work. The environments of a batch all update the one policy.
type run struct {
	Learner
	policy  Policy
	random  *rand.Rand
	history []Episode
	spare   []*student
	recent  runningMean
	// The learning episodes begun, and the steps played.
	begun, steps int
	diverged     bool
}

// Learn plays the budget on a batch. It returns the policy and every episode, in the order they began:
// the order they ended in would put the successes first.
func (l Learner) Learn(batch protocol.Batch) (Policy, []Episode, error) {
	if err := l.Check(); err != nil {
		return Policy{}, nil, err
	}
	coder, _ := l.Equip(0)
	values, err := NewValues(coder.Size(), batch.Spec().ActionSpace.N)
	if err != nil {
		return Policy{}, nil, err
	}
	if l.Start != nil {
		if err := l.Start.check(coder.Size(), values.Actions); err != nil {
			return Policy{}, nil, err
		}
		values = l.Start.Clone()
	}
	r := run{
		Learner: l,
		policy:  Policy{Values: values, Exploration: l.Exploration, Overruled: make([]uint32, coder.Size())},
		random:  play.Rand(l.Seed),
	}
	if err := play.Run(batch, r.next); err != nil {
		return Policy{}, nil, err
	}
	if r.diverged {
		return Policy{}, nil, ErrDiverged
	}
	if r.begun == 0 {
		return Policy{}, nil, fmt.Errorf("all %d steps went on the schedule's evaluation episodes: allow more", l.Steps)
	}
	if l.Average {
		r.recent.add(values.Weights, r.steps)
		values.Weights = r.recent.weights
	}
	if r.policy.Mix = l.Schedule.Best(); r.policy.Mix.Patience == 0 {
		r.policy.Overruled = nil
	}
	return r.policy, r.history, nil
}

// next begins an episode, unless the budget is spent.
func (r *run) next() *play.Episode {
	if r.begun == r.Episodes || r.Steps > 0 && r.steps >= r.Steps || r.diverged {
		return nil
	}
	var s *student
	if last := len(r.spare) - 1; last >= 0 {
		s, r.spare = r.spare[last], r.spare[:last]
	} else {
		s = newStudent(r)
	}
	s.plan, s.index, s.record, s.discount = r.Schedule.Next(), len(r.history), Episode{}, 1
	if !s.plan.Evaluation {
		r.begun++
	}
	r.history = append(r.history, Episode{})
	policy := r.policy
	policy.Mix = s.plan.Mix
	s.episode.Seed = play.LearningSeed(r.random)
	s.player.start(policy, r.Equip, s.episode.Seed)
	s.action = noAction
	return &s.episode
}

// finish records an episode and keeps its student for another.
func (r *run) finish(s *student) {
	r.history[s.index] = s.record
	r.Schedule.Record(s.plan, s.record.Gain)
	r.spare = append(r.spare, s)
	if r.Average && r.steps >= r.recent.step+sampleSteps {
		r.recent.add(r.policy.Values.Weights, r.steps)
	}
	if r.OnEpisode != nil {
		r.OnEpisode(s.record)
	}
}
