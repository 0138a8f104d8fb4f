// Package reproduce measures the transfer methods: in the gridworld study of Machado's thesis, and in 3D rooms.
package reproduce

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/mashgym/mashgym/protocol"
)

// Bench is what a study runs on.
type Bench struct {
	// Make returns a batch and the function that frees it. Several goroutines call it.
	Make func(protocol.Make) (protocol.Batch, func(), error)
	// Progress hears of each finished run, out of the stage's total.
	Progress func(stage string, done, total int)
	// Runs is how often each method is repeated in each setting.
	Runs int
	Seed uint64
}

const maxRuns = 1000

// parallel does a stage's jobs on every core. Each has its own seed and place for its result, so their order is immaterial.
func (b Bench) parallel(ctx context.Context, stage string, jobs []func() error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var turn sync.Mutex
	done := 0
	for _, job := range jobs {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			err := job()
			turn.Lock()
			defer turn.Unlock()
			done++
			b.Progress(stage, done, len(jobs))
			return err
		})
	}
	return group.Wait()
}

func (b Bench) check() error {
	if b.Runs < 1 || b.Runs > maxRuns {
		return fmt.Errorf("runs must be from 1 to %d, not %d", maxRuns, b.Runs)
	}
	return nil
}

// with lends one environment to a job. Learning one episode at a time gives a schedule each gain before its next plan.
func (b Bench) with(env string, options map[string]any, job func(protocol.Batch) error) error {
	batch, free, err := b.Make(protocol.Make{Env: env, NumEnvs: 1, Options: options})
	if err != nil {
		return err
	}
	defer free()
	return job(batch)
}
