package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/server"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"agent": main})
}

// TestScripts runs testdata/*.txtar. $SERVER is a server that asks for the token "sesame", and
// $STOPPED is a socket in the script's own folder, where nothing listens.
func TestScripts(t *testing.T) {
	start := func() *server.Server {
		s, err := server.Start(server.Config{Envs: catalog.All(envs.Config{}), Token: "sesame"})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { s.Close() })
		return s
	}
	running := start()
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("SERVER", running.URL())
		env.Setenv("STOPPED", "ws+unix://"+env.WorkDir+"/stopped.sock")
		return nil
	}})
}
