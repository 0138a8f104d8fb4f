package reproduce

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/mashgym/mashgym/envs/gridworld"
	"github.com/mashgym/mashgym/internal/chart"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/transfer"
)

// Gridworld is the outcome of the gridworld study.
type Gridworld struct {
	Runs     int `json:"runs"`
	Episodes int `json:"episodes"`
	// Reuse is the pi-reuse that did best over the thesis's settings in the tuning runs.
	Reuse    transfer.Fixed `json:"pi_reuse"`
	Settings []*Setting     `json:"settings"`
	// Mean has each method's areas over the thesis's settings.
	Mean map[transfer.Method]*Result `json:"mean"`
}

// Result is a method's area under the curve of gain, divided by the number of episodes.
type Result struct {
	// Area is over the learning episodes, as in the thesis.
	Area chart.Estimate `json:"area"`
	// Counted is over as many episodes from the start, whether of learning or of evaluation.
	Counted chart.Estimate `json:"counted"`

	runs []trial
}

// trial is what is kept of one run.
type trial struct {
	area, counted  float64
	x, gain, rates []float64
}

func newTrial(history []transfer.Episode) trial {
	learned := learning(history)
	stretches, middles := bins(learned, 1)
	return trial{
		area: gain.mean(learned), counted: gain.mean(history[:len(learned)]),
		x: middles, gain: collect(stretches, gain.mean), rates: collect(stretches, rate.mean),
	}
}

func (r *Result) summarise() {
	r.Area = chart.Mean(collect(r.runs, func(t trial) float64 { return t.area }))
	r.Counted = chart.Mean(collect(r.runs, func(t trial) float64 { return t.counted }))
}

// Gridworld tunes pi-reuse, then runs every method in every setting on other seeds, the same for all methods.
func (b Bench) Gridworld(ctx context.Context, episodes int) (*Gridworld, error) {
	config := transfer.DefaultConfig()
	config.Episodes = episodes
	if err := cmp.Or(b.check(), config.Check()); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(b.Seed, 0))
	study := &Gridworld{Runs: b.Runs, Episodes: episodes}
	var err error
	if study.Settings, err = settings(config.Gamma, random); err != nil {
		return nil, err
	}
	if study.Reuse, err = b.tuneReuse(ctx, study.part(Thesis), config, random); err != nil {
		return nil, err
	}

	var jobs []func() error
	for _, s := range study.Settings {
		s.Results = map[transfer.Method]*Result{}
		config.Seed = random.Uint64()
		for _, method := range methods[s.Part] {
			s.Results[method] = &Result{runs: make([]trial, b.Runs)}
			jobs = append(jobs, b.repeat(s, method, study.Reuse, config, s.Results[method].runs)...)
		}
	}
	if err := b.parallel(ctx, "learning", jobs); err != nil {
		return nil, err
	}
	for _, s := range study.Settings {
		for _, result := range s.Results {
			result.summarise()
		}
	}
	study.Mean = average(study.part(Thesis))
	return study, nil
}

// tuneReuse tries a grid of starts and decays, each for a tenth as many runs as the study has.
// It returns the best on average, and notes in each setting the best there.
func (b Bench) tuneReuse(ctx context.Context, settings []*Setting, config transfer.Config, random *rand.Rand) (transfer.Fixed, error) {
	var candidates []transfer.Fixed
	for _, start := range []float64{0.05, 0.1, 0.25, 0.5, 0.75, 1} {
		for _, decay := range []float64{0.8, 0.9, 0.95, 0.99, 1} {
			candidates = append(candidates, transfer.PiReuse(start, decay))
		}
	}
	var jobs []func() error
	results := make([][]*Result, len(settings))
	for i, s := range settings {
		config.Seed = random.Uint64()
		for _, reuse := range candidates {
			result := &Result{runs: make([]trial, max(b.Runs/10, 1))}
			results[i] = append(results[i], result)
			jobs = append(jobs, b.repeat(s, transfer.PolicyReuse, reuse, config, result.runs)...)
		}
	}
	if err := b.parallel(ctx, "tuning pi-reuse", jobs); err != nil {
		return transfer.Fixed{}, err
	}
	totals := make([]float64, len(candidates))
	for i, s := range settings {
		areas := collect(results[i], func(r *Result) float64 { r.summarise(); return r.Area.Mean })
		s.reuse = candidates[floats.MaxIdx(areas)]
		floats.Add(totals, areas)
	}
	return candidates[floats.MaxIdx(totals)], nil
}

// repeat returns the jobs that fill runs, on seeds counted from the config's.
func (b Bench) repeat(s *Setting, method transfer.Method, reuse transfer.Fixed, config transfer.Config, runs []trial) (jobs []func() error) {
	if method == reuseBySetting {
		method, reuse = transfer.PolicyReuse, s.reuse
	}
	equip := greedy(s.values).equip()
	for i := range runs {
		learner := transfer.Learner{Config: config, Equip: equip}
		learner.Seed += uint64(i)
		jobs = append(jobs, func() error {
			if err := learner.Use(method, s.values, reuse); err != nil {
				return err
			}
			return b.with(gridworld.ID, map[string]any{"map": s.Map}, func(batch protocol.Batch) error {
				_, history, err := learner.Learn(batch)
				if err == nil {
					runs[i] = newTrial(history)
				}
				return err
			})
		})
	}
	return jobs
}

func (g *Gridworld) part(part Part) []*Setting {
	return slices.DeleteFunc(slices.Clone(g.Settings), func(s *Setting) bool { return s.Part != part })
}

// average is the mean of the thesis's settings, run by run. Its intervals hold the sources fixed.
func average(settings []*Setting) map[transfer.Method]*Result {
	means, share := map[transfer.Method]*Result{}, 1/float64(len(settings))
	for method, first := range settings[0].Results {
		means[method] = &Result{}
		for i, like := range first.runs {
			mean := trial{x: like.x, gain: make([]float64, len(like.x)), rates: make([]float64, len(like.x))}
			for _, s := range settings {
				run := s.Results[method].runs[i]
				mean.area += share * run.area
				mean.counted += share * run.counted
				floats.AddScaled(mean.gain, share, run.gain)
				floats.AddScaled(mean.rates, share, run.rates)
			}
			means[method].runs = append(means[method].runs, mean)
		}
		means[method].summarise()
	}
	return means
}
