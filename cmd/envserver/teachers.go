package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/mashgym/mashgym/world3d/tasks"
)

type teachersCmd struct {
	Episodes int    `default:"1000" help:"How many episodes each policy plays on each map."`
	Seed     uint64 `help:"The seed of the first episode."`
	JSON     bool   `help:"Print one JSON object instead of a Markdown table."`
}

func (c *teachersCmd) Run() error {
	if c.Episodes < 1 {
		return errors.New("--episodes must be 1 or more")
	}
	baselines := tasks.Measure(c.Seed, c.Episodes)
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(map[string]any{"episodes": c.Episodes, "seed": c.Seed, "pairs": baselines})
	}
	_, err := fmt.Print(baselines.Markdown())
	return err
}
