//go:build !g3n

package main

import (
	"context"
	"fmt"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/viewer"
)

func needsG3n(what, instead string) error {
	return fmt.Errorf("%s needs a build with g3n: run `go install -tags g3n ./cmd/envserver` in a checkout "+
		"(on Debian, after `apt install gcc xorg-dev libegl-dev`), or %s", what, instead)
}

func g3nRenderer() (envs.Renderer, error) {
	return envs.Renderer{}, needsG3n("--renderer g3n", "use --renderer cpu")
}

func openWindow() error { return needsG3n("--window", "open the server's address in a browser") }

func showWindow(context.Context, *viewer.Hub) error { return openWindow() }

func playWindow(context.Context, *viewer.Seat) error {
	return needsG3n("play", "run envserver and play at its address in a browser")
}
