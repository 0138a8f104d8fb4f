// Agent learns policies in mashgym's environments, and evaluates, compares and improves them.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/mashgym/mashgym/internal/version"
)

type cli struct {
	Version kong.VersionFlag `help:"Print the version."`

	Train      trainCmd      `cmd:"" help:"Learn a policy from nothing, save it and evaluate it."`
	Eval       evalCmd       `cmd:"" help:"Score a saved policy on fresh episodes, or watch it play."`
	Compare    compareCmd    `cmd:"" help:"Race two policies on paired seeds."`
	Improve    improveCmd    `cmd:"" help:"Mutate a policy, keeping the changes that a race validates."`
	Experiment experimentCmd `cmd:"" help:"Train over seeds and environments, and write tables and plots."`
	Collect    collectCmd    `cmd:"" help:"Record a data set of episodes."`
	Transfer   transferCmd   `cmd:"" help:"Learn values with the help of an imperfect policy."`
	Reproduce  reproduceCmd  `cmd:"" help:"Run the gridworld study of adaptive transfer."`
}

const description = `Learns to act in mashgym's environments, knowing nothing of what its actions and features mean.

Without --server it starts a server of its own. Results go to standard output and progress to standard error.

Examples:

  agent train
  agent eval --policy policy.json --watch`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills
	command := kong.Parse(&cli{}, kong.Name("agent"), kong.Description(description),
		kong.Vars{"version": "agent " + version.String()}, kong.BindTo(ctx, (*context.Context)(nil)))
	err := command.Run()
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("interrupted: %w", err)
	}
	command.FatalIfErrorf(err)
}
