// Package gridworld is the Gridworld-v0 environment: find the exit of a grid of rooms, with noisy moves.
package gridworld

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
)

// ID names the environment.
const ID = "Gridworld-v0"

// DefaultNoise is the share of moves that go in a random direction, unless the noise option says otherwise.
const DefaultNoise = 0.1

type options struct {
	Map string `option:"map"`
	// Level is a map's text or bytes, which replaces the built-in one. It is nil for none, since an empty file is a mistake.
	Level    any     `option:"level"`
	Noise    float64 `option:"noise" min:"0" max:"1"`
	MaxSteps int     `option:"max_steps" min:"1" max:"1000000000"`
}

var defaults = options{Map: Rooms20, Noise: DefaultNoise, MaxSteps: 200}

// Spec is the environment's row in the table.
func Spec() envs.Spec {
	return envs.Spec{
		ID:          ID,
		Description: "Find the exit of a grid of rooms; one move in ten goes astray",
		Maps:        []string{Rooms20, Rooms40},
		Defaults:    envs.EncodeOptions(defaults),
		Open:        open,
	}
}

// bytesPerCell covers a cell's kind, its links and its place among the starts.
const bytesPerCell = 1 + 4*Moves + 4

func open(given map[string]any, limits envs.Limits) (*envs.Family, error) {
	o, err := envs.DecodeOptions(defaults, given)
	if err != nil {
		return nil, err
	}
	grid, err := BuiltIn(o.Map)
	if err != nil {
		return nil, fmt.Errorf("option map: %w", err)
	}
	if file, ok := o.Level.([]byte); ok {
		o.Level = string(file)
	}
	if o.Level != nil {
		if grid, err = custom(o.Level, limits); err != nil {
			return nil, fmt.Errorf("option level: %w", err)
		}
	}
	return &envs.Family{
		Options: envs.EncodeOptions(o),
		// Walls do not change what a cell's number means, so policies carry over between maps of one size.
		Layout:      fmt.Sprintf("grid/%dx%d", grid.Width, grid.Height),
		Actions:     actionNames,
		Space:       protocol.Space{Type: protocol.Discrete, N: len(grid.Cells)},
		SharedBytes: len(grid.Cells) * bytesPerCell,
		EnvBytes:    64,
		New: func() envs.Env {
			return &env{grid: grid, slip: uint64(o.Noise * (1 << 32)), maxSteps: uint32(o.MaxSteps), cell: grid.Starts[0]}
		},
	}, nil
}

func custom(level any, limits envs.Limits) (*Grid, error) {
	text, ok := level.(string)
	if !ok {
		return nil, errors.New("must be the text of a map")
	}
	if need := len(text) * bytesPerCell; limits.Bytes > 0 && need > limits.Bytes {
		return nil, fmt.Errorf("the map needs %d bytes, over the limit of %d", need, limits.Bytes)
	}
	return Parse(text)
}

type env struct {
	grid     *Grid
	slip     uint64 // the noise, out of 2^32
	maxSteps uint32

	// Each episode has its own stream, so that its start does not depend on how earlier ones were played.
	episodes, moves rand.PCG
	cell            int32
	steps           uint32
}

func (e *env) Seed(seed uint64) { e.episodes.Seed(seed, seed) }

func (e *env) Reset() {
	e.moves.Seed(e.episodes.Uint64(), e.episodes.Uint64())
	e.cell, e.steps = e.grid.Starts[e.moves.Uint64()%uint64(len(e.grid.Starts))], 0
}

func (e *env) Step(action int) envs.Outcome {
	if draw := e.moves.Uint64(); draw>>32 < e.slip {
		action = int(draw % Moves)
	}
	e.cell = e.grid.Next[e.cell][action]
	e.steps++
	if e.Success() {
		return envs.Outcome{Reward: 1, Terminated: true}
	}
	return envs.Outcome{Truncated: e.steps >= e.maxSteps}
}

func (e *env) Success() bool { return e.grid.Cells[e.cell] == Exit }

func (e *env) Observe(obs [][]byte) error {
	binary.LittleEndian.PutUint64(obs[0], uint64(e.cell))
	return nil
}

func (e *env) Info([][]byte) {}

// A state is its version, the cell, the step count and the two random streams.
const (
	stateVersion = 1
	streamBytes  = 20
	stateBytes   = 9 + 2*streamBytes
)

func (e *env) AppendState(dst []byte) []byte {
	dst = append(dst, stateVersion)
	dst = binary.LittleEndian.AppendUint32(dst, uint32(e.cell))
	dst = binary.LittleEndian.AppendUint32(dst, e.steps)
	dst, _ = e.episodes.AppendBinary(dst) // a PCG never fails to encode
	dst, _ = e.moves.AppendBinary(dst)
	return dst
}

func (e *env) SetState(state []byte) error {
	if len(state) != stateBytes || state[0] != stateVersion {
		return fmt.Errorf("not a version %d gridworld state", stateVersion)
	}
	next := *e
	next.cell, next.steps = int32(binary.LittleEndian.Uint32(state[1:])), binary.LittleEndian.Uint32(state[5:])
	if next.cell < 0 || int(next.cell) >= len(e.grid.Cells) || e.grid.Cells[next.cell] == Wall || next.steps > e.maxSteps {
		return errors.New("the state's cell or step count does not fit this gridworld")
	}
	streams := state[9:]
	err := errors.Join(next.episodes.UnmarshalBinary(streams[:streamBytes]), next.moves.UnmarshalBinary(streams[streamBytes:]))
	if err != nil {
		return fmt.Errorf("the state's random stream: %w", err)
	}
	*e = next
	return nil
}
