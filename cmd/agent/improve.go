package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/internal/improve"
	"github.com/mashgym/mashgym/internal/policyfile"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/racing"
)

type improveCmd struct {
	Policy   string  `required:"" placeholder:"FILE" help:"Policy file to start from."`
	Out      string  `default:"improved.json" placeholder:"FILE" help:"Where to save the policy, after every accepted change (${default})."`
	Steps    int     `default:"5000000" help:"Environment steps to spend on mutants and races."`
	Mutants  int     `default:"8" help:"Mutants in a generation. The best of them is raced."`
	Accept   float64 `help:"Gain in mean return that a change must be proved to exceed."`
	Episodes int     `default:"200" help:"Episodes of the closing evaluations, before and after."`
	raceFlags
	targetFlags
	resultFlags
}

type improveResult struct {
	play.Score
	Before   play.Score     `json:"before"`
	EnvSteps int            `json:"env_steps"`
	Mutants  int            `json:"mutants"`
	Accepted int            `json:"accepted"`
	Races    []racing.Trial `json:"races"`
}

func (c *improveCmd) Help() string {
	return `Examples:

  agent improve --policy policy.json
  agent improve --policy policy.json --option map=TwoRooms --steps 20000000 --out two-rooms.json`
}

func (c *improveCmd) Run(ctx context.Context) error {
	if err := cmp.Or(checkEpisodes(c.Episodes), checkOutputs(c.Out)); err != nil {
		return err
	}
	if c.Steps < 1 {
		return fmt.Errorf("--steps must be 1 or more, not %d", c.Steps)
	}
	file, err := policyfile.Load(c.Policy)
	if err != nil {
		return err
	}
	if file.Subgoals == nil {
		return fmt.Errorf("%s holds learned values, and only a policy from 'agent train' can be mutated", c.Policy)
	}
	batch, err := c.connect(ctx, file, improve.NumEnvs)
	if err != nil {
		return err
	}
	defer batch.Close()
	original, err := file.Policy(batch.Spec())
	if err != nil {
		return fmt.Errorf("%s: %w", c.Policy, err)
	}
	found, err := c.search(batch, file.Subgoals)
	if err != nil {
		return err
	}
	result := improveResult{EnvSteps: found.EnvSteps, Mutants: found.Mutants, Races: append([]racing.Trial{}, found.Trials...)}
	for _, trial := range found.Trials {
		if trial.Accepted {
			result.Accepted++
		}
	}
	if result.Before, err = evaluate(batch, original, c.Seed, c.Episodes); err != nil {
		return err
	}
	if result.Score, err = evaluate(batch, found.Policy.NewPlayer, c.Seed, c.Episodes); err != nil {
		return err
	}
	return c.print(result, fmt.Sprintf("kept %d of %d mutants in %d steps (risk %g)\nbefore: %s\nafter:  %s",
		result.Accepted, result.Mutants, result.EnvSteps, c.Risk, scoreText(result.Before), scoreText(result.Score)))
}

// search saves each accepted change at once, so that an interruption loses none.
func (c *improveCmd) search(batch *session, policy *gmcts.Policy) (improve.Result, error) {
	save := func(policy *gmcts.Policy) error {
		file := policyfile.New(batch.Spec())
		file.Subgoals = policy
		return file.Save(c.Out)
	}
	bar := newProgress("improving", c.Steps)
	found, err := improve.Run(batch, policy, improve.Config{
		Config: c.config(c.Seed), Lambda: c.Mutants, Accept: c.Accept, Steps: c.Steps,
		Progress: func(steps int) { _ = bar.Set(steps) },
		Raced: func(trial racing.Trial, kept *gmcts.Policy) error {
			_ = bar.Clear()
			verdict := map[bool]string{true: "kept", false: "dropped"}[trial.Accepted]
			fmt.Fprintf(os.Stderr, "%-7s %+6.2f over %4d pairs  %s\n", verdict, trial.Difference(), trial.Pairs, trial.Change)
			if !trial.Accepted {
				return nil
			}
			return save(kept)
		},
	})
	_ = bar.Finish()
	if err != nil {
		return found, err
	}
	return found, save(found.Policy)
}
