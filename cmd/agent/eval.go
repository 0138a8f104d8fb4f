package main

import (
	"context"
	"fmt"

	"github.com/mashgym/mashgym/internal/play"
	"github.com/mashgym/mashgym/internal/policyfile"
)

const (
	evalEnvs    = 32
	maxEpisodes = 10_000_000
)

type evalCmd struct {
	Policy   string `required:"" placeholder:"FILE" help:"Policy file to play."`
	Episodes int    `default:"200" help:"Number of episodes, each played to its end."`
	targetFlags
	resultFlags
}

func (c *evalCmd) Help() string {
	return `Examples:

  agent eval --policy policy.json --episodes 1000 --json
  agent eval --policy policy.json --option map=MediumRoom
  agent eval --policy policy.json --watch`
}

func (c *evalCmd) Run(ctx context.Context) error {
	if c.Episodes < 1 || c.Episodes > maxEpisodes {
		return fmt.Errorf("--episodes must be from 1 to %d, not %d", maxEpisodes, c.Episodes)
	}
	file, err := policyfile.Load(c.Policy)
	if err != nil {
		return err
	}
	batch, err := c.connect(ctx, file, min(evalEnvs, c.Episodes))
	if err != nil {
		return err
	}
	defer batch.Close()
	policy, err := file.Policy(batch.Spec())
	if err != nil {
		return fmt.Errorf("%s: %w", c.Policy, err)
	}
	score, err := evaluate(batch, policy, c.Seed, c.Episodes)
	if err != nil {
		return err
	}
	return c.print(score, scoreText(score))
}

// evaluate scores a policy on fresh episodes, showing its progress.
func evaluate(batch *session, policy play.Policy, seed uint64, episodes int) (play.Score, error) {
	bar := newProgress("evaluating", episodes)
	defer bar.Finish()
	outcomes, err := play.Evaluate(batch, func(seed uint64) play.Player {
		_ = bar.Add(1)
		return policy(seed)
	}, play.Seeds(seed, episodes))
	return play.Summarise(outcomes), err
}
