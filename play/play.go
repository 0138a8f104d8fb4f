// Package play runs episodes on a batch of environments, for learning and for evaluation.
package play

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/mashgym/mashgym/protocol"
)

// Player is the memory of one episode.
type Player interface {
	// Act gets the observation's bytes and the reward of the last action, which is 0 at first.
	// It must not keep obs.
	Act(obs []byte, reward float32) (action int)
}

// Quit is the action by which a player gives up its episode.
const Quit = -1

// Policy makes the player of one episode. All the player's randomness comes from the seed.
type Policy func(seed uint64) Player

// Rand returns a player's random stream, which shares nothing with the episode's of that seed.
func Rand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x706c61796572)) }

// Outcome is the result of one episode.
type Outcome struct {
	Return  float64
	Length  int
	Success bool // for reports: no learner may read it
}

// Add counts environment i's share of a step, and reports whether that ended its episode.
func (o *Outcome) Add(step *protocol.Result, i int) (ended bool) {
	o.Return += float64(step.Reward[i])
	o.Length++
	ended = step.Ended(i)
	o.Success = ended && step.Info.Success(i)
	return ended
}

// Ending is how an episode finished. After a Quit neither flag is set.
type Ending struct {
	Outcome
	// Obs and Reward answer the last action. Obs holds only during the call that gets it.
	Obs                   []byte
	Reward                float32
	Terminated, Truncated bool
}

// Episode is one seeded episode to play.
type Episode struct {
	Seed   uint64
	Player Player
	Done   func(Ending) // optional
}

// IdleSeed is the seed of an environment that has nothing to play.
const IdleSeed uint64 = 0

// Run keeps every environment of a batch playing the episodes that next hands out, until next
// has returned nil and all have ended. An environment with nothing to play takes action 0.
func Run(batch protocol.Batch, next func() *Episode) error { return For(batch, math.MaxInt, next) }

// For is Run for at most that many steps, counting every environment's. The episodes still in
// play then are dropped, and their Done is not called.
func For(batch protocol.Batch, steps int, next func() *Episode) error {
	spec := batch.Spec()
	if spec.Autoreset == protocol.SameStep {
		return errors.New("playing episodes needs a batch whose autoreset is next_step or disabled")
	}
	if spec.ObservationSpace.Type == protocol.Dict {
		return errors.New("the agent needs one observation, not a list of them")
	}
	r := runner{batch: batch, next: next, rows: make([]row, spec.NumEnvs), actions: make([]int, spec.NumEnvs)}
	for i := range r.rows {
		r.begin(i)
	}
	for range steps / spec.NumEnvs {
		if err := r.choose(); err != nil || !r.busy() {
			return err
		}
		if err := r.step(); err != nil {
			return err
		}
	}
	return nil
}

// row is one environment of the batch.
type row struct {
	episode *Episode // nil when idle
	ending  Ending   // so far
	stale   bool     // needs a reset
	chosen  bool     // has its action for the coming step
}

type runner struct {
	batch   protocol.Batch
	next    func() *Episode
	rows    []row
	actions []int
	result  *protocol.Result
	stale   bool // some row is
}

func (r *runner) busy() bool {
	for i := range r.rows {
		if r.rows[i].episode != nil {
			return true
		}
	}
	return false
}

func (r *runner) begin(i int) {
	r.rows[i], r.actions[i], r.stale = row{episode: r.next(), stale: true}, 0, true
}

func (r *runner) finish(i int) {
	if w := &r.rows[i]; w.episode != nil && w.episode.Done != nil {
		w.ending.Obs = r.result.Obs.Row(i)
		w.episode.Done(w.ending)
	}
	r.begin(i)
}

// choose gets an action from every player, replacing those that quit.
func (r *runner) choose() error {
	for again := true; again && r.busy(); {
		again = false
		if err := r.reset(); err != nil {
			return err
		}
		for i := range r.rows {
			w := &r.rows[i]
			if w.episode == nil || w.chosen {
				continue
			}
			r.actions[i], w.chosen = w.episode.Player.Act(r.result.Obs.Row(i), w.ending.Reward), true
			if r.actions[i] == Quit {
				r.finish(i)
				again = true
			}
		}
	}
	return nil
}

func (r *runner) reset() (err error) {
	if !r.stale {
		return nil
	}
	r.stale = false
	request := protocol.Reset{Seeds: make([]*uint64, len(r.rows)), Mask: make([]bool, len(r.rows))}
	for i := range r.rows {
		if w := &r.rows[i]; w.stale {
			request.Mask[i], request.Seeds[i], w.stale = true, new(IdleSeed), false
			if w.episode != nil {
				*request.Seeds[i] = w.episode.Seed
			}
		}
	}
	if r.result, err = r.batch.Reset(request); err != nil {
		return fmt.Errorf("reset: %w", err)
	}
	return nil
}

func (r *runner) step() (err error) {
	if r.result, err = r.batch.Step(r.actions); err != nil {
		return fmt.Errorf("step: %w", err)
	}
	for i := range r.rows {
		r.rows[i].chosen = false
		e := &r.rows[i].ending
		e.Reward, e.Terminated, e.Truncated = r.result.Reward[i], r.result.Terminated[i], r.result.Truncated[i]
		if e.Add(r.result, i) {
			r.finish(i)
		}
	}
	return nil
}
