// Package conformance tests any server against the protocol, with one named check for each rule.
// It asks only for what the protocol's core fixes, and writes its own messages rather than use the Go client.
package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mashgym/mashgym/protocol"
)

// Check tests one rule.
type Check struct {
	Name, Rule string
	run        func(*probe)
}

// Checks is the whole suite.
var Checks = slices.Concat(messageChecks, episodeChecks, snapshotChecks, optionChecks)

// ErrSkipped is wrapped by the result of a check that the environment gives no way to try.
var ErrSkipped = errors.New("not applicable")

// Suite runs checks against one environment of one server.
type Suite struct {
	Env     protocol.EnvInfo
	address string
	options []protocol.DialOption
}

// New asks a server for its environments and picks one: the first, if env is empty.
func New(ctx context.Context, address, env string, options ...protocol.DialOption) (*Suite, error) {
	s := &Suite{address: address, options: options}
	return s, s.Run(ctx, Check{run: func(p *probe) {
		listed := as[[]protocol.EnvInfo](p.ok(message{"op": "list"}), "envs")
		i := slices.IndexFunc(listed, func(e protocol.EnvInfo) bool { return env == "" || e.ID == env })
		need(i >= 0, "the server lists no environment %q", env)
		s.Env = listed[i]
	}})
}

// Run tries one check on connections of its own, and returns nil if the server passes.
func (s *Suite) Run(ctx context.Context, check Check) (err error) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case verdict:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	check.run(s.connect(ctx))
	return nil
}

// A verdict ends a check early, as testing.T.Fatal ends a test. It never leaves Run.
type verdict struct{ err error }

func need(ok bool, format string, args ...any) {
	if !ok {
		panic(verdict{fmt.Errorf(format, args...)})
	}
}

func must(err error) { need(err == nil, "%w", err) }

func skipUnless(ok bool, why string) { need(ok, "%w: %s", ErrSkipped, why) }
