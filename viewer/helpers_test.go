package viewer

import (
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/envs/letters"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = time.Minute

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rig is a server with a viewer.
type rig struct {
	*server.Server
	t     testing.TB
	hub   *Hub
	token string
}

// blind is an environment that has no picture.
func blind() envs.Spec {
	return envs.Spec{ID: "Blind-v0", Open: func(options map[string]any, limits envs.Limits) (*envs.Family, error) {
		family := must(letters.Spec().Open(options, limits))
		sighted := family.New
		family.New = func() envs.Env { return struct{ envs.Env }{sighted()} }
		return family, nil
	}}
}

func newRig(t testing.TB, token string) *rig {
	specs := append(catalog.All(envs.Config{}), blind())
	hub := New(specs, server.DefaultLimits.Env())
	// A client held for longer than the stall limit must outlive it.
	s := must(server.Start(server.Config{
		Envs: specs, Token: token, Watchers: []server.Watcher{hub}, Page: hub, Limits: server.Limits{Stall: time.Second},
	}))
	t.Cleanup(func() { check(t, s.Close()) })
	return &rig{s, t, hub, token}
}

// connect makes a batch and resets it.
func (r *rig) connect(m protocol.Make) (*protocol.Client, *protocol.Result) {
	c := must(protocol.Dial(r.t.Context(), r.URL(), protocol.WithToken(r.token)))
	r.t.Cleanup(func() { c.Close() })
	must(c.Make(m))
	return c, must(c.Reset(protocol.Seeded(1, c.Spec().NumEnvs)))
}

func (r *rig) sit() *Seat {
	seat := r.hub.Sit()
	r.t.Cleanup(seat.Close)
	seat.FollowNewest()
	return seat
}

func taught(numEnvs int, mode protocol.Autoreset) protocol.Make {
	return protocol.Make{Env: "BlueThenRed-v0", NumEnvs: numEnvs, Autoreset: mode, Options: map[string]any{"teacher": true, "debug": true}}
}

// stepping steps a client of one environment in the background, and reports each step.
func stepping(c *protocol.Client, steps int) <-chan error {
	done := make(chan error, steps)
	go func() {
		for range steps {
			_, err := c.Step([]int{2})
			done <- err
		}
	}()
	return done
}

func expectSteps(t *testing.T, done <-chan error, n int) {
	t.Helper()
	for range n {
		select {
		case err := <-done:
			check(t, err)
		case <-time.After(patience):
			t.Fatal("the client is still held")
		}
	}
}

func expectHeld(t *testing.T, done <-chan error, wait time.Duration) {
	t.Helper()
	select {
	case err := <-done:
		t.Fatalf("the client was not held (error %v)", err)
	case <-time.After(wait):
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
