package train_test

import (
	"flag"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/mashgym/mashgym/internal/toy"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

var (
	firstSeed = flag.Uint64("first-seed", 1, "first seed of BenchmarkTargets")
	episodes  = flag.Int("episodes", 1000, "episodes that BenchmarkTargets scores each policy on")
)

// BenchmarkTargets measures the tables of docs/agent.md. Each iteration trains with the next seed,
// so -benchtime 20x is seeds 1 to 20. Only training is timed.
func BenchmarkTargets(b *testing.B) {
	level, err := os.ReadFile("../../examples/levels/three-colours.yaml")
	if err != nil {
		b.Fatal(err)
	}
	type options = map[string]any
	for _, target := range []struct {
		name, env string
		options   options
	}{
		{"Default", "BlueThenRed-v0", nil},
		{"Disguised", "BlueThenRed-v0", nil},
		{"Features2k", "BlueThenRed-v0", options{"features": 2000}},
		{"Features100k", "BlueThenRed-v0", options{"features": 100_000}},
		{"ReachSingle", "ReachFlag-v0", nil},
		{"ReachMedium", "ReachFlag-v0", options{"map": "MediumRoom"}},
		{"TwoRooms", "BlueThenRed-v0", options{"map": "TwoRooms"}},
		{"LCorridor", "BlueThenRed-v0", options{"map": "LCorridor"}},
		{"AllYouCanEat", "AllYouCanEat-v0", nil},
		{"FollowLight", "FollowLight-v0", options{"heuristics": "red,green,identity"}},
		{"ThreeColours", "BlueThenRed-v0", options{"level": level, "heuristics": "red,green,blue,identity"}},
		{"Letters", "Letters-v0", nil},
	} {
		b.Run(target.name, func(b *testing.B) {
			plain := newBatch(b, target.env, target.options)
			var success, returns, steps spread
			for seed := *firstSeed; b.Loop(); seed++ {
				var batch protocol.Batch = plain
				if target.name == "Disguised" {
					batch = toy.Disguise(plain, seed)
				}
				result := learn(b, batch, defaults, seed)
				b.StopTimer()
				s := score(b, batch, result.Policy.NewPlayer, play.Seeds(seed, *episodes))
				success, returns = append(success, 100*s.SuccessRate), append(returns, s.MeanReturn)
				steps = append(steps, float64(result.EnvSteps))
				b.StartTimer()
			}
			success.report(b, "success%")
			returns.report(b, "return")
			steps.report(b, "steps")
		})
	}
}

type spread []float64

func (s spread) report(b *testing.B, unit string) {
	b.ReportMetric(slices.Min(s), unit+"-min")
	b.ReportMetric(stat.Mean(s, nil), unit+"-mean")
	b.ReportMetric(slices.Max(s), unit+"-max")
}
