package macros_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mashgym/mashgym/internal/toy"
	"github.com/mashgym/mashgym/macros"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

func categorise(t *testing.T, batch protocol.Batch, steps int) macros.Actions {
	t.Helper()
	actions, err := macros.Categorise(batch, play.Rand(1), steps)
	if err != nil {
		t.Fatal(err)
	}
	return actions
}

func TestCategoriseFindsTheSameWhateverTheNumbering(t *testing.T) {
	kinds := []macros.Kind{toy.Louder: macros.Stationary, toy.Softer: macros.Stationary, toy.Up: macros.Periodic, toy.Down: macros.Periodic}
	inverses := []int{toy.Louder: toy.Softer, toy.Softer: toy.Louder, toy.Up: toy.Down, toy.Down: toy.Up}
	for seed := range uint64(5) {
		batch := toy.Disguise(toy.Tuner(1, []int{0}, toy.Each).NewBatch(8), seed)
		for a, got := range categorise(t, batch, 20_000) {
			real := batch.Actions[a]
			if got.Kind != kinds[real] || got.Inverse == macros.None || batch.Actions[got.Inverse] != inverses[real] {
				t.Errorf("seed %d: action %d is %+v", seed, real, got)
			}
			if got.Kind == macros.Periodic && got.Longest != toy.Notches {
				t.Errorf("seed %d: period %d, want %d", seed, got.Longest, toy.Notches)
			}
		}
	}
}

// blanked hides a tuner's static, so that nothing shows while no station is near.
type blanked struct{ toy.Game }

func (b blanked) Observe(obs []byte) {
	b.Game.Observe(obs)
	clear(obs[len(obs)-toy.Strip:])
}

func TestBlankStretchesAreNoStandstill(t *testing.T) {
	env := toy.Tuner(1, []int{0}, toy.Each)
	start := env.Start
	env.Start = func(random *rand.Rand) toy.Game { return blanked{start(random)} }
	actions := categorise(t, env.NewBatch(8), 20_000)
	if want := (macros.Action{Kind: macros.Periodic, Inverse: toy.Down, Longest: toy.Notches}); actions[toy.Up] != want {
		t.Errorf("up is %+v, want %+v", actions[toy.Up], want)
	}
	if actions.Stalls(toy.Louder) || actions[toy.Louder].Longest < 10 {
		t.Errorf("louder is %+v, though only its effect is hidden", actions[toy.Louder])
	}
}

func TestCategoriseMayFindNextToNothing(t *testing.T) {
	if got := categorise(t, toy.Dice().NewBatch(8), 20_000); got[3].Kind != macros.Final ||
		slices.ContainsFunc(got, func(a macros.Action) bool { return a.Inverse != macros.None }) {
		t.Errorf("dice: %+v", got)
	}
	batch := toy.Dice().NewBatch(8)
	if got := categorise(t, batch, 20); !slices.Equal(got, macros.Unknown(4)) || batch.Steps > 20 {
		t.Errorf("in %d of 20 steps: %+v", batch.Steps, got)
	}
}

var avatar = macros.Actions{
	{Kind: macros.Stationary, Inverse: 1, Longest: 40},
	{Kind: macros.Stationary, Inverse: 0, Longest: 40},
	{Kind: macros.Periodic, Inverse: 3, Longest: 60},
	{Kind: macros.Periodic, Inverse: 2, Longest: 60},
	{Kind: macros.Final, Inverse: macros.None, Longest: 1},
}

func TestString(t *testing.T) {
	if got, want := avatar.String(), "0 and 1 are inverse, stationary; 2 and 3 are inverse, period 60; 4: ends the episode"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDrawnMacrosMakeSense(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		last := rapid.IntRange(macros.None, len(avatar)-1).Draw(t, "last")
		m := avatar.Draw(play.Rand(rapid.Uint64().Draw(t, "seed")), last)
		if m.Action == last || avatar.Undoes(m.Action, last) || m.Length < 1 || m.Length > avatar[m.Action].Longest {
			t.Fatalf("%+v after %d", m, last)
		}
	})
	if m := macros.Unknown(1).Draw(play.Rand(1), 0); m.Action != 0 {
		t.Errorf("the only action is 0, not %d", m.Action)
	}
}

func TestExplorerDoesNotPushOn(t *testing.T) {
	explorer, last := macros.NewExplorer(avatar, play.Rand(1)), macros.None
	for range 1000 {
		action := explorer.Next([]byte{7}, 0)
		if action == last && avatar.Stalls(action) {
			t.Fatalf("repeated %d though nothing changed", action)
		}
		last = action
	}
}

func TestExplorerHoldsAMacroUntilItsSightingFades(t *testing.T) {
	for seed := range uint64(20) {
		explorer := macros.NewExplorer(avatar[:4], play.Rand(seed))
		var taken []int
		for step, interest := range []int{10, 20, 0, 0, 40, 80, 30, 30, 30} {
			taken = append(taken, explorer.Next([]byte{byte(step)}, interest))
		}
		if len(slices.Compact(slices.Clone(taken[:8]))) != 1 || taken[8] == taken[7] {
			t.Fatalf("seed %d took %v", seed, taken)
		}
	}
}
