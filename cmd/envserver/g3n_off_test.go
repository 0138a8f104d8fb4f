//go:build !g3n

package main

import (
	"strings"
	"testing"
)

func TestWithoutG3nEachUseSaysHowToBuildIt(t *testing.T) {
	_, renderer := g3nRenderer()
	for _, err := range []error{renderer, openWindow(), (&playCmd{Env: "ReachFlag-v0"}).Run(t.Context())} {
		if err == nil || !strings.Contains(err.Error(), "go install -tags g3n") || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v", err)
		}
	}
}
