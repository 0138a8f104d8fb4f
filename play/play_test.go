package play_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mashgym/mashgym/internal/toy"
	"github.com/mashgym/mashgym/play"
)

func TestOutcomesDoNotDependOnTheBatch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seeds := play.Seeds(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(0, 30).Draw(t, "episodes"))
		alone := toy.Dice().NewBatch(1)
		want, err := play.Evaluate(alone, play.Random(4), seeds)
		if err != nil {
			t.Fatal(err)
		}
		got, err := play.Evaluate(toy.Dice().NewBatch(rapid.IntRange(2, 40).Draw(t, "size")), play.Random(4), seeds)
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v, want %v", got, err, want)
		}
		steps := 0
		for _, o := range want {
			if steps += o.Length; o.Return < 3 || o.Success != (o.Return >= 15) {
				t.Fatalf("%+v is no finished game", o)
			}
		}
		if steps != alone.Steps {
			t.Fatalf("the episodes have %d steps of the batch's %d", steps, alone.Steps)
		}
	})
}

func TestFailuresAreScoredToo(t *testing.T) {
	// Odd seeds never stop, so they are the last to end.
	policy := func(seed uint64) play.Player {
		return play.Func(func([]byte, float32) int { return 3 * int(1-seed%2) })
	}
	outcomes, err := play.Evaluate(toy.Dice().NewBatch(2), policy, []uint64{1, 2, 4, 6})
	if score := play.Summarise(outcomes); err != nil || score.Episodes != 4 || score.MeanLength != 103.0/4 {
		t.Errorf("%+v, %v", score, err)
	}
}

func TestForKeepsToItsStepsAndReplacesQuitters(t *testing.T) {
	batch, done := toy.Signal().NewBatch(4), 0
	err := play.For(batch, 43, func() *play.Episode {
		age := 0
		player := play.Func(func([]byte, float32) int {
			if age++; age > 3 {
				return play.Quit
			}
			return 0
		})
		return &play.Episode{Player: player, Done: func(e play.Ending) {
			if done++; e.Length != 3 || e.Terminated || e.Truncated {
				t.Errorf("quit with %+v", e)
			}
		}}
	})
	if err != nil || batch.Steps != 40 || done != 12 {
		t.Errorf("%d steps, %d episodes, %v", batch.Steps, done, err)
	}
}

func TestLearningSeedsAreNeverEvaluated(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		if learning := play.LearningSeed(play.Rand(seed)); slices.Max(play.Seeds(seed, 50)) >= 1<<62 || learning < 1<<62 {
			t.Fatalf("the ranges overlap at %d", learning)
		}
	})
}
