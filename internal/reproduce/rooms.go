package reproduce

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/mashgym/mashgym/internal/chart"
	"github.com/mashgym/mashgym/internal/policyfile"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/transfer"
)

//go:embed red-then-blue.yaml
var redThenBlue string

const (
	// A run has reached the goal when that share of its last window of episodes succeeded.
	goal   = 0.8
	window = 50
	// testEpisodes is the length of the evaluation of a source, or of a run's final policy.
	testEpisodes = 200
	roomsPoints  = 15
)

// roomsMethods are learning from scratch, over the same compact state, and transfer.
var roomsMethods = []transfer.Method{transfer.QLearning, transfer.AdaptiveBandit}

// Rooms is the outcome of the 3D study.
type Rooms struct {
	Steps int     `json:"steps"`
	Cases []*Case `json:"cases"`
}

// Case is a task that the source was not trained on.
type Case struct {
	Name   string                         `json:"name"`
	Source play.Score                     `json:"source_alone"`
	Runs   map[transfer.Method][]RoomsRun `json:"runs"`

	env     string
	options map[string]any
}

// RoomsRun is one run of learning.
type RoomsRun struct {
	// Reached is the steps played on reaching the goal, or 0 if the run never did.
	Reached int `json:"steps_to_80"`
	// Final scores the learned policy on fresh episodes, and Rate is the transfer rate of the last window.
	Final play.Score `json:"final"`
	Rate  float64    `json:"rate"`

	success, rates []float64
}

// Rooms transfers a blue-then-red policy to three other tasks, for the given steps in each run.
func (b Bench) Rooms(ctx context.Context, source *policyfile.File, steps int) (*Rooms, error) {
	if source.Subgoals == nil {
		return nil, errors.New("the source must be a CluVo+GMCTS policy, from agent train")
	}
	if steps < 1 || steps > transfer.MaxEpisodes {
		return nil, fmt.Errorf("steps must be from 1 to %d, not %d", transfer.MaxEpisodes, steps)
	}
	if err := b.check(); err != nil {
		return nil, err
	}
	study := &Rooms{Steps: steps, Cases: []*Case{
		{Name: "TwoRooms", env: "BlueThenRed-v0", options: map[string]any{"map": "TwoRooms", "level": nil}},
		{Name: "ReachFlag", env: "ReachFlag-v0", options: map[string]any{"map": "SingleRoom", "level": nil}},
		{Name: "red then blue", env: "BlueThenRed-v0", options: map[string]any{"map": nil, "level": redThenBlue}},
	}}
	var jobs []func() error
	for _, c := range study.Cases {
		options := maps.Collect(maps.All(source.Options))
		maps.Copy(options, c.options)
		add := func(job func(protocol.Batch) error) {
			jobs = append(jobs, func() error { return b.with(c.env, options, job) })
		}
		add(func(batch protocol.Batch) (err error) {
			c.Source, err = score(batch, source, b.Seed)
			return err
		})
		c.Runs = map[transfer.Method][]RoomsRun{}
		for _, method := range roomsMethods {
			runs := make([]RoomsRun, b.Runs)
			c.Runs[method] = runs
			for i := range runs {
				add(func(batch protocol.Batch) (err error) {
					runs[i], err = learnRoom(batch, source, method, steps, b.Seed*maxRuns+uint64(i))
					return err
				})
			}
		}
	}
	return study, b.parallel(ctx, "learning", jobs)
}

func score(batch protocol.Batch, file *policyfile.File, seed uint64) (play.Score, error) {
	policy, err := file.Policy(batch.Spec())
	if err != nil {
		return play.Score{}, err
	}
	outcomes, err := play.Evaluate(batch, policy, play.Seeds(seed, testEpisodes))
	return play.Summarise(outcomes), err
}

func learnRoom(batch protocol.Batch, source *policyfile.File, method transfer.Method, steps int, seed uint64) (RoomsRun, error) {
	equip, err := source.Equip(batch.Spec())
	if err != nil {
		return RoomsRun{}, err
	}
	learner := transfer.Learner{Config: transfer.ConfigFor(batch.Spec().ObservationSpace), Equip: equip}
	learner.Episodes, learner.Steps, learner.Seed = transfer.MaxEpisodes, steps, seed
	if err := learner.Use(method, nil, transfer.Fixed{}); err != nil {
		return RoomsRun{}, err
	}
	policy, history, err := learner.Learn(batch)
	if err != nil {
		return RoomsRun{}, err
	}
	run := traceRoom(history, steps)
	learned := policyfile.New(batch.Spec())
	learned.SetValues(policy, source)
	run.Final, err = score(batch, learned, seed)
	return run, err
}

// traceRoom follows a history, whose steps must come to the budget or more.
func traceRoom(history []transfer.Episode, budget int) (run RoomsRun) {
	played, from := 0, 0
	for i, e := range history {
		played += e.Steps
		recent := history[max(i+1-window, 0) : i+1]
		if run.Reached == 0 && len(recent) == window && success.mean(recent) >= goal {
			run.Reached = played
		}
		run.Rate = rate.mean(recent)
		// Each point of a curve covers the episodes that ended since the one before.
		for stretch := history[from : i+1]; len(run.success) < min(played*roomsPoints/budget, roomsPoints); from = i + 1 {
			run.success, run.rates = append(run.success, success.mean(stretch)), append(run.rates, rate.mean(stretch))
		}
	}
	return run
}

// Text gives the study's table in Markdown.
func (r *Rooms) Text() string {
	var t table
	fmt.Fprintf(&t, "Runs of %d steps. Steps to 80%% are the median, least and most; the rest are means with 95%% intervals.\n\n", r.Steps)
	t.head("Case", "Policy", "Steps to 80% success", "Final success", "Final return", "Final rate")
	for _, c := range r.Cases {
		t.row(c.Name, "source alone", "", fmt.Sprintf("%.2f", c.Source.SuccessRate), fmt.Sprintf("%.2f", c.Source.MeanReturn), "")
		for _, method := range roomsMethods {
			mean := func(pick func(RoomsRun) float64) string {
				return interval(chart.Mean(collect(c.Runs[method], pick)), 2)
			}
			t.row("", string(method), reached(c.Runs[method]),
				mean(func(run RoomsRun) float64 { return run.Final.SuccessRate }),
				mean(func(run RoomsRun) float64 { return run.Final.MeanReturn }),
				mean(func(run RoomsRun) float64 { return run.Rate }))
		}
	}
	return strings.TrimSuffix(t.String(), "\n")
}

func reached(runs []RoomsRun) string {
	steps := collect(runs, func(run RoomsRun) int { return cmp.Or(run.Reached, math.MaxInt) })
	slices.Sort(steps)
	words := collect([]int{steps[len(steps)/2], steps[0], steps[len(steps)-1]}, func(n int) any {
		if n == math.MaxInt {
			return "never"
		}
		return n
	})
	return fmt.Sprintf("%v (%v to %v)", words...)
}

// Figures gives the study's curves, by file name.
func (r *Rooms) Figures() map[string]chart.Figure {
	x := make([]float64, roomsPoints)
	for i := range x {
		x[i] = (float64(i) + 0.5) * float64(r.Steps) / roomsPoints / 1000
	}
	figure := chart.Figure{Columns: len(r.Cases)}
	addRow := func(label string, pick func(RoomsRun) []float64) {
		for _, c := range r.Cases {
			panel := chart.Curves{Title: c.Name, XLabel: "thousands of steps", YLabel: label, YRange: chart.Range{High: 1}}
			for _, method := range roomsMethods {
				panel.Series = append(panel.Series, across(string(method), x, collect(c.Runs[method], pick)))
			}
			figure.Panels = append(figure.Panels, panel)
		}
	}
	addRow("success while learning", func(run RoomsRun) []float64 { return run.success })
	addRow("transfer rate", func(run RoomsRun) []float64 { return run.rates })
	return map[string]chart.Figure{"rooms.png": figure}
}
