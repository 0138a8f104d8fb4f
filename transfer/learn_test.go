package transfer_test

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/transfer"
)

const left, right = 0, 1

// corridor is a batch of walks from cell 0 to the cell past the last. Every step pays step, and the last also prize.
type corridor struct {
	cells, limit int
	step, prize  float32
	at, steps    []int
	result       protocol.Result
}

func newCorridor(envs, cells, limit int, step, prize float32) *corridor {
	return &corridor{cells, limit, step, prize, make([]int, envs), make([]int, envs), protocol.Result{
		Obs:    protocol.Observation{Tensor: protocol.Tensor{DType: protocol.Int64, Shape: []int{envs}, Data: make([]byte, 8*envs)}},
		Info:   protocol.Info{"success": {DType: protocol.Bool, Shape: []int{envs}, Data: make([]byte, envs)}},
		Reward: make([]float32, envs), Terminated: make([]bool, envs), Truncated: make([]bool, envs),
	}}
}

func (c *corridor) Spec() protocol.Spec {
	return protocol.Spec{Make: protocol.Make{NumEnvs: len(c.at)}, ActionSpace: protocol.Space{Type: protocol.Discrete, N: 2}}
}

func (c *corridor) Reset(r protocol.Reset) (*protocol.Result, error) {
	for i := range c.at {
		if len(r.Mask) == 0 || r.Mask[i] {
			c.at[i], c.steps[i] = 0, 0
			clear(c.result.Obs.Row(i))
		}
	}
	return &c.result, nil
}

func (c *corridor) Step(actions []int) (*protocol.Result, error) {
	for i, action := range actions {
		c.at[i], c.steps[i] = min(max(c.at[i]+2*action-1, 0), c.cells), c.steps[i]+1
		c.result.Reward[i], c.result.Terminated[i], c.result.Truncated[i] = c.step, c.at[i] == c.cells, c.steps[i] == c.limit
		if c.result.Terminated[i] {
			c.result.Reward[i] += c.prize
		}
		binary.LittleEndian.PutUint64(c.result.Obs.Row(i), uint64(c.at[i]))
	}
	return &c.result, nil
}

// script is a source that plays its actions in turn, and the last for ever.
type script struct{ actions, took []int }

func (s *script) Act([]byte, float32) int { return s.actions[min(len(s.took), len(s.actions)-1)] }
func (s *script) Took(action int)         { s.took = append(s.took, action) }

func (c *corridor) learner(episodes int, schedule transfer.Schedule, advice ...int) transfer.Learner {
	l := transfer.Learner{Config: transfer.DefaultConfig(), Schedule: schedule}
	l.Episodes = episodes
	l.Equip = func(uint64) (transfer.Coder, transfer.Source) {
		return transfer.Table(c.cells + 1), &script{actions: advice}
	}
	return l
}

func learn(t *testing.T, l transfer.Learner, c *corridor) (transfer.Policy, []transfer.Episode) {
	t.Helper()
	policy, history, err := l.Learn(c)
	if err != nil {
		t.Fatal(err)
	}
	return policy, history
}

func near(got, want []float64) bool {
	for i := range want {
		if !(math.Abs(got[i]-want[i]) < 1e-6) {
			return false
		}
	}
	return len(got) == len(want)
}

// The source goes right, left, right, right with alpha, gamma and lambda at a half.
// Left starts at -1 in cell 1, so that step is not greedy.
func TestEachRuleMakesItsTextbookUpdates(t *testing.T) {
	for _, c := range []struct {
		name   string
		sarsa  bool
		lambda float64
		want   []float64 // left and right in cell 0, then in cell 1
	}{
		{"Q", false, 0, []float64{0, 0, -0.5, 0.5}},
		{"Sarsa", true, 0, []float64{0, -0.125, -0.5625, 0.5}},
		// The trace of the first step is cut, and the prize reaches back 1/4 and 1/16.
		{"Q(λ)", false, 0.5, []float64{0, 0.125, -0.5 + 0.03125, 0.5}},
		// The changes are -0.25, 0.4375, 0.0703125 and 0.5, and the second right in cell 0 replaces the first's trace.
		{"Sarsa(λ)", true, 0.5, []float64{0, -0.25 + 0.4375/4 + 0.0703125 + 0.5/4, -1 + 0.4375 + 0.0703125/4 + 0.5/16, 0.5}},
	} {
		env := newCorridor(1, 2, 10, 0, 1)
		l := env.learner(1, transfer.Fixed{Rate: 1}, right, left, right)
		l.Sarsa, l.Alpha, l.Gamma, l.Lambda = c.sarsa, 0.5, 0.5, c.lambda
		l.Start = &transfer.Values{Actions: 2, Weights: []float64{0, 0, -1, 0, 9, 9}}
		policy, history := learn(t, l, env)
		if got := policy.Values.Weights[:4]; !near(got, c.want) {
			t.Errorf("%s learned %v; want %v", c.name, got, c.want)
		}
		if want := (transfer.Episode{Gain: 0.125, Return: 1, Steps: 4, Followed: 4}); history[0] != want || l.Start.Weights[3] != 0 {
			t.Errorf("%s recorded %+v and left its start at %v", c.name, history[0], l.Start.Weights)
		}
	}
}

func TestATruncatedEpisodeKeepsItsFuture(t *testing.T) {
	env := newCorridor(1, 2, 1, 0, 1)
	l := env.learner(1, transfer.Fixed{Rate: 1}, right)
	l.Start = &transfer.Values{Actions: 2, Weights: []float64{0, 0, 0, 10, 0, 0}}
	if policy, _ := learn(t, l, env); !near(policy.Values.Row(0), []float64{0, 0.99}) {
		t.Errorf("learned %v; want 0.1 of 0.99 of 10", policy.Values.Row(0))
	}
}

func TestQLearningFindsTheOptimalValuesFromABatch(t *testing.T) {
	for _, lambda := range []float64{0, 0.8} {
		env := newCorridor(5, 3, 100, 0, 1)
		l := env.learner(1000, transfer.Fixed{}, left)
		l.Gamma, l.Lambda, l.Exploration.Epsilon = 0.5, lambda, 1
		policy, history := learn(t, l, env)
		if want := []float64{0.125, 0.25, 0.125, 0.5, 0.25, 1, 0, 0}; !near(policy.Values.Weights, want) || len(history) != 1000 {
			t.Errorf("lambda %v: %d episodes gave %v; want %v", lambda, len(history), policy.Values.Weights, want)
		}
	}
}

// With alpha at 1, the value of an episode's one step is whatever the last episode paid.
func TestAveragedValuesAreSteadierThanTheLast(t *testing.T) {
	env, random := newCorridor(1, 1, 10, 0, 1), rand.New(rand.NewPCG(1, 1))
	l := env.learner(100_000, transfer.Fixed{Rate: 1}, right)
	l.Alpha, l.Average = 1, true
	l.OnEpisode = func(transfer.Episode) { env.prize = float32(2 * random.IntN(2)) }
	if policy, _ := learn(t, l, env); math.Abs(policy.Values.Row(0)[right]-1) > 0.4 {
		t.Errorf("prizes of 0 and 2 gave %v", policy.Values.Row(0))
	}
}

func TestEvaluationEpisodesComeOnTopAndTeachNothing(t *testing.T) {
	env := newCorridor(1, 2, 10, 0, 1)
	policy, history := learn(t, env.learner(1, &transfer.Offline{}, right), env)
	if len(history) != 301 || !history[299].Evaluation || history[300].Evaluation || policy.Values.Row(1)[right] > 0.1 {
		t.Errorf("%d episodes gave %v", len(history), policy.Values.Weights)
	}
}

func meanOf(history []transfer.Episode, measure func(transfer.Episode) float64) (mean float64) {
	for _, e := range history {
		mean += measure(e) / float64(len(history))
	}
	return mean
}

func TestTheBanditTakesGoodAdviceAndDropsBadWhateverTheSign(t *testing.T) {
	steps := func(e transfer.Episode) float64 { return float64(e.Steps) }
	for _, pay := range [][2]float32{{0, 1}, {-1, 0}, {-1000, 500}} {
		env := newCorridor(4, 40, 200, pay[0], pay[1])
		_, alone := learn(t, env.learner(60, transfer.Fixed{}, left), env)
		_, helped := learn(t, env.learner(60, transfer.NewBandit(1), right), env)
		if got, without := meanOf(helped, steps), meanOf(alone, steps); got > without/2 {
			t.Errorf("pay %v: episodes took %.0f steps with good advice and %.0f with none", pay, got, without)
		}
		env = newCorridor(4, 12, 100, pay[0], pay[1])
		_, misled := learn(t, env.learner(600, transfer.NewBandit(1), left), env)
		if rate, length := meanOf(misled[400:], transfer.Episode.Rate), meanOf(misled[400:], steps); rate > 0.05 || length > 16 {
			t.Errorf("pay %v: bad advice is still followed at %.2f, and episodes take %.0f steps", pay, rate, length)
		}
	}
}

func TestOnlyAdviceThatOverrulesTheValuesWearsOut(t *testing.T) {
	env := newCorridor(1, 1, 100, 0, 1)
	for advice, want := range map[int][2]float64{right: {0.85, 0.95}, left: {0.05, 0.25}} {
		_, history := learn(t, env.learner(1000, transfer.Fixed{Rate: 1, Patience: 10}, advice), env)
		if rate := meanOf(history, transfer.Episode.Rate); rate < want[0] || rate > want[1] {
			t.Errorf("advice %d was followed at %.2f; want within %v", advice, rate, want)
		}
	}
}

func TestOneSeedGivesOneRun(t *testing.T) {
	run := func(seed uint64) []transfer.Episode {
		env := newCorridor(3, 5, 50, 0, 1)
		l := env.learner(30, transfer.NewBandit(seed), left, right)
		l.Seed = seed
		_, history := learn(t, l, env)
		return history
	}
	if first := run(1); !reflect.DeepEqual(first, run(1)) || reflect.DeepEqual(first, run(2)) {
		t.Error("runs do not follow their seeds")
	}
}

func TestTheStepLimitLetsTheLastEpisodeFinish(t *testing.T) {
	env := newCorridor(1, 2, 10, 0, 1)
	l := env.learner(100, transfer.Fixed{Rate: 1}, left)
	l.Steps = 25
	if _, history := learn(t, l, env); len(history) != 3 || history[2].Steps != 10 {
		t.Errorf("got %+v; want three whole episodes", history)
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	env := newCorridor(1, 2, 10, 0, 1)
	for want, spoil := range map[string]func(*transfer.Learner){
		"alpha":               func(l *transfer.Learner) { l.Alpha = 0 },
		"gamma":               func(l *transfer.Learner) { l.Gamma = math.NaN() },
		"lambda":              func(l *transfer.Learner) { l.Lambda = 2 },
		"epsilon":             func(l *transfer.Learner) { l.Exploration.Epsilon = -1 },
		"temperature":         func(l *transfer.Learner) { l.Exploration.Temperature = math.Inf(1) },
		"episodes must":       func(l *transfer.Learner) { l.Episodes = 0 },
		"evaluation episodes": func(l *transfer.Learner) { l.Schedule, l.Steps = &transfer.Offline{}, 5 },
		"for 4 actions":       func(l *transfer.Learner) { l.Start, _ = transfer.NewValues(3, 4) },
		"for 5 features":      func(l *transfer.Learner) { l.Start, _ = transfer.NewValues(5, 2) },
	} {
		l := env.learner(1, transfer.Fixed{}, left)
		spoil(&l)
		if _, _, err := l.Learn(env); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestValuesThatBlowUpAreAnError(t *testing.T) {
	env := newCorridor(2, 5, 50, float32(math.NaN()), 0)
	if _, _, err := env.learner(10, transfer.Fixed{}, left).Learn(env); !errors.Is(err, transfer.ErrDiverged) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkLearningStep(b *testing.B) {
	env := newCorridor(1, 1000, 200, 0, 1)
	l := env.learner(transfer.MaxEpisodes, transfer.Fixed{})
	l.Equip = func(uint64) (transfer.Coder, transfer.Source) { return transfer.Table(1001), nil }
	l.Steps = b.N
	b.ReportAllocs()
	if _, _, err := l.Learn(env); err != nil {
		b.Fatal(err)
	}
}
