package transfer_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mashgym/mashgym/transfer"
)

// drive answers a schedule's plans with the gain of their mix.
func drive(s transfer.Schedule, episodes int, gain func(transfer.Mix) float64) (plans []transfer.Plan) {
	for range episodes {
		plan := s.Next()
		s.Record(plan, gain(plan.Mix))
		plans = append(plans, plan)
	}
	return plans
}

func TestOfflineTakesTheLowestRateThatIsNearlyBest(t *testing.T) {
	// Each peaks at 0.7, and is first within a tenth of that at 0.5.
	for _, peak := range []float64{1, -1} {
		plans := drive(&transfer.Offline{}, 351, func(m transfer.Mix) float64 { return peak - 0.4*math.Abs(m.Rate-0.7) })
		for i, plan := range plans {
			if learning := i >= 300 && i < 350; plan.Evaluation == learning || learning && plan.Rate != 0.5 {
				t.Fatalf("peak %v: plan %d is %+v", peak, i, plan)
			}
		}
	}
}

func TestOnlineClimbsByAShrinkingStepAndPrefersLess(t *testing.T) {
	plans := drive(transfer.NewOnline(), 42, func(m transfer.Mix) float64 { return min(m.Rate, 0.6) })
	got := []float64{plans[0].Rate, plans[19].Rate, plans[20].Rate, plans[39].Rate, plans[40].Rate}
	if want := []float64{0.3, 0.7, 0.7 - 0.2/1.5, 0.7 + 0.2/1.5, 0.7 - 0.2/1.5 - 0.2/2.25}; !near(got, want) {
		t.Errorf("got rates %v; want %v", got, want)
	}
	late := drive(transfer.NewOnline(), 202, func(m transfer.Mix) float64 { return math.Exp(50 * min(m.Rate, 0.5)) })[200:]
	if gap := late[1].Rate - late[0].Rate; math.Abs(gap-0.02) > 1e-9 {
		t.Errorf("the rates end %v apart; want twice 0.01", gap)
	}
}

func TestTheBanditIgnoresTheSignAndScaleOfGains(t *testing.T) {
	run := func(scale, shift float64) []transfer.Plan {
		noise := rand.New(rand.NewPCG(1, 2))
		return drive(transfer.NewBandit(1), 500, func(m transfer.Mix) float64 { return scale*(m.Rate+noise.NormFloat64()) + shift })
	}
	if plain := run(1, 0); !slices.Equal(plain, run(1e-6, 0)) || !slices.Equal(plain, run(30, -1000)) {
		t.Error("the plans changed")
	}
}

func TestTheBanditFollowsAChangeInWhatIsBest(t *testing.T) {
	for seed := range uint64(20) {
		bandit, noise := transfer.NewBandit(seed), rand.New(rand.NewPCG(seed, 0))
		for _, phase := range []struct {
			episodes int
			best     float64
		}{{200, 1}, {2000, 0}} {
			drive(bandit, phase.episodes, func(m transfer.Mix) float64 { return -math.Abs(m.Rate-phase.best) + noise.NormFloat64()/4 })
			if got := bandit.Best().Rate; got != phase.best {
				t.Errorf("seed %d settled on %v; want %v", seed, got, phase.best)
			}
		}
	}
}

func TestPlansStayValidWhenGainsComeBackInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random, width := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), rapid.IntRange(1, 500).Draw(t, "batch")
		slope := rapid.Float64Range(-100, 100).Draw(t, "slope")
		for _, s := range []transfer.Schedule{&transfer.Offline{}, transfer.NewOnline(), transfer.NewBandit(1)} {
			var out []transfer.Plan
			for range 1500 {
				plan := s.Next()
				if err := plan.Check(); err != nil || s.Best().Check() != nil {
					t.Fatalf("%T planned %+v with a best of %+v", s, plan, s.Best())
				}
				if out = append(out, plan); len(out) == width {
					i := random.IntN(width)
					s.Record(out[i], slope*out[i].Rate)
					out = slices.Delete(out, i, i+1)
				}
			}
		}
	})
}
