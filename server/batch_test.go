package server

import (
	"bytes"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
)

var modes = []protocol.Autoreset{protocol.NextStep, protocol.SameStep, protocol.Disabled}

// shown is one row of a result.
type shown struct {
	obs     string
	steps   int
	success bool
}

func row(obs protocol.Observation, info protocol.Info, i int) shown {
	if obs.Dict != nil {
		obs.Tensor = obs.Dict["a"]
	}
	return shown{string(obs.Row(i)), info["steps"].Int(i), info.Success(i)}
}

// model is what Gymnasium's SyncVectorEnv would do with one toy.
type model struct {
	toy
	ended bool
}

func (m *model) shown() shown {
	return shown{string(m.appendCounters(nil)), int(m.state.Steps), m.won}
}

func (m *model) step(action int, mode protocol.Autoreset) (outcome envs.Outcome, final []shown) {
	if m.ended {
		m.Reset()
	} else {
		outcome = m.Step(action)
	}
	if m.ended = outcome.Terminated || outcome.Truncated; m.ended && mode == protocol.SameStep {
		final, m.ended = []shown{m.shown()}, false
		m.Reset()
	}
	return outcome, final
}

type fullBatch interface {
	protocol.Batch
	Snapshot() ([][]byte, error)
	Restore([][]byte) (*protocol.Result, error)
}

func TestBatchesFollowTheModel(t *testing.T) {
	client := ok(protocol.Dial(t.Context(), start(t, Config{}).URL()))(t)
	t.Run("in process", rapid.MakeCheck(func(t *rapid.T) {
		followModel(t, func(m protocol.Make) fullBatch { return ok(NewBatch(toys, m))(t) })
	}))
	t.Run("through the client", rapid.MakeCheck(func(t *rapid.T) {
		followModel(t, func(m protocol.Make) fullBatch { ok(client.Make(m))(t); return client })
	}))
}

func followModel(t *rapid.T, open func(protocol.Make) fullBatch) {
	n, mode := rapid.IntRange(1, 9).Draw(t, "n"), rapid.SampledFrom(modes).Draw(t, "mode")
	// Slow toys are spread over the cores.
	micros := rapid.SampledFrom([]int{0, 0, 10}).Draw(t, "micros")
	b := open(makeToys(n, mode, fields{"dict": rapid.Bool().Draw(t, "dict"), "micros": micros}))
	models := make([]model, n)
	for i := range models {
		models[i].MaxSteps = 5
		models[i].Seed(uint64(i))
		models[i].Reset()
	}
	res := ok(b.Reset(protocol.Seeded(0, n)))(t)
	states, saved := ok(b.Snapshot())(t), slices.Clone(models)
	mask := rapid.SliceOfN(rapid.Bool(), n, n)

	step := func(t *rapid.T) {
		actions := rapid.SliceOfN(rapid.SampledFrom([]int{wait, wait, win}), n, n).Draw(t, "actions")
		if mode == protocol.Disabled && slices.ContainsFunc(models, func(m model) bool { return m.ended }) {
			wantRefusal(t, failure(b.Step(actions)), protocol.OutOfOrder, "has ended")
			res = ok(b.Reset(protocol.Reset{Mask: make([]bool, n)}))(t)
			return
		}
		res = ok(b.Step(actions))(t)
		var want, got []shown
		for i := range models {
			outcome, final := models[i].step(actions[i], mode)
			if have := (envs.Outcome{Reward: res.Reward[i], Terminated: res.Terminated[i], Truncated: res.Truncated[i]}); have != outcome {
				t.Fatalf("environment %d gave %+v, want %+v", i, have, outcome)
			}
			want = append(want, final...)
		}
		for k := range res.FinalInfo["success"].Len() {
			got = append(got, row(res.FinalObs, res.FinalInfo, k))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("the final rows are %v, want %v", got, want)
		}
	}
	t.Repeat(map[string]func(*rapid.T){
		"step":       step,
		"step again": step,
		"reset": func(t *rapid.T) {
			r := protocol.Reset{Mask: mask.Draw(t, "mask"), Seeds: rapid.SliceOfN(rapid.Ptr(rapid.Uint64(), true), n, n).Draw(t, "seeds")}
			res = ok(b.Reset(r))(t)
			for i := range models {
				if r.Mask[i] && r.Seeds[i] != nil {
					models[i].Seed(*r.Seeds[i])
				}
				if r.Mask[i] {
					models[i].Reset()
					models[i].ended = false
				}
			}
		},
		"snapshot": func(t *rapid.T) { states, saved = ok(b.Snapshot())(t), slices.Clone(models) },
		"restore": func(t *rapid.T) {
			some := make([][]byte, n)
			for i, chosen := range mask.Draw(t, "mask") {
				if chosen {
					some[i], models[i] = states[i], saved[i]
				}
			}
			res = ok(b.Restore(some))(t)
		},
		"": func(t *rapid.T) {
			for i := range models {
				if got, want := row(res.Obs, res.Info, i), models[i].shown(); got != want {
					t.Fatalf("environment %d shows %v, want %v", i, got, want)
				}
			}
		},
	})
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	play := func(cores int) (seen []byte) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		m := protocol.Make{Env: "BlueThenRed-v0", NumEnvs: 33, Autoreset: protocol.SameStep, Options: fields{"max_steps": 4}}
		b := ok(NewBatch(catalog.All(envs.Config{}), m))(t)
		defer b.Close()
		ok(b.Reset(protocol.Seeded(1, m.NumEnvs)))(t)
		for step := range 6 {
			seen = append(seen, b.frame.Encode(nil, ok(b.Step(slices.Repeat([]int{step % 4}, m.NumEnvs)))(t))...)
		}
		return seen
	}
	if one := play(1); !bytes.Equal(one, play(2)) || !bytes.Equal(one, play(7)) {
		t.Error("the replies differ")
	}
}

func TestAnEnvironmentsRefusalIsUndone(t *testing.T) {
	b := ok(NewBatch(toys, makeToys(3, protocol.NextStep, nil)))(t)
	poses := []*protocol.Pose{{X: 1}, nil, {X: -1}}
	wantRefusal(t, failure(b.Reset(protocol.Reset{Poses: poses})), protocol.BadRequest, "poses: entry 2: that is in a wall")
	wantRefusal(t, failure(b.Step([]int{0, 0, 0})), protocol.OutOfOrder, "reset first")

	ok(b.Reset(protocol.Seeded(1, 3)))(t)
	earlier := ok(b.Snapshot())(t)
	ok(b.Step([]int{win, wait, wait}))(t)
	before := ok(b.Snapshot())(t)
	wantRefusal(t, failure(b.Reset(protocol.Reset{Poses: poses})), protocol.BadRequest, "poses")
	earlier[2] = resealed(earlier[2][:len(earlier[2])-1])
	wantRefusal(t, failure(b.Restore(earlier)), protocol.BadSnapshot, "states: entry 2: a toy's state")
	if !reflect.DeepEqual(ok(b.Snapshot())(t), before) {
		t.Error("a refused call changed the batch")
	}
}

func TestAFirstResetMustCoverTheBatch(t *testing.T) {
	b := ok(NewBatch(toys, makeToys(2, protocol.NextStep, nil)))(t)
	wantRefusal(t, failure(b.Reset(protocol.Reset{Mask: []bool{true, false}})), protocol.OutOfOrder, "mask: leaves out environment 1")
	wantRefusal(t, failure(b.Restore(make([][]byte, 2))), protocol.OutOfOrder, "states: leaves out environment 0")
	wantRefusal(t, failure(b.Snapshot()), protocol.OutOfOrder, "reset first")
}

func TestAFailedObservationNeedsAReset(t *testing.T) {
	c := running(t, start(t, Config{}), makeToys(2, protocol.NextStep, nil))
	wantRefusal(t, failure(c.Step([]int{wait, goBlind})), protocol.Internal, "environment 1: the toy is blind")
	wantRefusal(t, failure(c.Step([]int{wait, wait})), protocol.OutOfOrder, "reset first")
	ok(c.Reset(protocol.Reset{}))(t)
	ok(c.Step([]int{wait, wait}))(t)
}

func TestAStepAndItsReplyAllocateNothing(t *testing.T) {
	for _, dict := range []bool{false, true} {
		b := ok(NewBatch(toys, makeToys(4, protocol.SameStep, fields{"dict": dict, "bytes": 10000})))(t)
		ok(b.Reset(protocol.Reset{}))(t)
		actions, mask := []int{wait, win, wait, wait}, protocol.Reset{Mask: []bool{true, false, false, false}}
		if n := testing.AllocsPerRun(20, func() {
			res, _ := b.Step(actions)
			b.frame.Encode(nil, res)
			_, _ = b.Reset(mask)
		}); n != 0 {
			t.Errorf("with dict %v, %v allocations", dict, n)
		}
	}
}

func TestAnnotationsMustFitTheBatch(t *testing.T) {
	c := running(t, start(t, Config{}), makeToys(2, protocol.NextStep, nil))
	for words, a := range map[string]protocol.Annotation{
		"text: got 1 entries":             {Text: []string{"a"}},
		"groups: entry 0: got feature 16": {Groups: []protocol.Group{{Features: []int{0, 16}}}},
		"active: entry 1: got 0":          {Active: []int{-1, 0}},
		"scores: entry 1: got 2 scores":   {Scores: [][]float64{nil, {1, 2}}},
	} {
		wantRefusal(t, c.Annotate(a), protocol.BadRequest, words)
	}
	ok(0, c.Annotate(protocol.Annotation{Groups: []protocol.Group{{Name: "all", Features: []int{0, 15}}}}))(t)
	ok(0, c.Annotate(protocol.Annotation{Active: []int{-1, 0}}))(t)
}
