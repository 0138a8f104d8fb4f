//go:build soak

package server

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
)

const (
	soakConnections = 256
	soakSteps       = 10_000_000
)

func liveHeap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func TestSoak(t *testing.T) {
	table := catalog.All(envs.Config{})
	s := start(t, Config{Envs: table})
	for _, row := range table { // textures and plans are built once, on first use
		ok(NewBatch(table, protocol.Make{Env: row.ID}))(t).Close()
	}
	idle, atRest := goleak.IgnoreCurrent(), liveHeap()

	var steps, visits atomic.Int64
	clients, ctx := errgroup.WithContext(t.Context())
	for seed := range uint64(soakConnections) {
		clients.Go(func() error {
			random := rand.New(rand.NewPCG(seed, 0))
			for steps.Load() < soakSteps && ctx.Err() == nil {
				visits.Add(1)
				if err := visit(t, s, table[random.IntN(len(table))], random, &steps); err != nil {
					return err
				}
			}
			return nil
		})
	}
	var heap []float64
	for next := int64(soakSteps / 40); next < soakSteps && ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		if steps.Load() >= next {
			heap, next = append(heap, liveHeap()), next+soakSteps/40
		}
	}
	ok(0, clients.Wait())(t)
	waitForConnections(t, s, 0)
	goleak.VerifyNone(t, idle)

	runtime.GC() // a second one empties the pools
	early, late, after := median(heap[:len(heap)/3]), median(heap[2*len(heap)/3:]), liveHeap()
	t.Logf("%d steps over %d connections; live MiB: %.1f at rest, %.1f early, %.1f late, %.1f after", steps.Load(), visits.Load(), atRest, early, late, after)
	if late > 1.2*early || after > atRest+4 || metric(t, s, "mashgym_panics_total") > 0 {
		t.Error("memory grew, or a connection panicked")
	}
}

// visit is one connection's life: a batch, some steps, and an end that is seldom polite.
func visit(t *testing.T, s *Server, row envs.Spec, random *rand.Rand, steps *atomic.Int64) error {
	if random.IntN(4) == 0 {
		return visitRudely(t, s, random)
	}
	c, err := protocol.Dial(t.Context(), s.URL())
	if err != nil {
		return err
	}
	defer c.Close()
	m := protocol.Make{Env: row.ID, NumEnvs: 1 + random.IntN(16), Autoreset: modes[random.IntN(2)]}
	if _, is3D := row.Defaults["observation"]; is3D {
		m.Options = fields{"width": 40, "height": 30, "features": 1000, "max_steps": 50, "observation": []string{"features", "rgb"}[random.IntN(2)]}
	}
	if _, err := c.Make(m); err != nil {
		return err
	}
	_, err = c.Reset(protocol.Reset{})
	actions := make([]int, m.NumEnvs)
	for left := random.IntN(400); left > 0 && err == nil; left-- {
		for i := range actions {
			actions[i] = random.IntN(c.Spec().ActionSpace.N)
		}
		if _, err = c.Step(actions); err == nil && left%100 == 0 {
			var states [][]byte
			if states, err = c.Snapshot(); err == nil {
				_, err = c.Restore(states)
			}
		}
		steps.Add(int64(len(actions)))
	}
	return err
}

// visitRudely hangs up with replies unread, or in the middle of a message.
func visitRudely(t *testing.T, s *Server, random *rand.Rand) error {
	socket, err := protocol.DialSocket(t.Context(), s.URL())
	if err != nil {
		return err
	}
	defer socket.Close()
	r := raw{socket, t}
	r.send(fields{"op": "make", "env": "BlueThenRed-v0", "options": fields{"observation": "rgb"}})
	r.send(fields{"op": "reset"})
	for range random.IntN(10) {
		r.send(fields{"op": "step", "actions": []int{random.IntN(5)}})
	}
	_, err = socket.NetConn().Write(append(frameHead(1<<20), make([]byte, 100_000)...)[:random.IntN(100_000)])
	return err
}
