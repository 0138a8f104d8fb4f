// Package transfer learns action values with the help of a source policy that may be good, patchy or wrong.
//
// The learner is Q(λ) or Sarsa(λ) over the features of a Coder. At each step it follows the source with
// some probability, the transfer rate, and a Schedule sets that rate from one episode to the next.
// All the schedules but Bandit come from A. P. Machado's thesis on adaptive transfer.
package transfer

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/mashgym/mashgym/protocol"
)

// Config is the learning rule and its budget.
type Config struct {
	// Sarsa learns the value of the actions really taken. Otherwise the rule is Watkins's Q(λ).
	Sarsa bool
	// Gamma is the discount, Alpha the step size and Lambda the decay of the traces.
	Gamma, Alpha, Lambda float64
	Exploration          Exploration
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

// Validate names the first setting that is out of range.
func (c Config) Validate() error {
	switch {
	case !(c.Gamma >= 0 && c.Gamma <= 1):
		return fmt.Errorf("gamma is %v; want 0 to 1", c.Gamma)
	case !(c.Alpha > 0 && c.Alpha <= 1):
		return fmt.Errorf("alpha is %v; want above 0 and at most 1", c.Alpha)
	case !(c.Lambda >= 0 && c.Lambda <= 1):
		return fmt.Errorf("lambda is %v; want 0 to 1", c.Lambda)
	case !(c.Exploration.Epsilon >= 0 && c.Exploration.Epsilon <= 1):
		return fmt.Errorf("epsilon is %v; want 0 to 1", c.Exploration.Epsilon)
	case !(c.Exploration.Temperature >= 0 && c.Exploration.Temperature <= math.MaxFloat64):
		return fmt.Errorf("temperature is %v; want a finite number, 0 or more", c.Exploration.Temperature)
	case c.Episodes < 1:
		return fmt.Errorf("episodes is %d; want 1 or more", c.Episodes)
	case c.Steps < 0:
		return fmt.Errorf("steps is %d; want 0 (no limit) or more", c.Steps)
	}
	return nil
}

// Learner is everything that one run of learning needs.
type Learner struct {
	Config
	// Equip is called once for each environment. Its source is nil when there is none.
	Equip    func() (Coder, Source)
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

// ErrDiverged reports values that grew without bound, which off-policy learning over shared features can do.
var ErrDiverged = errors.New("the values diverged: lower alpha or lambda, or use Sarsa")

// lane is one environment's share of a run. All lanes update the same values.
type lane struct {
	*Player
	playing  bool
	index    int // in the history
	plan     Plan
	episode  Episode
	discount float64
	previous []int32 // the features that the pending action was chosen on
	traces   traces
}

// run is a Learner at work.
type run struct {
	Learner
	values  *Values
	history []Episode
	// The learning episodes begun, the episodes under way, and the steps played.
	begun, playing, steps int
}

// Learn plays the budget in a batch whose autoreset is NextStep. It returns the policy and every episode,
// in the order they began: the order they ended in would put the successes first.
func (l Learner) Learn(ctx context.Context, batch protocol.Batch) (Policy, []Episode, error) {
	spec := batch.Spec()
	r := run{Learner: l}
	lanes, err := r.prepare(spec)
	if err != nil {
		return Policy{}, nil, err
	}
	seeds, actions := make([]*uint64, len(lanes)), make([]int, len(lanes))
	for i := range seeds {
		seeds[i] = new(scramble(l.Seed) + uint64(i))
	}
	result, err := batch.Reset(protocol.Reset{Seeds: seeds})
	for ; err == nil; result, err = batch.Step(actions) {
		width := len(result.Obs.Data) / len(lanes)
		for i := range lanes {
			lane, obs := &lanes[i], result.Obs.Data[i*width:(i+1)*width]
			if !lane.playing {
				actions[i] = r.begin(lane, obs)
				continue
			}
			terminated, ended := result.Terminated[i], result.Terminated[i] || result.Truncated[i]
			actions[i] = r.advance(lane, actions[i], result.Reward[i], obs, terminated, ended)
			if !ended {
				continue
			}
			r.end(lane, result.Info["success"].Data[i] != 0)
			if !(math.Abs(lane.best) < 1e100) {
				return Policy{}, nil, ErrDiverged
			}
			if err := ctx.Err(); err != nil {
				return Policy{}, nil, err
			}
		}
		if r.playing == 0 && r.spent() {
			return Policy{Values: r.values, Exploration: l.Exploration, Mix: l.Schedule.Best()}, r.history, nil
		}
	}
	return Policy{}, nil, err
}

func (r *run) prepare(spec protocol.Spec) ([]lane, error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	if spec.Autoreset != protocol.NextStep {
		return nil, fmt.Errorf("the batch's autoreset is %q; want %q", spec.Autoreset, protocol.NextStep)
	}
	coder, _ := r.Equip()
	var err error
	if r.values, err = NewValues(coder.Size(), spec.ActionSpace.N); err != nil {
		return nil, err
	}
	if r.Start != nil {
		if r.Start.Actions != r.values.Actions || len(r.Start.Weights) != len(r.values.Weights) {
			return nil, fmt.Errorf("the starting values have %d weights for %d actions; this task needs %d for %d",
				len(r.Start.Weights), r.Start.Actions, len(r.values.Weights), r.values.Actions)
		}
		copy(r.values.Weights, r.Start.Weights)
	}
	lanes := make([]lane, spec.NumEnvs)
	for i := range lanes {
		coder, source := r.Equip()
		policy := Policy{Values: r.values, Exploration: r.Exploration}
		lanes[i].Player = NewPlayer(policy, coder, source, ^scramble(r.Seed)+uint64(i))
		if r.Lambda > 0 {
			lanes[i].traces.level = make([]float32, len(r.values.Weights))
		}
	}
	return lanes, nil
}

func (r *run) spent() bool { return r.begun == r.Episodes || r.Steps > 0 && r.steps >= r.Steps }

// begin returns the first action of an episode. Once the budget is spent the lane idles until the others finish.
func (r *run) begin(l *lane, obs []byte) int {
	if r.spent() {
		return 0
	}
	l.plan = r.Schedule.Next()
	if !l.plan.Evaluation {
		r.begun++
	}
	r.playing++
	l.playing, l.index, l.discount = true, len(r.history), 1
	l.episode = Episode{Evaluation: l.plan.Evaluation}
	r.history = append(r.history, l.episode)
	l.policy.Mix = l.plan.Mix
	l.Reset()
	return l.Act(obs)
}

// advance learns from one step and returns the next action.
func (r *run) advance(l *lane, action int, reward float32, obs []byte, terminated, ended bool) int {
	r.steps++
	l.episode.Steps++
	l.episode.Return += float64(reward)
	l.episode.Gain += l.discount * float64(reward)
	l.discount *= r.Gamma
	if l.followed {
		l.episode.Followed++
	}

	l.Observe(action, reward)
	l.previous, l.features = l.features, l.previous
	next := l.Act(obs)
	if l.plan.Evaluation {
		return next
	}

	// A truncated episode could have gone on, so only a terminated one has no future.
	target := float64(reward)
	switch {
	case terminated:
	case r.Sarsa:
		target += r.Gamma * l.chosen
	default:
		target += r.Gamma * l.best
	}
	change := r.Alpha * (target - r.values.one(l.previous, action)) / float64(len(l.previous))
	if r.Lambda == 0 {
		for _, feature := range l.previous {
			r.values.Row(int(feature))[action] += change
		}
		return next
	}
	for _, feature := range l.previous {
		l.traces.mark(int(feature)*r.values.Actions + action)
	}
	decay := r.Gamma * r.Lambda
	// What follows an action that is not greedy says nothing of the greedy policy.
	if ended || !r.Sarsa && l.chosen < l.best {
		decay = 0
	}
	l.traces.credit(r.values.Weights, change, float32(decay))
	return next
}

func (r *run) end(l *lane, success bool) {
	l.playing = false
	r.playing--
	l.episode.Success = success
	r.history[l.index] = l.episode
	r.Schedule.Record(l.plan, l.episode.Gain)
	if r.OnEpisode != nil {
		r.OnEpisode(l.episode)
	}
}
