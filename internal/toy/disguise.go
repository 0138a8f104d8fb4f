package toy

import (
	"math/rand/v2"

	"github.com/mashgym/mashgym/protocol"
)

// Disguised is a batch with its actions renumbered, its features shuffled, and the coding of a
// random half of them inverted. A blind learner does as well on it.
type Disguised struct {
	protocol.Batch
	// Actions and Features give the original number of each.
	Actions, Features []int

	flips   []byte
	actions []int
	obs     []byte
	result  protocol.Result
}

// Disguise wraps a batch of uint8 features.
func Disguise(batch protocol.Batch, seed uint64) *Disguised {
	random, spec := rand.New(rand.NewPCG(seed, 0)), batch.Spec()
	n := spec.ObservationSpace.DType.Bytes(spec.ObservationSpace.Shape)
	d := &Disguised{
		Batch: batch, Actions: random.Perm(spec.ActionSpace.N), Features: random.Perm(n),
		flips: make([]byte, n), actions: make([]int, spec.NumEnvs), obs: make([]byte, n*spec.NumEnvs),
	}
	for f := range d.flips {
		d.flips[f] = byte(255 * random.IntN(2))
	}
	return d
}

// Reset implements protocol.Batch.
func (d *Disguised) Reset(request protocol.Reset) (*protocol.Result, error) {
	return d.disguise(d.Batch.Reset(request))
}

// Step implements protocol.Batch.
func (d *Disguised) Step(actions []int) (*protocol.Result, error) {
	for i, action := range actions {
		d.actions[i] = d.Actions[action]
	}
	return d.disguise(d.Batch.Step(d.actions))
}

func (d *Disguised) disguise(result *protocol.Result, err error) (*protocol.Result, error) {
	if err != nil {
		return nil, err
	}
	d.result = *result
	d.result.Obs.Data = d.obs
	for i := range d.actions {
		from, to := result.Obs.Row(i), d.result.Obs.Row(i)
		for f, original := range d.Features {
			to[f] = from[original] ^ d.flips[f]
		}
	}
	return &d.result, nil
}
