package server

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// The toy's actions.
const (
	wait = iota
	win
	explode
	goBlind
)

type toyOptions struct {
	Bytes    int     `option:"bytes" min:"16"`
	Dict     bool    `option:"dict"`
	MaxSteps int     `option:"max_steps"`
	Micros   float64 `option:"micros"` // that an observation takes
	Note     any     `option:"note"`
}

// toy shows its whole state in its observation, and misbehaves on request.
type toy struct {
	toyOptions
	state struct{ Stream, Steps uint64 }
	won   bool
	blind bool
}

var toys = []envs.Spec{{
	ID: "Toy-v0", Defaults: envs.EncodeOptions(toyOptions{Bytes: 16, MaxSteps: 5}),
	Open: func(given map[string]any, _ envs.Limits) (*envs.Family, error) {
		o, err := envs.DecodeOptions(toyOptions{Bytes: 16, MaxSteps: 5}, given)
		space := protocol.Space{Type: protocol.Box, DType: protocol.Uint8, Shape: []int{o.Bytes}, High: 255}
		if o.Dict {
			space = protocol.Space{Type: protocol.Dict, Spaces: map[string]protocol.Space{"a": space, "b": space}}
		}
		return &envs.Family{
			Options: envs.EncodeOptions(o), Actions: []string{"wait", "win", "explode", "go blind"}, Space: space,
			Info: []envs.Field{{Name: "steps", DType: protocol.Int64}},
			New:  func() envs.Env { return &toy{toyOptions: o} },
		}, err
	},
}}

func (e *toy) Seed(seed uint64) { e.state.Stream = seed }
func (e *toy) Success() bool    { return e.won }

func (e *toy) Reset() {
	var source rand.PCG
	source.Seed(e.state.Stream, 0)
	e.state.Stream, e.state.Steps, e.won, e.blind = source.Uint64(), 0, false, false
}

func (e *toy) Step(action int) envs.Outcome {
	if action == explode {
		panic("the toy exploded")
	}
	e.state.Steps++
	e.won, e.blind = action == win, action == goBlind
	return envs.Outcome{Reward: float32(e.state.Steps), Terminated: e.won, Truncated: !e.won && int(e.state.Steps) >= e.MaxSteps}
}

func (e *toy) Observe(obs [][]byte) error {
	if e.blind {
		return errors.New("the toy is blind")
	}
	for k, part := range obs {
		for filled := len(e.appendCounters(part[:0])); filled < len(part); filled *= 2 {
			copy(part[filled:], part[:filled])
		}
		part[len(part)-1] += byte(k)
	}
	if e.Micros > 0 {
		for start := time.Now(); time.Since(start) < time.Duration(e.Micros*1000); {
		}
	}
	return nil
}

func (e *toy) Info(info [][]byte) { binary.LittleEndian.PutUint64(info[0], e.state.Steps) }

func (e *toy) appendCounters(dst []byte) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(dst, e.state.Stream), e.state.Steps)
}

func (e *toy) AppendState(dst []byte) []byte {
	if e.won {
		return append(e.appendCounters(dst), 1)
	}
	return append(e.appendCounters(dst), 0)
}

func (e *toy) SetState(state []byte) error {
	if len(state) != 17 {
		return errors.New("a toy's state has 17 bytes")
	}
	e.state.Stream, e.state.Steps, e.won = binary.LittleEndian.Uint64(state), binary.LittleEndian.Uint64(state[8:]), state[16] == 1
	return nil
}

func (e *toy) Place(pose protocol.Pose) error {
	if pose.X < 0 {
		return errors.New("that is in a wall")
	}
	return nil
}

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

// ok is for calls that must succeed: ok(f())(t).
func ok[T any](value T, err error) func(fataler) T {
	return func(t fataler) T {
		t.Helper()
		if err != nil {
			t.Fatalf("%v", err)
		}
		return value
	}
}

func makeToys(n int, autoreset protocol.Autoreset, options map[string]any) protocol.Make {
	return protocol.Make{Env: "Toy-v0", NumEnvs: n, Autoreset: autoreset, Options: options}
}
