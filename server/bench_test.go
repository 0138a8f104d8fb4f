package server

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
)

// BenchmarkStep compares the ways to a batch. Run it with -cpu 1,2.
func BenchmarkStep(b *testing.B) {
	table := catalog.All(envs.Config{})
	remote := func(listen string) func(*testing.B, protocol.Make) protocol.Batch {
		return func(b *testing.B, m protocol.Make) protocol.Batch {
			return running(b, start(b, Config{Envs: table, Listen: listen}), m)
		}
	}
	ways := []struct {
		name string
		open func(*testing.B, protocol.Make) protocol.Batch
	}{
		{"in-process", func(b *testing.B, m protocol.Make) protocol.Batch { return ok(NewBatch(table, m))(b) }},
		{"tcp", remote("")},
		{"unix", remote("unix:" + filepath.Join(b.TempDir(), "s"))},
	}
	for _, env := range []string{"BlueThenRed-v0", "Gridworld-v0"} {
		for _, n := range []int{1, 16, 64} {
			for _, way := range ways {
				b.Run(fmt.Sprintf("%s/%d/%s", env, n, way.name), func(b *testing.B) {
					benchmarkSteps(b, way.open(b, protocol.Make{Env: env, NumEnvs: n}))
				})
			}
		}
	}
}

func benchmarkSteps(b *testing.B, batch protocol.Batch) {
	actions := make([]int, batch.Spec().NumEnvs)
	ok(batch.Reset(protocol.Seeded(1, len(actions))))(b)
	b.ReportAllocs()
	for t := 0; b.Loop(); t++ {
		for i := range actions {
			actions[i] = (t/8 + i) % 4
		}
		if _, err := batch.Step(actions); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*len(actions))/b.Elapsed().Seconds(), "steps/s")
}
