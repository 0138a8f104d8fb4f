// Package toy has small environments for testing learners, and a disguise for any environment.
package toy

import (
	"math/rand/v2"

	"github.com/mashgym/mashgym/protocol"
)

// Game is one episode of a toy environment.
type Game interface {
	Observe(obs []byte) // which starts as zeros
	// Step returns the reward, and whether the episode is over and won.
	Step(action int) (reward float32, over, won bool)
}

// Env describes a toy environment.
type Env struct {
	Actions, Features, MaxSteps int
	Start                       func(*rand.Rand) Game
}

// Batch is a protocol.Batch of games, which needs a seed and a mask at every reset.
type Batch struct {
	// Steps counts the steps of every environment.
	Steps int

	env    Env
	games  []Game
	ages   []int
	result protocol.Result
}

// NewBatch makes n of an environment.
func (e Env) NewBatch(n int) *Batch {
	return &Batch{env: e, games: make([]Game, n), ages: make([]int, n), result: protocol.Result{
		Obs: protocol.Observation{Tensor: protocol.Tensor{
			DType: protocol.Uint8, Shape: []int{n, e.Features}, Data: make([]byte, n*e.Features),
		}},
		Info:       protocol.Info{"success": {DType: protocol.Bool, Shape: []int{n}, Data: make([]byte, n)}},
		Reward:     make([]float32, n),
		Terminated: make([]bool, n),
		Truncated:  make([]bool, n),
	}}
}

// Spec implements protocol.Batch.
func (b *Batch) Spec() protocol.Spec {
	return protocol.Spec{
		Make:             protocol.Make{Env: "toy", NumEnvs: len(b.games), Autoreset: protocol.Disabled},
		ActionSpace:      protocol.Space{Type: protocol.Discrete, N: b.env.Actions},
		ObservationSpace: protocol.Space{Type: protocol.Box, DType: protocol.Uint8, Shape: []int{b.env.Features}, High: 255},
	}
}

// Reset implements protocol.Batch.
func (b *Batch) Reset(request protocol.Reset) (*protocol.Result, error) {
	for i, reset := range request.Mask {
		if reset {
			b.games[i], b.ages[i] = b.env.Start(rand.New(rand.NewPCG(*request.Seeds[i], 0))), 0
			b.result.Terminated[i], b.result.Truncated[i] = false, false
			b.observe(i)
		}
	}
	return &b.result, nil
}

// Step implements protocol.Batch.
func (b *Batch) Step(actions []int) (*protocol.Result, error) {
	r := &b.result
	for i, action := range actions {
		if r.Ended(i) {
			return nil, protocol.Errorf(protocol.BadRequest, "environment %d has ended", i)
		}
		reward, over, won := b.games[i].Step(action)
		b.ages[i]++
		r.Reward[i], r.Terminated[i], r.Truncated[i] = reward, over, !over && b.ages[i] == b.env.MaxSteps
		if r.Info["success"].Data[i] = 0; won {
			r.Info["success"].Data[i] = 1
		}
		b.observe(i)
	}
	b.Steps += len(actions)
	return r, nil
}

func (b *Batch) observe(i int) {
	clear(b.result.Obs.Row(i))
	b.games[i].Observe(b.result.Obs.Row(i))
}
