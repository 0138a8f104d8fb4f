package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/internal/atomicfile"
	"github.com/mashgym/mashgym/internal/chart"
	"github.com/mashgym/mashgym/internal/policyfile"
	"github.com/mashgym/mashgym/internal/reproduce"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

type reproduceCmd struct {
	Gridworld gridworldCmd `cmd:"" default:"withargs" help:"Reproduce the gridworld study of Machado's thesis (the default)."`
	Rooms     roomsCmd     `cmd:"" help:"Transfer a blue-then-red policy to three other 3D tasks."`
}

func (c *reproduceCmd) Help() string {
	return `Examples:

  agent reproduce
  agent reproduce --runs 3 --episodes 2000
  agent reproduce rooms --from policy.json`
}

// studyFlags are the flags that the studies share.
type studyFlags struct {
	Out string `default:"transfer-study" placeholder:"DIR" help:"Folder for the tables and plots (${default})."`
	resultFlags
}

type gridworldCmd struct {
	Runs     int `default:"30" placeholder:"N" help:"Runs of each method in each setting (${default})."`
	Episodes int `default:"8000" placeholder:"N" help:"Learning episodes in a run (${default})."`
	studyFlags
}

func (c *gridworldCmd) Run(ctx context.Context) error {
	return c.run("gridworld", c.Runs, func(bench reproduce.Bench) (study, error) { return bench.Gridworld(ctx, c.Episodes) })
}

type roomsCmd struct {
	From  string `required:"" placeholder:"FILE" help:"Blue-then-red policy, from 'agent train'."`
	Runs  int    `default:"5" placeholder:"N" help:"Runs of each method in each case (${default})."`
	Steps int    `default:"300000" placeholder:"N" help:"Learning steps in a run (${default})."`
	studyFlags
}

func (c *roomsCmd) Run(ctx context.Context) error {
	source, err := policyfile.Load(c.From)
	if err != nil {
		return err
	}
	return c.run("rooms", c.Runs, func(bench reproduce.Bench) (study, error) { return bench.Rooms(ctx, source, c.Steps) })
}

type study interface {
	Text() string
	Figures() map[string]chart.Figure
}

// run measures with the environments in this process, and writes the study's tables and plots.
func (f studyFlags) run(name string, runs int, measure func(reproduce.Bench) (study, error)) error {
	if err := os.MkdirAll(f.Out, 0o777); err != nil {
		return err
	}
	table, bar := catalog.All(envs.Config{}), newProgress("", 1)
	result, err := measure(reproduce.Bench{
		Runs: runs,
		Seed: f.Seed,
		Make: func(request protocol.Make) (protocol.Batch, func(), error) {
			batch, err := server.NewBatch(table, request)
			return batch, batch.Close, err
		},
		Progress: func(stage string, done, total int) {
			if done == 1 {
				bar = newProgress(stage, total)
			}
			_ = bar.Set(done)
		},
	})
	_ = bar.Finish()
	if err != nil {
		return err
	}
	if err := f.print(result, result.Text()); err != nil {
		return err
	}
	for file, figure := range result.Figures() {
		if err := figure.Save(filepath.Join(f.Out, file)); err != nil {
			return err
		}
	}
	fmt.Fprintln(os.Stderr, "tables and plots are in", f.Out)
	return atomicfile.WriteBytes(filepath.Join(f.Out, name+".md"), []byte(result.Text()+"\n"))
}
