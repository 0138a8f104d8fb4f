package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/mashgym/mashgym/internal/policyfile"
	"github.com/mashgym/mashgym/internal/report"
	"github.com/mashgym/mashgym/internal/train"
	"github.com/mashgym/mashgym/play"
)

const trainEpisodes = 200

type trainCmd struct {
	Out    string `default:"policy.json" placeholder:"FILE" help:"Where to save the policy (${default})."`
	Report string `placeholder:"FILE" help:"Also write an HTML report of what each stage found."`
	targetFlags
	resultFlags
	train.Settings
}

type trainResult struct {
	play.Score
	EnvSteps int           `json:"env_steps"`
	Stages   []train.Stage `json:"stages"`
}

func (c *trainCmd) Help() string {
	return `Examples:

  agent train --seed 3 --report report.html
  agent train --env ReachFlag-v0 --option map=MediumRoom --out reach.json
  agent train --env FollowLight-v0 --option heuristics=red,green,identity
  agent train --server ws://127.0.0.1:11200/v1 --level my-level.yaml`
}

func (c *trainCmd) Run(ctx context.Context) error {
	if c.Out == "" || filepath.Clean(c.Out) == filepath.Clean(c.Report) {
		return errors.New("--out must name a file, and another one than --report")
	}
	if err := checkOutputs(c.Out, c.Report); err != nil {
		return err
	}
	batch, err := c.connect(ctx, nil, train.NumEnvs)
	if err != nil {
		return err
	}
	defer batch.Close()
	bar := newProgress("learning", -1)
	result, err := train.Run(batch, train.Config{
		Settings: c.Settings,
		Seed:     c.Seed,
		Progress: func(stage string, steps int) {
			bar.Describe(stage)
			_ = bar.Set(steps)
		},
		Found: func(stage train.Stage) {
			_ = bar.Clear()
			fmt.Fprintf(os.Stderr, "%-8s %7d steps  %s\n", stage.Name, stage.Steps, stage.Found)
		},
	})
	_ = bar.Finish()
	if err != nil {
		return err
	}
	if result.Failure == nil { // a useless policy must not replace a good one
		file := policyfile.New(batch.Spec())
		file.Subgoals = result.Policy
		if err := file.Save(c.Out); err != nil {
			return err
		}
		fmt.Fprintln(os.Stderr, "saved", c.Out)
	}
	score, err := evaluate(batch, result.Policy.NewPlayer, c.Seed, trainEpisodes)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("after %d steps of learning: %s", result.EnvSteps, scoreText(score))
	if err := c.print(trainResult{score, result.EnvSteps, result.Stages}, text); err != nil {
		return err
	}
	if c.Report != "" {
		if err := report.Write(c.Report, batch, result, score, c.Seed); err != nil {
			return fmt.Errorf("writing the report: %w", err)
		}
	}
	return result.Failure
}
