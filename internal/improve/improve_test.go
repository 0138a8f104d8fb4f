package improve

import (
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/internal/train"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/racing"
	"github.com/mashgym/mashgym/server"
)

const features = 2000

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func blueThenRed(numEnvs, maxSteps int) *server.Batch {
	return must(server.NewBatch(envs.Worlds(envs.Config{}), protocol.Make{
		Env: "BlueThenRed-v0", NumEnvs: numEnvs, Options: map[string]any{"features": features, "max_steps": maxSteps},
	}))
}

var trained = sync.OnceValue(func() *gmcts.Policy {
	batch := blueThenRed(train.NumEnvs, 1000)
	defer batch.Close()
	return must(train.Run(batch, train.Config{Settings: train.Settings{Steps: 100_000}, Seed: 1})).Policy
})

func TestMutantsAreValidCopies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parent, random := trained(), play.Rand(rapid.Uint64().Draw(t, "seed"))
		for range 5 {
			before := parent.Clone()
			mutant, change := mutator{features}.mutate(parent, random)
			if err := mutant.Check(features, 4); err != nil || reflect.DeepEqual(mutant, parent) || !reflect.DeepEqual(parent, before) {
				t.Fatalf("%s: invalid, no change, or a change to its parent: %v", change, err)
			}
			parent = mutant
		}
	})
}

func TestRepairsAReversedSequence(t *testing.T) {
	weak, batch := trained().Clone(), blueThenRed(NumEnvs, 200)
	defer batch.Close()
	slices.Reverse(weak.Sequence)
	budget, tolerance := 640_000, 1.0
	if testing.Short() { // too few steps for a repair, so it must only do no harm
		budget, tolerance = 16_000, math.Inf(1)
	}
	result := must(Run(batch, weak, Config{Config: racing.Config{Seed: 1, Risk: 0.05}, Lambda: 8, Steps: budget}))
	score := func(p *gmcts.Policy) float64 {
		return play.Summarise(must(play.Evaluate(batch, p.NewPlayer, play.Seeds(1, 50)))).MeanReturn
	}
	before, after, best := score(weak), score(result.Policy), score(trained())
	if before > best-5 || after < max(before, best-tolerance) || result.EnvSteps != budget {
		t.Errorf("return went from %v to %v, against %v unweakened, in %d steps: %+v", before, after, best, result.EnvSteps, result.Trials)
	}
}

func TestReturnsArePaired(t *testing.T) {
	batch, seeds := blueThenRed(NumEnvs, 200), play.Seeds(1, 11)
	defer batch.Close()
	policies := []play.Policy{play.Random(4), trained().NewPlayer}
	for p, returns := range must(Returns(batch, policies, seeds)) {
		for s, outcome := range must(play.Evaluate(batch, policies[p], seeds)) {
			if returns[s] != outcome.Return {
				t.Errorf("policy %d on seed %d returned %v, and %v alone", p, s, returns[s], outcome.Return)
			}
		}
	}
}
