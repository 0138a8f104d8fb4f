package cluvo_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mashgym/mashgym/cluvo"
	"github.com/mashgym/mashgym/internal/toy"
	"github.com/mashgym/mashgym/macros"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

// explore runs the stages that come before clustering.
func explore(t *testing.T, batch protocol.Batch, random *rand.Rand) (*cluvo.Sensor, *cluvo.Trace) {
	t.Helper()
	actions, err := macros.Categorise(batch, random, 20_000)
	if err != nil {
		t.Fatal(err)
	}
	sensor, err := cluvo.Survey(batch, actions, random, 2000)
	if err != nil {
		t.Fatal(err)
	}
	trace := cluvo.NewTrace(sensor, len(actions))
	if err := trace.Explore(batch, actions, nil, random, 16_000); err != nil {
		t.Fatal(err)
	}
	return sensor, trace
}

func TestActiveMeansAwayFromTheRestingValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rest := rapid.SliceOfN(rapid.Byte(), 1, 40).Draw(t, "rest")
		restless := rapid.IntRange(0, len(rest)-1).Draw(t, "restless")
		var sample [][]byte
		for i := range 5 {
			sample = append(sample, slices.Clone(rest))
			sample[i][restless] = byte(i)
		}
		obs := slices.Clone(rest)
		var want []int32
		for f := range obs {
			if obs[f] ^= byte(rapid.SampledFrom([]int{0, 1, 128}).Draw(t, "flip")); obs[f] != rest[f] && f != restless {
				want = append(want, int32(f))
			}
		}
		sensor := cluvo.NewSensor(sample)
		all := sensor.All()
		if got := sensor.Active(nil, obs); !slices.Equal(got, want) || all.Count(obs) != len(want) {
			t.Fatalf("active %v, counted %d, want %v", got, all.Count(obs), want)
		}
	})
}

func TestClusterFindsEachStationWhole(t *testing.T) {
	for stations := 1; stations <= 4; stations++ {
		batch := toy.Disguise(toy.Tuner(stations, []int{0}, toy.Each).NewBatch(8), uint64(stations))
		_, trace := explore(t, batch, play.Rand(1))
		groups := trace.Cluster(play.Rand(1))
		if len(groups) != stations {
			t.Fatalf("%d groups for %d stations", len(groups), stations)
		}
		for _, g := range groups {
			station := batch.Features[g.Features[0]] / toy.Strip
			stray := slices.ContainsFunc(g.Features, func(f int32) bool { return batch.Features[f]/toy.Strip != station })
			if stray || len(g.Features) != toy.Strip {
				t.Errorf("station %d of %d: %d features, strays %v", station, stations, len(g.Features), stray)
			}
		}
	}
}

func TestClusterFindsNothingAmongIndependentFeatures(t *testing.T) {
	_, trace := explore(t, toy.Dice().NewBatch(8), play.Rand(1))
	if groups := trace.Cluster(play.Rand(1)); len(groups) != 0 {
		t.Errorf("found %v", groups)
	}
}

func TestApproachTurnsToAStationThenRaisesIt(t *testing.T) {
	_, trace := explore(t, toy.Tuner(1, []int{0}, toy.Each).NewBatch(8), play.Rand(1))
	approach := trace.LearnApproach(trace.Cluster(play.Rand(1))[0])
	if best := cluvo.Best(approach.Gains); best != toy.Louder {
		t.Errorf("action %d gains most: %v", best, approach.Gains)
	}
	for offset, want := range map[int]int{-2: toy.Down, -1: toy.Down, 0: toy.Louder, 1: toy.Up, 2: toy.Up} {
		obs, scores := make([]byte, 2*toy.Strip), make([]float32, 4)
		obs[toy.Strip/2+12*offset] = 255
		if active := approach.Vote.Tally(obs, scores); active != 1 || cluvo.Best(scores) != want {
			t.Errorf("%d notches away: %d features score %v, want action %d", offset, active, scores, want)
		}
	}
	contrary := approach.Vote.Clone()
	for _, row := range contrary.Weights {
		for a := range row {
			row[a] = -row[a]
		}
	}
	if same, other := trace.Agreement(&approach.Vote, &approach.Vote), trace.Agreement(&approach.Vote, &contrary); same != 1 || other > 0.01 {
		t.Errorf("agreement is %v with itself and %v with its opposite", same, other)
	}
}

func rewardVote(t *testing.T, env toy.Env) func(active ...int) int {
	sensor, trace := explore(t, env.NewBatch(8), play.Rand(1))
	learner := cluvo.NewRewardLearner(sensor, env.Actions)
	learner.Learn(trace)
	vote := learner.Vote()
	return func(active ...int) int {
		obs, scores := make([]byte, env.Features), make([]float32, env.Actions)
		for _, f := range active {
			obs[f] = 255
		}
		vote.Tally(obs, scores)
		return cluvo.Best(scores)
	}
}

func TestRewardVoteObeysASignal(t *testing.T) {
	choose := rewardVote(t, toy.Signal())
	if got := []int{choose(0), choose(8), choose(16), choose()}; !slices.Equal(got, []int{0, 1, 2, 3}) {
		t.Errorf("lamps 0, 1, 2 and none get actions %v", got)
	}
}

func TestRewardVoteWaitsForABetterReward(t *testing.T) {
	choose := rewardVote(t, toy.Dice())
	if got := []int{choose(5, 6+0, 12+5), choose(5, 6+5, 12+5)}; !slices.Equal(got, []int{1, 3}) {
		t.Errorf("6 1 6 and 6 6 6 get actions %v, want to roll the 1 and to stop", got)
	}
}

// tank is drained by its one action, and penalised when empty. Its gauges are noisy, and half read backwards.
type tank struct {
	random *rand.Rand
	level  int
}

func (k *tank) Observe(obs []byte) {
	for f := range obs {
		obs[f] = byte(int(20*math.Sqrt(float64(k.level)))+k.random.IntN(30)) ^ byte(255*(f%2))
	}
}

func (k *tank) Step(int) (reward float32, over, won bool) {
	if k.level = max(k.level-1, 0); k.level == 0 {
		reward = -1
	}
	return reward, false, false
}

func TestClearanceCountsTheStepsBeforeAPenalty(t *testing.T) {
	env := toy.Env{Actions: 1, Features: 200, Start: func(random *rand.Rand) toy.Game { return &tank{random, 1 + random.IntN(100)} }}
	batch := env.NewBatch(8)
	sensor, err := cluvo.Survey(batch, macros.Unknown(1), play.Rand(1), 2000)
	if err != nil {
		t.Fatal(err)
	}
	clearance, err := cluvo.LearnClearance(batch, sensor, 0, play.Rand(1), 16_000)
	if err != nil {
		t.Fatal(err)
	}
	for _, level := range []int{10, 40, 90} {
		obs := make([]byte, env.Features)
		(&tank{play.Rand(2), level}).Observe(obs)
		if got := float64(clearance.Steps(obs)); math.Abs(got/float64(level)-1) > 0.1 {
			t.Errorf("estimated %.1f steps for %d", got, level)
		}
	}
}
