package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/mashgym/mashgym/internal/experiment"
	"github.com/mashgym/mashgym/protocol"
)

type experimentCmd struct {
	Out      string   `default:"experiment" placeholder:"FOLDER" help:"Where to keep runs, tables and plots (${default}). Runs already there are not done again."`
	Env      []string `placeholder:"ID[:KEY=VALUE]..." sep:"none" help:"An environment with options of its own, or 'all' for every 3D task on every map. Repeat it for more."`
	Level    []string `placeholder:"FILE" sep:"none" help:"A level file to train on. Repeat it for more."`
	Option   []string `placeholder:"KEY=VALUE" sep:"none" help:"An option for every environment."`
	Variant  []string `default:"full" help:"Learners to run: full, no-macros, no-categories, no-clustering, no-tree, or all."`
	Seeds    int      `default:"5" help:"Runs of each environment and variant, on the seeds from --seed up."`
	Steps    int      `default:"1000000" help:"Most environment steps for a run to learn from."`
	Episodes int      `default:"200" help:"Episodes of each run's evaluation."`
	Plots    string   `default:"png" enum:"png,svg" help:"Format of the plots: ${enum}."`
	Server   []string `placeholder:"URL" help:"A server to use. Repeat it to share the runs among several. The default is an embedded one."`
	Token    string   `env:"MASHGYM_TOKEN" help:"The servers' token, if they ask for one."`
	Jobs     uint     `help:"Runs at a time on each server. The default shares this machine's cores among the servers."`
	resultFlags
}

func (c *experimentCmd) Help() string {
	return `Examples:

  agent experiment --env BlueThenRed-v0 --env ReachFlag-v0:map=MediumRoom --seeds 10
  agent experiment --variant all --out ablation
  agent experiment --env all --server ws://127.0.0.1:11200/v1 --server ws://127.0.0.1:11201/v1`
}

func (c *experimentCmd) Run(ctx context.Context) error {
	if err := checkEpisodes(c.Episodes); err != nil {
		return err
	}
	if len(c.Server) == 0 {
		c.Server = []string{""}
	}
	e := experiment.Experiment{
		Folder: c.Out, FirstSeed: c.Seed, Seeds: c.Seeds, Servers: c.servers(ctx),
		Settings: experiment.Settings{Steps: c.Steps, Episodes: c.Episodes},
		Log:      func(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) },
	}
	var err error
	if e.Build, err = experiment.ThisBuild(); err != nil {
		return err
	}
	if e.Variants, err = experiment.ChooseVariants(c.Variant); err != nil {
		return err
	}
	if e.Cases, err = c.cases(ctx); err != nil {
		return err
	}
	runs, err := e.Run()
	if len(runs) == 0 {
		return err
	}
	rows := experiment.Summarise(runs)
	if err := errors.Join(err, experiment.WriteTables(c.Out, rows), experiment.WritePlots(c.Out, c.Plots, rows)); err != nil {
		return err
	}
	return c.print(map[string]any{"rows": rows}, experiment.Markdown(rows))
}

func (c *experimentCmd) servers(ctx context.Context) (servers []experiment.Server) {
	for _, address := range c.Server {
		servers = append(servers, experiment.Server{
			Jobs: cmp.Or(int(min(c.Jobs, math.MaxInt32)), max(runtime.GOMAXPROCS(0)/len(c.Server), 1)),
			Open: func(request protocol.Make) (protocol.Batch, func(), error) {
				batch, err := serverFlags{Server: address, Token: c.Token}.open(ctx, request)
				return batch, batch.Close, err
			},
		})
	}
	return servers
}

func (c *experimentCmd) cases(ctx context.Context) ([]experiment.Case, error) {
	if len(c.Env)+len(c.Level) == 0 {
		c.Env = []string{defaultEnv}
	}
	var wanted []envFlags
	for _, env := range c.Env {
		parts := strings.Split(env, ":")
		if parts[0] != "all" {
			wanted = append(wanted, envFlags{Env: parts[0], Option: parts[1:]})
			continue
		}
		listed, err := c.list(ctx)
		if err != nil {
			return nil, err
		}
		for _, info := range listed {
			if _, learnable := info.Options["features"]; !learnable {
				continue
			}
			for _, name := range info.Maps {
				wanted = append(wanted, envFlags{Env: info.ID, Option: append([]string{"map=" + name}, parts[1:]...)})
			}
		}
	}
	for _, level := range c.Level {
		wanted = append(wanted, envFlags{Level: level})
	}
	cases := make([]experiment.Case, len(wanted))
	for i, flags := range wanted {
		name := flags.Env + flags.Level
		for _, option := range flags.Option {
			name += " " + strings.TrimPrefix(option, "map=")
		}
		flags.Option = slices.Concat(c.Option, flags.Option)
		request, err := flags.request(nil, 1)
		if err != nil {
			return nil, err
		}
		cases[i] = experiment.Case{Name: name, Env: request.Env, Options: request.Options}
	}
	return cases, nil
}

func (c *experimentCmd) list(ctx context.Context) ([]protocol.EnvInfo, error) {
	client, err := serverFlags{Server: c.Server[0], Token: c.Token}.open(ctx, protocol.Make{})
	if err != nil {
		return nil, err
	}
	defer client.Close()
	return client.List()
}
