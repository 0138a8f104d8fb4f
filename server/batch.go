package server

import (
	"fmt"
	"sync/atomic"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
)

// Batch is a set of environments in this process, stepped across the cores. It is what a
// connection drives, and satisfies protocol.Batch. A refused call returns a *protocol.Error
// and changes nothing. It is not safe for concurrent use.
type Batch struct {
	plan
	slots []slot
	// started is false until every environment has an episode.
	started bool
	// stale is true when the rows are not where the last call left them.
	stale bool
	label string // of snapshots, made when first needed

	frame   *protocol.Frame
	now     *rows
	final   *rows // only in SameStep mode
	stepped protocol.Result
	result  protocol.Result

	crew                          *crew
	stepAll, beginAll, observeAll job
	// The arguments of the call in progress, for the jobs.
	actions []int
	reset   protocol.Reset
	states  []saved
	broken  atomic.Pointer[error]
}

type slot struct {
	env     envs.Env
	entropy uint64 // the seed if the first reset gives none
	ended   bool
	began   bool // the last call started or restored an episode
	refused error
}

// Spec describes the batch.
func (b *Batch) Spec() protocol.Spec { return b.spec }

// Family is what the batch's environments share.
func (b *Batch) Family() *envs.Family { return b.family }

// Env is environment i, to be read but not changed. It is nil before the first reset.
func (b *Batch) Env(i int) envs.Env {
	if !b.started {
		return nil
	}
	return b.slots[i].env
}

// Began reports whether the last call started an episode in environment i, or restored one.
func (b *Batch) Began(i int) bool { return b.slots[i].began }

// Close frees the batch.
func (b *Batch) Close() { b.abandon() }

// Step takes one action in each environment.
func (b *Batch) Step(actions []int) (*protocol.Result, error) {
	if err := b.checkStep(actions); err != nil {
		return nil, err
	}
	b.actions = actions
	b.crew.run(&b.stepAll)
	res := &b.stepped
	if b.final != nil {
		res.FinalObs, res.FinalInfo = b.gatherFinals()
	}
	return b.finish(res)
}

func (b *Batch) checkStep(actions []int) error {
	if !b.started {
		return errNotStarted
	}
	if len(actions) != len(b.slots) {
		return b.wrongLength("actions", len(actions))
	}
	for i, action := range actions {
		if n := b.spec.ActionSpace.N; action < 0 || action >= n {
			return protocol.Errorf(protocol.BadRequest, "actions: entry %d: got %d, want 0 to %d", i, action, n-1)
		}
		if b.slots[i].ended && b.spec.Autoreset == protocol.Disabled {
			return protocol.Errorf(protocol.OutOfOrder, "actions: environment %d has ended and autoreset is disabled, so reset it first", i)
		}
	}
	return nil
}

var errNotStarted = protocol.Errorf(protocol.OutOfOrder, "the batch has no episodes yet: send reset first")

func (b *Batch) wrongLength(field string, got int) error {
	return protocol.Errorf(protocol.BadRequest, "%s: got %d entries, want %d, one for each environment", field, got, len(b.slots))
}

// stepOne is the whole of autoreset.
func (b *Batch) stepOne(i int) {
	s := &b.slots[i]
	var outcome envs.Outcome
	if s.began = s.ended; s.began {
		s.env.Reset()
	} else {
		outcome = s.env.Step(b.actions[i])
	}
	s.ended = outcome.Terminated || outcome.Truncated
	b.stepped.Reward[i], b.stepped.Terminated[i], b.stepped.Truncated[i] = outcome.Reward, outcome.Terminated, outcome.Truncated
	if s.ended && b.final != nil {
		b.fill(b.final, i)
		s.env.Reset()
		s.ended, s.began = false, true
	}
	b.fill(b.now, i)
}

func (b *Batch) fill(r *rows, i int) {
	if err := r.fill(i, b.slots[i].env); err != nil {
		b.broken.Store(new(fmt.Errorf("cannot observe environment %d: %w", i, err)))
	}
}

// gatherFinals closes up the rows of the episodes that have just ended.
func (b *Batch) gatherFinals() (protocol.Observation, protocol.Info) {
	n := 0
	for i := range b.slots {
		if b.slots[i].began {
			if i != n {
				b.final.move(n, i)
			}
			n++
		}
	}
	if n == 0 {
		return protocol.Observation{}, nil
	}
	b.final.show(n)
	return b.final.obs, b.final.info
}

func (b *Batch) finish(res *protocol.Result) (*protocol.Result, error) {
	if err := b.broken.Load(); err != nil {
		// The client has missed a result, so it may go on only from a full reset.
		b.broken.Store(nil)
		b.started = false
		return nil, *err
	}
	b.started, b.stale = true, false
	res.Obs, res.Info = b.now.obs, b.now.info
	return res, nil
}

// Reset starts episodes.
func (b *Batch) Reset(r protocol.Reset) (*protocol.Result, error) {
	for _, list := range [...]struct {
		field string
		n     int
	}{{"seeds", len(r.Seeds)}, {"mask", len(r.Mask)}, {"poses", len(r.Poses)}} {
		if list.n != 0 && list.n != len(b.slots) {
			return nil, b.wrongLength(list.field, list.n)
		}
	}
	b.reset, b.states = r, nil
	return b.begin("mask", len(r.Poses) > 0)
}

// chosen reports whether the reset or restore in progress concerns environment i.
func (b *Batch) chosen(i int) bool {
	if b.states != nil {
		return b.states[i].state != nil
	}
	return len(b.reset.Mask) == 0 || b.reset.Mask[i]
}

// begin carries out a reset or restore. Only an environment can judge a pose
// or a state, so where it may refuse, all are saved first and put back after.
func (b *Batch) begin(chooser string, mayRefuse bool) (*protocol.Result, error) {
	var before [][]byte
	if mayRefuse && b.started {
		before = make([][]byte, len(b.slots))
	}
	for i := range b.slots {
		if !b.started && !b.chosen(i) {
			return nil, protocol.Errorf(protocol.OutOfOrder, "%s: leaves out environment %d, which has no episode yet", chooser, i)
		}
		if before != nil && b.chosen(i) {
			before[i] = b.slots[i].env.AppendState([]byte{})
		}
	}
	b.crew.run(&b.beginAll)
	if mayRefuse {
		if err := b.undoIfRefused(before); err != nil {
			return nil, err
		}
	}
	b.crew.run(&b.observeAll)
	return b.finish(&b.result)
}

func (b *Batch) beginOne(i int) {
	s := &b.slots[i]
	s.refused = nil
	if !b.chosen(i) {
		return
	}
	if b.states != nil {
		s.refused = s.env.SetState(b.states[i].state)
		return
	}
	if seeds := b.reset.Seeds; len(seeds) > 0 && seeds[i] != nil {
		s.env.Seed(*seeds[i])
	} else if !b.started {
		s.env.Seed(s.entropy)
	}
	s.env.Reset()
	if poses := b.reset.Poses; len(poses) > 0 && poses[i] != nil {
		if placer, ok := s.env.(envs.Placer); ok {
			s.refused = placer.Place(*poses[i])
		} else {
			s.refused = protocol.Errorf(protocol.Unsupported, "%s takes no start pose", b.spec.Env)
		}
	}
}

func (b *Batch) undoIfRefused(before [][]byte) error {
	code, field := protocol.BadRequest, "poses"
	if b.states != nil {
		code, field = protocol.BadSnapshot, "states"
	}
	for i := range b.slots {
		refused := b.slots[i].refused
		if refused == nil {
			continue
		}
		for k, state := range before {
			if state == nil {
				continue
			}
			if err := b.slots[k].env.SetState(state); err != nil {
				b.started = false
				return fmt.Errorf("environment %d refuses its own state: %w", k, err)
			}
		}
		return blame(code, fmt.Sprintf("%s: entry %d", field, i), refused)
	}
	return nil
}

func (b *Batch) observeOne(i int) {
	s := &b.slots[i]
	if s.began = b.chosen(i); s.began {
		s.ended = b.states != nil && b.states[i].ended
	}
	if s.began || b.stale {
		b.fill(b.now, i)
	}
}

// share sends the next call's observations to memory at offset or, if that is -1, into the reply.
func (b *Batch) share(memory []byte, offset int) {
	b.frame.Share(memory, offset)
	b.now.bind(b.frame.Obs)
	b.stale = true
}
