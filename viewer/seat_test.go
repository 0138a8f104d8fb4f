package viewer

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

func TestTraceIsWhatTheClientSaw(t *testing.T) {
	const numEnvs, index = 6, 4
	for _, mode := range []protocol.Autoreset{protocol.NextStep, protocol.SameStep, protocol.Disabled} {
		t.Run(string(mode), func(t *testing.T) {
			r, m := newRig(t, ""), taught(numEnvs, mode)
			m.Options["max_steps"] = 90 // so that some fail, and several at once
			m.Options["features"] = 500
			c, _ := r.connect(m)
			seat := r.sit()
			check(t, seat.Follow(1, index))
			result := must(c.Reset(protocol.Reset{}))

			var want []Episode
			var sum float64
			for len(want) < 12 {
				result = must(c.Step(result.Info["teacher_action"].Ints()))
				sum += float64(result.Reward[index])
				ended, row := make([]bool, numEnvs), 0
				for i := range ended {
					if ended[i] = result.Ended(i); ended[i] && i < index {
						row++
					}
				}
				if ended[index] {
					success := result.Info.Success(index) || mode == protocol.SameStep && result.FinalInfo.Success(row)
					want, sum = append(want, Episode{sum, success}), 0
				}
				if mode == protocol.Disabled && slices.Contains(ended, true) {
					result = must(c.Reset(protocol.Reset{Mask: ended}))
				}
			}
			moment := must(seat.Look())
			if !slices.Equal(moment.Episodes, want) || !slices.Contains(want, Episode{15, true}) ||
				!slices.ContainsFunc(want, func(e Episode) bool { return !e.Success }) {
				t.Errorf("the episodes are %v, want %v, with successes and failures", moment.Episodes, want)
			}
			pose, at := result.Info["pose"], moment.Trail[len(moment.Trail)-1]
			if at[0] != pose.Float(3*index) || at[1] != pose.Float(3*index+1) {
				t.Errorf("the trail ends at %v, not at the avatar", at)
			}
			if !bytes.Equal(must(draw(seat.Subject(), nil)).Features, result.Obs.Row(index)) {
				t.Error("the features shown are not those observed")
			}
		})
	}
}

func TestAnEpisodeJoinedLateIsNotScored(t *testing.T) {
	r := newRig(t, "")
	c, result := r.connect(taught(1, protocol.NextStep))
	seat := r.sit()
	for !result.Info.Success(0) {
		result = must(c.Step(result.Info["teacher_action"].Ints()))
	}
	if m := must(seat.Look()); !m.Partial || !m.Ended || len(m.Episodes) != 0 {
		t.Errorf("got %+v", m.Trace)
	}
}

func TestEveryEnvironmentMapAndLevelIsShown(t *testing.T) {
	r := newRig(t, "")
	var makes []protocol.Make
	for _, spec := range r.hub.specs {
		makes = append(makes, protocol.Make{Env: spec.ID})
		for _, name := range spec.Maps[min(len(spec.Maps), 1):] {
			if !testing.Short() {
				makes = append(makes, protocol.Make{Env: spec.ID, Options: map[string]any{"map": name}})
			}
		}
	}
	for _, path := range must(filepath.Glob("../examples/levels/*.yaml")) {
		makes = append(makes, protocol.Make{Env: "ReachFlag-v0", Options: map[string]any{"level": must(os.ReadFile(path))}})
	}
	makes = append(makes, protocol.Make{Env: "ReachFlag-v0", Options: map[string]any{"observation": "depth,features", "width": 31, "height": 200, "features": 9}})

	seat := r.sit()
	for i, m := range makes {
		c, _ := r.connect(m)
		result := must(c.Step([]int{0}))
		check(t, seat.Follow(i+1, 0))
		got := must(draw(seat.Subject(), must(seat.Look()).Trail))
		if _, drawable := seat.Subject().Env.(envs.Drawer); !drawable {
			if got.Camera != nil || strings.Count(got.Observation, " ") < len(result.Obs.Data) {
				t.Errorf("%s has no picture, and its observation is shown as %q", m.Env, got.Observation)
			}
			continue
		}
		if want := must(encode(must(c.Render(0, envs.CameraView)))); !bytes.Equal(got.Camera, want) {
			t.Errorf("%v: the camera is not the client's", m)
		}
		if _, spatial := seat.Subject().Env.(envs.Spatial); spatial {
			top := must(png.Decode(bytes.NewReader(got.Top)))
			if red, _, blue, _ := top.At(int(got.Trail[0][0]), int(got.Trail[0][1])).RGBA(); red>>8 != 255 || blue>>8 != 46 {
				t.Errorf("%v: the trail does not end on the avatar", m)
			}
			if !bytes.Equal(got.Features, result.Obs.Part("features").Data) && !bytes.Equal(got.Features, result.Obs.Data) || got.Features == nil {
				t.Errorf("%v: the features are not the client's", m)
			}
		}
		c.Close()
	}
}

func TestPauseStepAndRelease(t *testing.T) {
	r := newRig(t, "")
	c, _ := r.connect(taught(1, protocol.NextStep))
	seat, other := r.sit(), r.sit()
	seat.SetPace(Pace{Paused: true})
	done := stepping(c, 10)
	expectHeld(t, done, 1200*time.Millisecond)
	if own, others := must(seat.Look()).Status, must(other.Look()).Status; own != Paused || others != PausedElsewhere {
		t.Errorf("the seats say %q and %q", own, others)
	}
	seat.Step()
	seat.Step()
	expectSteps(t, done, 2)
	check(t, seat.Follow(1, 0))
	expectHeld(t, done, 50*time.Millisecond)
	seat.Close()
	expectSteps(t, done, 8)
}

func TestRateSlowsAClient(t *testing.T) {
	r := newRig(t, "")
	c, _ := r.connect(taught(1, protocol.NextStep))
	r.sit().SetPace(Pace{Rate: 50})
	start := time.Now()
	if expectSteps(t, stepping(c, 6), 6); time.Since(start) < 100*time.Millisecond {
		t.Errorf("six steps at 50 a second took %v", time.Since(start))
	}
}

func TestAPausedClientMayLeaveAndTheNextIsNotPaused(t *testing.T) {
	r := newRig(t, "")
	c, _ := r.connect(taught(1, protocol.NextStep))
	seat := r.sit()
	seat.SetPace(Pace{Paused: true})
	expectHeld(t, stepping(c, 1), 50*time.Millisecond)
	c.Close()
	eventually(t, "the batch is freed", func() bool { return must(seat.Look()).Status == Left })
	must(draw(seat.Subject(), nil))

	c, _ = r.connect(taught(1, protocol.NextStep))
	seat.FollowNewest()
	if expectSteps(t, stepping(c, 3), 3); must(seat.Look()).Steps != 3 {
		t.Error("the seat did not follow the next client")
	}
}

func TestForkPlaysACopy(t *testing.T) {
	r := newRig(t, "")
	c, _ := r.connect(taught(1, protocol.NextStep))
	seat, before := r.sit(), must(c.Snapshot())
	seat.SetPace(Pace{Paused: true})
	check(t, seat.Fork())
	for _, action := range []int{-1, 2, 99} {
		seat.Act(action)
	}
	if !bytes.Equal(before[0], must(c.Snapshot())[0]) {
		t.Error("play changed the client's environment")
	}
	if !bytes.Equal(must(draw(seat.Subject(), nil)).Features, must(c.Step([]int{2})).Obs.Data) {
		t.Error("the copy did not go the way of the original")
	}
}

func TestPlayStopsAtTheEndOfAnEpisode(t *testing.T) {
	seat := newRig(t, "").sit()
	check(t, seat.Play(protocol.Make{Env: "BlueThenRed-v0"}, 3))
	for range 1000 {
		seat.Act(int(seat.Subject().Env.(envs.Spatial).World().Teach()))
	}
	if m := must(seat.Look()); m.Status != Succeeded || !slices.Equal(m.Episodes, []Episode{{15, true}}) {
		t.Errorf("got %s with %v", m.Status, m.Episodes)
	}
	if err := seat.Play(protocol.Make{Env: "Nowhere-v0"}, 0); err == nil || seat.Subject().ID != "BlueThenRed-v0" {
		t.Errorf("an unknown environment gave %v, and left %v", err, seat.Subject())
	}
}

func TestTraceIsBounded(t *testing.T) {
	var trace Trace
	for range 10 * keptSteps {
		trace.step(0, envs.Outcome{Reward: 1, Truncated: true}, false)
	}
	if len(trace.Rewards) != keptSteps || len(trace.Episodes) != keptEpisodes || trace.Return != 10*keptSteps {
		t.Errorf("kept %d rewards and %d episodes, with a return of %v", len(trace.Rewards), len(trace.Episodes), trace.Return)
	}
}

func unwatchedStep() func() {
	w, event := New(nil, envs.Limits{}).Watch(nil), &server.Event{Op: protocol.OpStep, Actions: []int{0}}
	return func() {
		w.Stepping(nil)
		w.Changed(event)
	}
}

// The event has no batch and no result, so reading either would panic.
func TestAnUnwatchedStepReadsAndAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(10, unwatchedStep()); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkUnwatchedStep(b *testing.B) {
	for step := unwatchedStep(); b.Loop(); {
		step()
	}
}

func BenchmarkFrame(b *testing.B) {
	seat := newRig(b, "").sit()
	check(b, seat.Play(protocol.Make{Env: "BlueThenRed-v0"}, 3))
	for b.Loop() {
		must(draw(seat.Subject(), nil))
	}
}
