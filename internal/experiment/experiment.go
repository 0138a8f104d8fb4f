// Package experiment trains over seeds, environments and variants of the learner on any number
// of servers. It keeps each finished run in a file, and turns the runs into tables and plots.
package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mashgym/mashgym/internal/chart"
	"github.com/mashgym/mashgym/internal/policyfile"
	"github.com/mashgym/mashgym/internal/train"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

// Limits of one experiment, set by what its plots can show and by its memory.
const (
	maxCases = 200
	maxRuns  = 100_000
)

// curveBins is the number of points kept of a run's learning curve.
const curveBins = 40

// Variant is the learner, whole or with one part taken out.
type Variant struct {
	Name   string
	ablate train.Settings
}

var variants = []Variant{
	{Name: "full"},
	{"no-macros", train.Settings{NoMacros: true}},
	{"no-categories", train.Settings{NoCategories: true}},
	{"no-clustering", train.Settings{NoClustering: true}},
	{"no-tree", train.Settings{NoTree: true}},
}

// ChooseVariants finds variants by name. The name "all" stands for every one.
func ChooseVariants(names []string) (chosen []Variant, err error) {
	known := []string{"all"}
	for _, v := range variants {
		known = append(known, v.Name)
		if slices.Contains(names, v.Name) || slices.Contains(names, "all") {
			chosen = append(chosen, v)
		}
	}
	if len(chosen) == 0 || slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(known, name) }) {
		return nil, fmt.Errorf("variants must be among %s, not %q", strings.Join(known, ", "), names)
	}
	return chosen, nil
}

// Case is an environment with its options, under the name that tables give it.
type Case struct {
	Name    string
	Env     string
	Options map[string]any
}

func (c Case) request() protocol.Make {
	return protocol.Make{Env: c.Env, NumEnvs: train.NumEnvs, Options: c.Options}
}

// Settings are what all the runs in one folder must share.
type Settings struct {
	Steps    int `json:"steps"`
	Episodes int `json:"episodes"`
	// Build names the program, because another one may learn differently.
	Build string `json:"build"`
}

// Server is a place to train.
type Server struct {
	// Open makes a batch on a new connection.
	Open func(protocol.Make) (batch protocol.Batch, hangUp func(), err error)
	// Jobs is the number of runs at a time.
	Jobs int
}

// Experiment is one run for each case, variant and seed.
type Experiment struct {
	Folder   string
	Cases    []Case
	Variants []Variant
	// The seeds are FirstSeed and those that follow it.
	FirstSeed uint64
	Seeds     int
	Settings
	Servers []Server
	// Log hears of progress, one call at a time.
	Log func(format string, args ...any)
}

// Run is the record of one training and its evaluation.
type Run struct {
	Version int `json:"version"`
	key
	Settings Settings `json:"settings"`
	// Target is a hash of the environment, all its options and its layout.
	Target string `json:"target"`
	play.Score
	EnvSteps int     `json:"env_steps"`
	Seconds  float64 `json:"seconds"`
	Failure  string  `json:"failure"`
	// Curve has pairs of steps, and the mean return of the episodes that ended since the last pair.
	Curve [][2]float64 `json:"curve"`
}

type key struct {
	Case    string `json:"case"`
	Variant string `json:"variant"`
	Seed    uint64 `json:"seed"`
}

type job struct {
	Case
	variant Variant
	seed    uint64
	target  string
}

func (j job) key() key { return key{j.Name, j.variant.Name, j.seed} }

// Run does the runs that the folder lacks. It returns the finished ones in the order of the
// cases, variants and seeds, even with an error.
func (e Experiment) Run() ([]Run, error) {
	jobs, err := e.plan()
	if err != nil {
		return nil, err
	}
	finished, err := e.load(jobs)
	if err != nil {
		return nil, err
	}
	pending := slices.DeleteFunc(slices.Clone(jobs), func(j job) bool { return finished[j.key()] != nil })
	e.Log("%d runs: %d finished earlier, %d to do", len(jobs), len(jobs)-len(pending), len(pending))
	done := len(jobs) - len(pending)
	err = e.share(pending, func(run *Run) {
		finished[run.key] = run
		done++
		e.Log("[%d/%d] %s, %s, seed %d: success %.1f%% after %d steps", done, len(jobs),
			run.Case, run.Variant, run.Seed, 100*run.SuccessRate, run.EnvSteps)
	})
	var runs []Run
	for _, j := range jobs {
		if run := finished[j.key()]; run != nil {
			runs = append(runs, *run)
		}
	}
	return runs, err
}

// plan lists the jobs. It first makes every case on every server, so that a mistake shows
// at once and not hours in.
func (e Experiment) plan() ([]job, error) {
	switch {
	case len(e.Cases) > maxCases:
		return nil, fmt.Errorf("an experiment has at most %d environments, not %d", maxCases, len(e.Cases))
	case e.Seeds < 1 || e.Seeds > maxRuns/max(len(e.Cases)*len(e.Variants), 1):
		return nil, fmt.Errorf("an experiment has from 1 to %d runs, and %d seeds do not give that", maxRuns, e.Seeds)
	}
	var jobs []job
	for i, c := range e.Cases {
		if slices.ContainsFunc(e.Cases[:i], func(earlier Case) bool { return earlier.Name == c.Name }) {
			return nil, fmt.Errorf("two environments are named %q", c.Name)
		}
		var targets []string
		for _, server := range e.Servers {
			batch, hangUp, err := server.Open(c.request())
			if err == nil {
				targets = append(targets, target(batch.Spec()))
				err = train.Check(batch.Spec(), train.Config{Settings: train.Settings{Steps: e.Steps}})
				hangUp()
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.Name, err)
			}
		}
		if len(slices.Compact(targets)) != 1 {
			return nil, fmt.Errorf("%s: the servers differ in its default options or its layout", c.Name)
		}
		for _, variant := range e.Variants {
			for s := range e.Seeds {
				jobs = append(jobs, job{c, variant, e.FirstSeed + uint64(s), targets[0]})
			}
		}
	}
	return jobs, nil
}

// share hands the jobs to whichever server is free. A worker that fails gives its job back and
// retires, so the experiment goes on for as long as any server does.
func (e Experiment) share(jobs []job, finished func(*Run)) error {
	if len(jobs) == 0 {
		return nil
	}
	queue := make(chan job, len(jobs))
	for _, j := range jobs {
		queue <- j
	}
	var (
		workers  sync.WaitGroup
		mutex    sync.Mutex
		left     = len(jobs)
		firstErr error
	)
	settle := func(j job, run *Run, err error) {
		mutex.Lock()
		defer mutex.Unlock()
		if err != nil {
			err = fmt.Errorf("%s, %s, seed %d: %w", j.Name, j.variant.Name, j.seed, err)
			if firstErr = cmp.Or(firstErr, err); !errors.Is(err, context.Canceled) {
				e.Log("a worker stopped and gave back its run: %v", err)
			}
			queue <- j
			return
		}
		finished(run)
		if left--; left == 0 {
			close(queue)
		}
	}
	for _, server := range e.Servers {
		for range min(server.Jobs, len(jobs)) {
			workers.Go(func() {
				for j := range queue {
					run, err := e.do(server, j)
					if settle(j, run, err); err != nil {
						return
					}
				}
			})
		}
	}
	if workers.Wait(); left > 0 {
		return fmt.Errorf("%d runs are left, and the same command resumes them: %w", left, firstErr)
	}
	return nil
}

// do trains and evaluates as `agent train` does with that seed, and stores the run.
func (e Experiment) do(server Server, j job) (*Run, error) {
	batch, hangUp, err := server.Open(j.request())
	if err != nil {
		return nil, err
	}
	defer hangUp()
	config := train.Config{Settings: j.variant.ablate, Seed: j.seed}
	config.Steps = e.Steps
	start := time.Now()
	result, err := train.Run(batch, config)
	if err != nil {
		return nil, err
	}
	run := &Run{
		Version: version, key: j.key(), Settings: e.Settings, Target: j.target,
		EnvSteps: result.EnvSteps, Seconds: time.Since(start).Seconds(), Curve: thin(result.Curve),
	}
	if result.Failure != nil {
		run.Failure = result.Failure.Error()
	}
	outcomes, err := play.Evaluate(batch, result.Policy.NewPlayer, play.Seeds(j.seed, e.Episodes))
	if err != nil {
		return nil, err
	}
	run.Score = play.Summarise(outcomes)
	policy := policyfile.New(batch.Spec())
	policy.Subgoals = result.Policy
	return run, e.store(run, policy)
}

func thin(points []train.Point) (curve [][2]float64) {
	var steps, returns []float64
	for _, p := range points {
		steps, returns = append(steps, float64(p.Steps)), append(returns, p.Return)
	}
	binned := chart.Binned("", steps, returns, curveBins)
	for i, x := range binned.X {
		curve = append(curve, [2]float64{x, binned.Y[i].Mean})
	}
	return curve
}
