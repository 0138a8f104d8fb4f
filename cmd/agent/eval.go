package main

import (
	"context"
	"fmt"
	"os"

	"github.com/mashgym/mashgym/internal/policyfile"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

const (
	evalEnvs    = 32
	maxEpisodes = 10_000_000
)

type evalCmd struct {
	Policy   string `required:"" placeholder:"FILE" help:"Policy file to play."`
	Episodes int    `default:"200" help:"Number of episodes, each played to its end."`
	Watch    bool   `help:"Play one episode at a time, slowly, and show the votes in the server's browser viewer."`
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
	if err := checkEpisodes(c.Episodes); err != nil {
		return err
	}
	file, err := policyfile.Load(c.Policy)
	if err != nil {
		return err
	}
	var batch *session
	if c.Watch {
		batch, err = c.connectWatched(ctx, file)
	} else {
		batch, err = c.connect(ctx, file, min(evalEnvs, c.Episodes))
	}
	if err != nil {
		return err
	}
	defer batch.Close()
	policy, err := file.Policy(batch.Spec())
	if err != nil {
		return fmt.Errorf("%s: %w", c.Policy, err)
	}
	var played protocol.Batch = batch
	if c.Watch {
		if played, policy, err = watch(batch, policy, file.Subgoals); err != nil {
			return err
		}
		fmt.Fprintln(os.Stderr, "watch at", c.pageURL(batch))
	}
	score, err := evaluate(played, policy, c.Seed, c.Episodes)
	if err != nil {
		return err
	}
	return c.print(score, scoreText(score))
}

// evaluate scores a policy on fresh episodes, showing its progress.
func evaluate(batch protocol.Batch, policy play.Policy, seed uint64, episodes int) (play.Score, error) {
	bar := newProgress("evaluating", episodes)
	outcomes, err := play.Evaluate(batch, func(seed uint64) play.Player {
		_ = bar.Add(1)
		return policy(seed)
	}, play.Seeds(seed, episodes))
	_ = bar.Finish()
	return play.Summarise(outcomes), err
}
