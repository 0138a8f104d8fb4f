// Command envserver serves mashgym's environments, and has the tools that go with them.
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

const description = `Serve first-person 3D environments to reinforcement-learning agents, with no display.

Examples:

	envserver                              serve on 127.0.0.1:11200, with a viewer at that address
	envserver --listen 127.0.0.1:0         serve on a free port
	envserver list                         show the environments and their options
	envserver --record runs                store every client's episodes
	envserver replay FILE --gif run.gif    verify a recording and export an episode
	envserver check ws://localhost:11200   test a server against the protocol`

type cli struct {
	Version kong.VersionFlag `help:"Print the version."`

	Serve    serveCmd    `cmd:"" default:"withargs" help:"Serve the environments. This is the default."`
	List     listCmd     `cmd:"" help:"Show the environments, with their maps and options."`
	Replay   replayCmd   `cmd:"" help:"Verify a recording, and export an episode as a GIF or PNG frames."`
	Check    checkCmd    `cmd:"" help:"Test any server against the protocol."`
	Play     playCmd     `cmd:"" help:"Play a task with the arrow keys."`
	Level    levelCmd    `cmd:"" help:"Check a level file and draw a preview."`
	Teachers teachersCmd `cmd:"" help:"Score a random policy and the teacher on every task and map."`
}

// help follows the list of commands with the flags of serve, which is what most readers came for.
func help(options kong.HelpOptions, command *kong.Context) error {
	if err := kong.DefaultHelpPrinter(options, command); err != nil || command.Selected() != nil {
		return err
	}
	serve, err := kong.Trace(command.Kong, []string{"serve"})
	if err != nil {
		return err
	}
	fmt.Println()
	return kong.DefaultHelpPrinter(options, serve)
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second signal kills

	command := kong.Parse(&cli{},
		kong.Name("envserver"),
		kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Help(help),
		kong.Vars{"version": "envserver " + version.String()},
		limitDefaults(),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	command.FatalIfErrorf(command.Run())
}
