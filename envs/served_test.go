package envs_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
	"github.com/mashgym/mashgym/server/recording"
	"github.com/mashgym/mashgym/world3d/tasks"
)

// must takes the results of a call that the test cannot go on without.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryPairAndLevelIsServedRestoredAndReplayed(t *testing.T) {
	var requests []protocol.Make
	for task, on := range tasks.Pairs {
		requests = append(requests, protocol.Make{Env: task.ID, Options: options{"map": on.Name}})
	}
	for _, path := range must(filepath.Glob("../examples/levels/*.yaml")) {
		requests = append(requests, protocol.Make{Env: tasks.BlueThenRed.ID, Options: options{"level": must(os.ReadFile(path))}})
	}
	if testing.Short() {
		requests = requests[len(requests)-10:]
	}
	table, dir := envs.Worlds(envs.Config{}), t.TempDir()
	recorder := must(recording.NewRecorder(dir, 1<<30, slog.New(slog.DiscardHandler)))
	running := must(server.Start(server.Config{Envs: table, Watchers: []server.Watcher{recorder}}))
	defer running.Close()
	client := must(protocol.Dial(t.Context(), running.URL()))
	defer client.Close()

	const steps = 40
	for i, request := range requests {
		maps.Copy(request.Options, options{"observation": everyKind, "width": 32, "height": 24, "features": 99, "teacher": true, "debug": true, "max_steps": 70})
		must(client.Make(request))
		play := func(result *protocol.Result) (trace []byte) {
			for range steps {
				result = must(client.Step([]int{int(result.Info["teacher_action"].Data[0])}))
				trace = fmt.Append(trace, result.Reward, result.Info, xxhash.Sum64(result.Obs.Dict["rgb"].Data))
			}
			return append(trace, must(client.Render(0, envs.TopView)).Pix...)
		}
		started := must(client.Reset(protocol.Reset{Seeds: []*uint64{new(uint64(i))}}))
		play(started)
		states := must(client.Snapshot())
		// This stretch crosses an episode's end.
		if first := play(must(client.Restore(states))); !bytes.Equal(play(must(client.Restore(states))), first) {
			t.Errorf("request %d, for %s, has two futures from one snapshot", i, request.Env)
		}
	}
	if err := errors.Join(client.Close(), running.Close()); err != nil {
		t.Fatal(err)
	}

	paths := must(filepath.Glob(filepath.Join(dir, "*"+recording.Extension)))
	if len(paths) != len(requests) {
		t.Fatalf("%d recordings of %d batches", len(paths), len(requests))
	}
	for _, path := range paths {
		replay := must(recording.Open(bytes.NewReader(must(os.ReadFile(path))), table, server.DefaultLimits))
		if report := must(replay.Verify()); report != (recording.Report{Steps: 3 * steps, Episodes: report.Episodes}) {
			t.Errorf("%s replays with %+v", replay.Env, report)
		}
		replay.Close()
	}
}
