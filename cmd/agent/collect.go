package main

import (
	"context"
	"fmt"

	"github.com/mashgym/mashgym/internal/collect"
)

type collectCmd struct {
	Out      string  `default:"demos.npz" placeholder:"PATH" help:"A .npz file, or a new folder for .npy files that can be memory-mapped (${default})."`
	Episodes int     `default:"100" help:"Number of episodes."`
	Noise    float64 `help:"Chance of a random action at each step. The teacher's action is recorded all the same."`
	targetFlags
	resultFlags
}

func (c *collectCmd) Help() string {
	return `Examples:

  agent collect --episodes 500 --noise 0.1
  agent collect --env FollowArrow-v0 --option observation=rgb --out arrows`
}

func (c *collectCmd) Run(ctx context.Context) error {
	if err := checkEpisodes(c.Episodes); err != nil {
		return err
	}
	c.Option = append(c.Option, "teacher=true")
	batch, err := c.connect(ctx, nil, 1)
	if err != nil {
		return fmt.Errorf("asking for a teacher: %w", err)
	}
	defer batch.Close()
	bar := newProgress("collecting", c.Episodes)
	score, err := collect.Run(batch, collect.Config{
		Path: c.Out, Seed: c.Seed, Episodes: c.Episodes, Noise: c.Noise, Played: func() { _ = bar.Add(1) },
	})
	_ = bar.Finish()
	if err != nil {
		return err
	}
	return c.print(score, fmt.Sprintf("wrote %s: %s", c.Out, scoreText(score)))
}

func checkEpisodes(n int) error {
	if n < 1 || n > maxEpisodes {
		return fmt.Errorf("--episodes must be from 1 to %d, not %d", maxEpisodes, n)
	}
	return nil
}
