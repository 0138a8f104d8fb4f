package main

import (
	"strings"
	"testing"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/server"
)

func TestItWinsEveryEpisode(t *testing.T) {
	running, err := server.Start(server.Config{Envs: envs.Worlds(envs.Config{})})
	if err != nil {
		t.Fatal(err)
	}
	defer running.Close()
	var out strings.Builder
	if err := run(running.URL(), &out); err != nil {
		t.Fatal(err)
	}
	if strings.Count(out.String(), "success") != 5 {
		t.Errorf("want five successes, got:\n%s", &out)
	}
}
