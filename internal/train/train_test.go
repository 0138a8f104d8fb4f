package train_test

import (
	"errors"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/internal/toy"
	"github.com/mashgym/mashgym/internal/train"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

var defaults = train.Settings{Steps: 1_000_000}

func newBatch(t testing.TB, env string, options map[string]any) *server.Batch {
	t.Helper()
	batch, err := server.NewBatch(catalog.All(envs.Config{}), protocol.Make{Env: env, NumEnvs: train.NumEnvs, Options: options})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(batch.Close)
	return batch
}

func learn(t testing.TB, batch protocol.Batch, settings train.Settings, seed uint64) *train.Result {
	t.Helper()
	result, err := train.Run(batch, train.Config{Settings: settings, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func score(t testing.TB, batch protocol.Batch, policy play.Policy, seeds []uint64) play.Score {
	t.Helper()
	outcomes, err := play.Evaluate(batch, policy, seeds)
	if err != nil {
		t.Fatal(err)
	}
	return play.Summarise(outcomes)
}

func TestOneSetOfDefaultsLearnsEveryToy(t *testing.T) {
	for name, test := range map[string]struct {
		env     toy.Env
		success float64
	}{
		"order":           {toy.Tuner(3, []int{1, 2, 0}, toy.Each), 1},
		"paid at the end": {toy.Tuner(2, []int{1, 0}, func(heard int) float32 { return float32(10 * (heard / 2)) }), 1},
		"many targets":    {toy.Tuner(2, slices.Repeat([]int{0}, 12), toy.Each), 1},
		"signal":          {toy.Signal(), 1},
		"dice":            {toy.Dice(), 0.4}, // stopping at once wins 9%
	} {
		t.Run(name, func(t *testing.T) {
			plain := test.env.NewBatch(train.NumEnvs)
			batch := toy.Disguise(plain, 1)
			result := learn(t, batch, defaults, 1)
			if result.EnvSteps != plain.Steps {
				t.Errorf("counted %d steps of %d", result.EnvSteps, plain.Steps)
			}
			if got := score(t, batch, result.Policy.NewPlayer, play.Seeds(1, 100)); got.SuccessRate < test.success || result.Failure != nil {
				t.Errorf("%+v, %v, after %+v", got, result.Failure, result.Stages)
			}
		})
	}
}

func TestBlueThenRedInDisguise(t *testing.T) {
	batch := toy.Disguise(newBatch(t, "BlueThenRed-v0", map[string]any{"features": 2000}), 1)
	result := learn(t, batch, defaults, 1)
	if got := score(t, batch, result.Policy.NewPlayer, play.Seeds(1, 200)); got.SuccessRate < 0.99 || got.MeanReturn < 14.5 || result.EnvSteps > 100_000 {
		t.Errorf("%+v after %+v", got, result.Stages)
	}
}

func TestTwoRoomsIsSolvedWhereverThePolicyWasLearned(t *testing.T) {
	rooms := func(name string) protocol.Batch {
		return newBatch(t, "BlueThenRed-v0", map[string]any{"map": name, "features": 3000})
	}
	for _, name := range []string{"TwoRooms", "SingleRoom"} {
		result := learn(t, rooms(name), train.Settings{Steps: 200_000}, 1)
		if got := score(t, rooms("TwoRooms"), result.Policy.NewPlayer, play.Seeds(1, 100)); got.SuccessRate < 0.85 || result.Policy.Clearance == nil {
			t.Errorf("learned in %s: %+v after %+v", name, got, result.Stages)
		}
	}
}

// On this seed the search ends with "until peak", which succeeds in under nine episodes of ten.
func TestPracticeMendsASubgoalThatEndsAtAFalsePeak(t *testing.T) {
	batch := newBatch(t, "BlueThenRed-v0", map[string]any{"map": "HugeRoom"})
	result := learn(t, batch, defaults, 3)
	if got := score(t, batch, result.Policy.NewPlayer, play.Seeds(1, 100)); got.SuccessRate < 0.98 {
		t.Errorf("%+v after %+v", got, result.Stages)
	}
}

func TestLettersBeatsSubmittingAtOnceAndRandomPlay(t *testing.T) {
	batch, seeds := newBatch(t, "Letters-v0", nil), play.Seeds(1, 3000)
	learned := score(t, batch, learn(t, batch, defaults, 1).Policy.NewPlayer, seeds)
	submit := func(uint64) play.Player { return play.Func(func([]byte, float32) int { return 7 }) }
	for name, baseline := range map[string]play.Policy{"submitting": submit, "random": play.Random(8)} {
		if other := score(t, batch, baseline, seeds); learned.MeanReturn < other.MeanReturn+0.1 {
			t.Errorf("learned %.2f, %s %.2f", learned.MeanReturn, name, other.MeanReturn)
		}
	}
}

// unreported hides success, which is for reports alone.
type unreported struct{ protocol.Batch }

func (u unreported) Step(actions []int) (*protocol.Result, error) {
	result, err := u.Batch.Step(actions)
	clear(result.Info["success"].Data)
	return result, err
}

func TestPolicyDependsOnTheSeedAlone(t *testing.T) {
	options, settings := map[string]any{"features": 1000}, train.Settings{Steps: 30_000}
	want := learn(t, newBatch(t, "BlueThenRed-v0", options), settings, 1).Policy
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	batch := unreported{newBatch(t, "BlueThenRed-v0", options)}
	if !reflect.DeepEqual(learn(t, batch, settings, 1).Policy, want) {
		t.Error("the policy depends on the cores or on info.success")
	}
	if reflect.DeepEqual(learn(t, batch, settings, 2).Policy, want) {
		t.Error("two seeds gave one policy")
	}
}

func TestEveryBudgetAndAblationGivesAPlayablePolicy(t *testing.T) {
	for _, env := range []toy.Env{toy.Tuner(2, []int{1, 0}, toy.Each), toy.Dice()} {
		for _, settings := range []train.Settings{
			{Steps: train.MinSteps}, {Steps: 12_345},
			{Steps: 20_000, NoMacros: true}, {Steps: 20_000, NoCategories: true},
			{Steps: 20_000, NoClustering: true}, {Steps: 20_000, NoTree: true},
		} {
			batch := env.NewBatch(train.NumEnvs)
			policy := learn(t, batch, settings, 1).Policy
			if err := policy.Check(env.Features, env.Actions); err != nil || batch.Steps > settings.Steps {
				t.Errorf("%+v: %d steps, %v", settings, batch.Steps, err)
			}
			if settings.NoMacros && policy.Actions[0].Longest != 1 || settings.NoCategories && policy.Habits.Sweep != -1 ||
				settings.NoClustering && len(policy.Votes) != 2 || settings.NoTree && len(policy.Sequence) != 1 {
				t.Errorf("%+v had no effect", settings)
			}
		}
	}
}

func TestFailureNamesTheStage(t *testing.T) {
	unpaid := toy.Tuner(1, []int{0}, func(int) float32 { return 0 })
	result := learn(t, unpaid.NewBatch(train.NumEnvs), defaults, 1)
	if result.Failure == nil || !strings.Contains(result.Failure.Error(), "the votes stage failed") {
		t.Errorf("got %v", result.Failure)
	}
}

// dying fails after some steps, as a lost connection does.
type dying struct {
	*toy.Batch
	after int
}

var errGone = errors.New("gone")

func (d dying) Step(actions []int) (*protocol.Result, error) {
	if d.Steps >= d.after {
		return nil, errGone
	}
	return d.Batch.Step(actions)
}

func TestALostServerEndsAnyStage(t *testing.T) {
	env := toy.Tuner(2, []int{1, 0}, toy.Each)
	for _, stage := range learn(t, env.NewBatch(train.NumEnvs), defaults, 1).Stages {
		_, err := train.Run(dying{env.NewBatch(train.NumEnvs), stage.Steps - train.NumEnvs}, train.Config{Settings: defaults, Seed: 1})
		if !errors.Is(err, errGone) || !strings.HasPrefix(err.Error(), stage.Name) {
			t.Errorf("in the %s stage: %v", stage.Name, err)
		}
	}
}
