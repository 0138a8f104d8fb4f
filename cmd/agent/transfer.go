package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mashgym/mashgym/internal/policyfile"
	"github.com/mashgym/mashgym/internal/reproduce"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/transfer"
)

// maxLearningEnvs bounds memory, since each environment has its own eligibility traces.
const maxLearningEnvs = 256

type transferCmd struct {
	From   string           `placeholder:"FILE" help:"Source policy. Without one, this is plain Q-learning."`
	Method *transfer.Method `placeholder:"NAME" enum:"bandit,online,offline,pi-reuse,value,q-learning" help:"How to use the source: ${enum}. The default is bandit."`
	Out    string           `default:"transfer.json" placeholder:"FILE" help:"Where to save the policy (${default})."`
	Plot   string           `default:"transfer.png" placeholder:"FILE" help:"Where to draw gain and transfer rate, as PNG or SVG (${default})."`
	targetFlags
	resultFlags
	Learning learningFlags `embed:"" group:"Learning"`
}

// learningFlags change transfer.ConfigFor's settings, which depend on the observation.
type learningFlags struct {
	Episodes    *int     `placeholder:"N" help:"Learning episodes (8000)."`
	Steps       *int     `placeholder:"N" help:"Start no episode after this many steps (by default 300000, but no limit for a discrete observation)."`
	NumEnvs     int      `default:"8" placeholder:"N" help:"Episodes played at once (${default})."`
	Rule        *string  `placeholder:"NAME" enum:"q,sarsa" help:"Update rule: q or sarsa (q for a discrete observation, else sarsa)."`
	Gamma       *float64 `placeholder:"X" help:"Discount (0.99 for a discrete observation, else 0.995)."`
	Alpha       *float64 `placeholder:"X" help:"Step size (0.1)."`
	Lambda      *float64 `placeholder:"X" help:"Decay of the eligibility traces (0 for a discrete observation, else 0.9)."`
	Epsilon     *float64 `placeholder:"X" help:"Share of random actions (0.05)."`
	Temperature *float64 `placeholder:"X" help:"Explore by Boltzmann's rule at this temperature, in place of epsilon."`
	ReuseStart  float64  `default:"0.25" placeholder:"X" help:"pi-reuse's rate at the start of an episode (${default})."`
	ReuseDecay  float64  `default:"1" placeholder:"X" help:"What pi-reuse multiplies its rate by at each step (${default})."`
}

type transferResult struct {
	play.Score
	reproduce.RunSummary
	Method transfer.Method `json:"method"`
}

func (c *transferCmd) Help() string {
	return `Examples:

  agent transfer --env Gridworld-v0 --out rooms.json
  agent transfer --from rooms.json --level my-map.txt --method online
  agent transfer --from policy.json --option map=TwoRooms`
}

func (c *transferCmd) Run(ctx context.Context) error {
	source, method, err := c.source()
	if err != nil {
		return err
	}
	if n := c.Learning.NumEnvs; n < 1 || n > maxLearningEnvs {
		return fmt.Errorf("--num-envs must be from 1 to %d, not %d", maxLearningEnvs, n)
	}
	if err := c.checkPaths(); err != nil {
		return err
	}
	batch, err := c.connect(ctx, source, c.Learning.NumEnvs)
	if err != nil {
		if source != nil && c.Env != "" && c.Env != source.Env {
			err = fmt.Errorf("%s was learned in %s, whose observation options the new task must share: %w", c.From, source.Env, err)
		}
		return err
	}
	defer batch.Close()
	learner := transfer.Learner{Config: c.Learning.config(batch.Spec(), c.Seed)}
	if learner.Equip, err = source.Equip(batch.Spec()); err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(c.From, batch.Spec().Env), err)
	}
	if err := learner.Use(method, source.Weights(), transfer.PiReuse(c.Learning.ReuseStart, c.Learning.ReuseDecay)); err != nil {
		return err
	}
	policy, history, err := learnWithProgress(learner, batch)
	if err != nil {
		return err
	}
	file := policyfile.New(batch.Spec())
	file.SetValues(policy, source)
	if err := errors.Join(file.Save(c.Out), reproduce.RunFigure(method, history).Save(c.Plot)); err != nil {
		return err
	}
	return c.report(batch, file, transferResult{Method: method, RunSummary: reproduce.SummariseRun(history)})
}

func (c *transferCmd) source() (*policyfile.File, transfer.Method, error) {
	if c.From != "" {
		source, err := policyfile.Load(c.From)
		return source, *cmp.Or(c.Method, new(transfer.AdaptiveBandit)), err
	}
	if c.Method != nil && *c.Method != transfer.QLearning {
		return nil, "", fmt.Errorf("--method %s needs a source: name a policy file with --from", *c.Method)
	}
	return nil, transfer.QLearning, nil
}

// checkPaths refuses, before any learning, the paths that would fail or do harm after it.
func (c *transferCmd) checkPaths() error {
	if kind := strings.ToLower(filepath.Ext(c.Plot)); kind != ".png" && kind != ".svg" {
		return fmt.Errorf("--plot must end in .png or .svg, not %q", c.Plot)
	}
	from, _ := os.Stat(c.From)
	if out, err := os.Stat(c.Out); err == nil && os.SameFile(from, out) {
		return fmt.Errorf("the result would replace its source, %s: name another file with --out", c.From)
	}
	return checkOutputs(c.Out, c.Plot)
}

// report evaluates the policy as it was saved.
func (c *transferCmd) report(batch *session, file *policyfile.File, result transferResult) error {
	policy, err := file.Policy(batch.Spec())
	if err != nil {
		return err
	}
	if result.Score, err = evaluate(batch, policy, c.Seed, trainEpisodes); err != nil {
		return err
	}
	return c.print(result, fmt.Sprintf("%s learned in %d steps, with mean gain %.3f and a final transfer rate of %.2f: %s",
		result.Method, result.EnvSteps, result.MeanGain, result.TransferRate, scoreText(result.Score)))
}

func (f learningFlags) config(spec protocol.Spec, seed uint64) transfer.Config {
	c := transfer.ConfigFor(spec.ObservationSpace)
	// A flag that is given replaces its own default and that of its alternative.
	if f.Episodes != nil || f.Steps != nil {
		c.Episodes, c.Steps = *cmp.Or(f.Episodes, new(transfer.MaxEpisodes)), *cmp.Or(f.Steps, new(0))
	}
	if f.Epsilon != nil || f.Temperature != nil {
		c.Exploration = transfer.Exploration{Epsilon: *cmp.Or(f.Epsilon, new(0.0)), Temperature: *cmp.Or(f.Temperature, new(0.0))}
	}
	if f.Rule != nil {
		c.Sarsa = *f.Rule == "sarsa"
	}
	c.Gamma, c.Alpha, c.Lambda, c.Seed = *cmp.Or(f.Gamma, &c.Gamma), *cmp.Or(f.Alpha, &c.Alpha), *cmp.Or(f.Lambda, &c.Lambda), seed
	return c
}

func learnWithProgress(learner transfer.Learner, batch protocol.Batch) (transfer.Policy, []transfer.Episode, error) {
	bar := newProgress("learning", cmp.Or(learner.Steps, learner.Episodes))
	defer func() { _ = bar.Finish() }()
	learner.OnEpisode = func(e transfer.Episode) {
		if learner.Steps > 0 {
			_ = bar.Add(e.Steps)
		} else if !e.Evaluation {
			_ = bar.Add(1)
		}
	}
	return learner.Learn(batch)
}
