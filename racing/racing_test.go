package racing

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// player is a simulated policy whose true mean return is known. It wins a prize or nothing.
// Players of one style fail on the same seeds, as a policy and its near copy do.
type player struct {
	wins, prize float64
	style       uint64
}

func (p player) mean() float64 { return p.wins * p.prize }

// arena plays until it has played the given number of episodes.
func arena(budget int) Play[player] {
	return func(players []player, seeds []uint64) ([][]float64, error) {
		if budget -= len(players) * len(seeds); budget < 0 {
			return nil, fmt.Errorf("arena: %w", ErrBudget)
		}
		returns := make([][]float64, len(players))
		for i, p := range players {
			returns[i] = make([]float64, len(seeds))
			for j, seed := range seeds {
				if luck := rand.NewPCG(seed, p.style).Uint64(); float64(luck>>11)/(1<<53) < p.wins {
					returns[i][j] = p.prize
				}
			}
		}
		return returns, nil
	}
}

// noBetter makes mutants that gain nothing, most of them as hard to tell as can be.
func noBetter(p player, random *rand.Rand) (player, string) {
	switch random.IntN(4) {
	case 0:
		return player{p.wins, p.prize, random.Uint64()}, "neutral"
	case 1:
		return player{p.wins * 0.98, p.prize, random.Uint64()}, "a little worse"
	case 2: // It earns more on nearly every seed, and pays it all back on a few.
		return player{p.wins * 0.97, p.prize / 0.97, p.style}, "neutral, but looks better"
	}
	return player{p.wins * 0.9, p.prize * 1.05, p.style}, "faster and less reliable"
}

func runs(full int) int {
	if testing.Short() {
		return full / 10
	}
	return full
}

var start = player{wins: 0.9, prize: 15}

func TestFalseAcceptanceStaysUnderTheRisk(t *testing.T) {
	n := runs(300)
	for _, config := range []Config{{Risk: 0.05, Method: Betting}, {Risk: 0.25, Method: Betting}, {Risk: 0.05, Method: Hoeffding, Margin: 2}} {
		fooled, mutants, races := 0, 0, 0
		for seed := range n {
			config.Seed = uint64(seed)
			outcome, err := Evolution[player]{Config: config, Play: arena(20_000), Mutate: noBetter, Lambda: 8}.Improve(start)
			if err != nil {
				t.Fatal(err)
			}
			mutants, races = mutants+outcome.Mutants, races+len(outcome.Trials)
			if outcome.Policy != start {
				fooled++
			}
		}
		t.Logf("%s at risk %v: %d of %d runs accepted one of %d mutants (%d races)", config.Method, config.Risk, fooled, n, mutants, races)
		if float64(fooled) > config.Risk*float64(n) || mutants < n {
			t.Errorf("%s passes the risk %v, or tried too little", config.Method, config.Risk)
		}
	}
}

// The control: the same mutants and budget do fool the usual t-test.
func TestTheSimulationFoolsATTest(t *testing.T) {
	n, fooled := runs(300), 0
	for seed := range n {
		track := newTrack(Config{Seed: uint64(seed)}, arena(20_000))
		for {
			mutant, _ := noBetter(start, track.seeds)
			returns, err := track.run(200, mutant, start)
			if err != nil {
				break
			}
			for i := range returns[0] {
				returns[0][i] -= returns[1][i]
			}
			if mean, deviation := stat.MeanStdDev(returns[0], nil); mean > 1.65*deviation/math.Sqrt(200) {
				fooled++
				break
			}
		}
	}
	t.Logf("a t-test at 5%% on 200 pairs a mutant: %d of %d runs accepted one", fooled, n)
	if fooled < n/2 {
		t.Error("the simulated mutants are too easy to refuse")
	}
}

func TestImproveKeepsRealGains(t *testing.T) {
	mutate := func(p player, random *rand.Rand) (player, string) {
		if random.IntN(10) == 0 {
			return player{min(p.wins+0.15, 1), p.prize, random.Uint64()}, "better"
		}
		return noBetter(p, random)
	}
	for seed := range uint64(10) {
		var told player
		outcome, err := Evolution[player]{
			Config: Config{Seed: seed, Risk: 0.05}, Play: arena(40_000), Mutate: mutate, Lambda: 8,
			Raced: func(_ Trial, p player) error { told = p; return nil },
		}.Improve(player{wins: 0.4, prize: 15})
		if err != nil || outcome.Policy.mean() < 14.9 || told != outcome.Policy {
			t.Errorf("seed %d reached %+v and told of %+v: %v", seed, outcome.Policy, told, err)
		}
	}
}

func TestImproveWantsTheGainAskedFor(t *testing.T) {
	for accept, want := range map[float64]float64{0: 11, 1: 10} {
		outcome, _ := Evolution[player]{
			Config: Config{Risk: 0.05}, Play: arena(10_000), Lambda: 1, Accept: accept,
			Mutate: func(player, *rand.Rand) (player, string) { return player{wins: 1, prize: 11}, "" },
		}.Improve(player{wins: 1, prize: 10})
		if outcome.Policy.prize != want {
			t.Errorf("asking for more than %v kept %+v", accept, outcome.Policy)
		}
	}
}

func TestVerdicts(t *testing.T) {
	for name, c := range map[string]struct {
		a, b     player
		maxPairs int
		want     Verdict
	}{
		"better":               {player{0.95, 15, 1}, player{0.8, 15, 2}, 1e5, ABetter},
		"faster, less sure":    {player{0.8, 15, 1}, player{0.99, 14, 1}, 1e5, BBetter},
		"the same":             {start, start, 1e6, WithinMargin},
		"never paid":           {player{}, player{}, 1e6, WithinMargin},
		"too few to tell":      {player{0.5, 15, 1}, player{0.5, 15, 2}, 100, Undecided},
		"better, below nought": {player{0.5, -15, 1}, player{0.9, -15, 2}, 1e5, ABetter},
	} {
		pairs := map[Method]int{}
		for _, method := range []Method{Betting, Hoeffding} {
			got, err := Compare(c.a, c.b, arena(math.MaxInt), Config{Risk: 0.01, Method: method}, c.maxPairs)
			if truth := c.a.mean() - c.b.mean(); err != nil || got.Verdict != c.want || got.Low > truth || got.High < truth || got.Pairs > c.maxPairs {
				t.Errorf("%s by %s: got %+v, %v", name, method, got, err)
			}
			pairs[method] = got.Pairs
		}
		t.Logf("%s: pairs %v", name, pairs)
		if pairs[Betting] > pairs[Hoeffding] {
			t.Errorf("%s: betting was dearer", name)
		}
	}
}

func TestWrongVerdictsStayUnderTheRisk(t *testing.T) {
	n := runs(400)
	for name, b := range map[string]player{
		"equal and noisy": {0.9, 15, 7}, "equal and skewed": {0.87, 13.5 / 0.87, 0}, "just past the margin": {0.879, 15, 0},
	} {
		wrong, equal := 0, math.Abs(start.mean()-b.mean()) < 1e-9
		for seed := range n {
			got, _ := Compare(start, b, arena(math.MaxInt), Config{Seed: uint64(seed), Risk: 0.2, Margin: 0.3}, 3000)
			if got.Verdict == BBetter || equal && got.Verdict == ABetter || !equal && got.Verdict == WithinMargin {
				wrong++
			}
		}
		if t.Logf("%s: %d of %d wrong", name, wrong, n); wrong > n/5 {
			t.Errorf("%s passes the risk", name)
		}
	}
}

func TestCuttingCannotMakeAWinner(t *testing.T) {
	// A gains 1 on most seeds and loses 100 on one in ten.
	play := func(_ []player, seeds []uint64) ([][]float64, error) {
		returns := [][]float64{make([]float64, len(seeds)), make([]float64, len(seeds))}
		for i, seed := range seeds {
			if returns[0][i] = 1; seed%10 == 0 {
				returns[0][i] = -100
			}
		}
		return returns, nil
	}
	if got, _ := Compare(start, start, play, Config{Risk: 0.05, Bound: 1}, 500); got.Verdict != Undecided || got.Cut == 0 {
		t.Errorf("with a tight bound: %+v", got)
	}
	if got, _ := Compare(start, start, play, Config{Risk: 0.05}, 500); got.Verdict != BBetter {
		t.Errorf("with the bound of a pilot: %+v", got)
	}
}

func TestLedgerAddsUpToTheRisk(t *testing.T) {
	risks, total := ledger{risk: 0.05}, 0.0
	for range 100_000 {
		total += risks.next()
	}
	if total > 0.05 || total < 0.04999 {
		t.Errorf("the shares add up to %v", total)
	}
}

func TestRefusals(t *testing.T) {
	for want, config := range map[string]Config{
		"risk": {Risk: math.NaN()}, "margin": {Risk: 0.1, Margin: -1}, "bound": {Risk: 0.1, Bound: math.Inf(1)},
		"method": {Risk: 0.1, Method: "guess"}, "returned NaN": {Risk: 0.1},
	} {
		if _, err := Compare(start, player{1, math.NaN(), 0}, arena(1000), config, 100); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	lost := errors.New("connection lost")
	outcome, err := Evolution[player]{
		Config: Config{Risk: 0.1}, Mutate: noBetter, Lambda: 1,
		Play: func([]player, []uint64) ([][]float64, error) { return nil, lost },
	}.Improve(start)
	if !errors.Is(err, lost) || outcome.Policy != start {
		t.Errorf("got %+v, %v", outcome, err)
	}
}
