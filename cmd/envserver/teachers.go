package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/mashgym/mashgym/world3d/tasks"
)

type teachersCmd struct {
	Episodes int    `default:"1000" help:"How many episodes each policy plays on each map."`
	Seed     uint64 `help:"The seed of the first episode."`
	JSON     bool   `help:"Print one JSON object instead of a Markdown table."`
}

func (c *teachersCmd) Run(ctx context.Context) error {
	return untilInterrupted(ctx, func() error { return c.measure(os.Stdout) })
}

func (c *teachersCmd) measure(stdout io.Writer) error {
	if c.Episodes < 1 {
		return errors.New("--episodes must be 1 or more")
	}
	baselines := tasks.Measure(c.Seed, c.Episodes)
	if c.JSON {
		return json.NewEncoder(stdout).Encode(map[string]any{"episodes": c.Episodes, "seed": c.Seed, "pairs": baselines})
	}
	_, err := io.WriteString(stdout, baselines.Markdown())
	return err
}

// untilInterrupted runs work that has nothing to clean up, and abandons it at a signal.
func untilInterrupted(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
