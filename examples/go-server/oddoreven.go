package main

import (
	"encoding/binary"
	"errors"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/world3d"
)

// oddOrEven is an environment made from nothing. The server adds batches and autoreset.
var oddOrEven = envs.Spec{
	ID:          "OddOrEven-v0",
	Description: "Say whether a byte is odd or even (+1).",
	Open: func(options map[string]any, _ envs.Limits) (*envs.Family, error) {
		// It has no options, so this refuses any.
		if _, err := envs.DecodeOptions(struct{}{}, options); err != nil {
			return nil, err
		}
		return &envs.Family{
			Layout:  "one byte",
			Actions: []string{"even", "odd"},
			Space:   protocol.Space{Type: protocol.Box, DType: protocol.Uint8, Shape: []int{1}, High: 255},
			New:     func() envs.Env { return &question{} },
		}, nil
	},
}

// question's fields are exported so that encoding/binary can save them.
type question struct {
	Random world3d.Random
	Number uint8
	Right  bool
}

func (q *question) Seed(seed uint64) {
	// Start from a draw, so that neighbouring seeds share nothing.
	q.Random = world3d.Random(seed)
	q.Random = world3d.Random(q.Random.Uint64())
}

func (q *question) Reset() { q.Number, q.Right = uint8(q.Random.Uint64()), false }

func (q *question) Step(action int) envs.Outcome {
	if q.Right = action == int(q.Number%2); q.Right {
		return envs.Outcome{Reward: 1, Terminated: true}
	}
	return envs.Outcome{Terminated: true}
}

func (q *question) Success() bool { return q.Right }

func (q *question) Observe(obs [][]byte) error {
	obs[0][0] = q.Number
	return nil
}

func (q *question) Info([][]byte) {}

func (q *question) AppendState(dst []byte) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, q) // it fails only for a type of no fixed size
	return dst
}

func (q *question) SetState(state []byte) error {
	if len(state) != binary.Size(q) {
		return errors.New("not a state of OddOrEven-v0")
	}
	_, err := binary.Decode(state, binary.LittleEndian, q)
	return err
}
