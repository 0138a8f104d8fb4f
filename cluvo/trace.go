package cluvo

import (
	"encoding/binary"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/mashgym/mashgym/macros"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

// Trace is recorded experience. Clustering and every vote learn from the same one.
type Trace struct {
	sensor  *Sensor
	actions int
	// steps holds the episodes end to end. The last step of each has no action.
	steps []step
	// active and packed are scratch space for recording.
	active []int32
	packed []byte
}

// step is an observation, the action taken there and its reward.
type step struct {
	gaps     []byte // between the active features, as varints: a quarter of the size of a list
	action   int
	reward   float32
	terminal bool // the episode terminated in this observation
}

// NewTrace starts an empty trace for an environment with that many actions.
func NewTrace(sensor *Sensor, actions int) *Trace { return &Trace{sensor: sensor, actions: actions} }

// Chooser picks the actions of one recorded episode, or play.Quit.
type Chooser func(obs []byte, active int) int

// Record plays that many steps, with a new chooser for each episode, and adds them to the trace.
func (t *Trace) Record(batch protocol.Batch, random *rand.Rand, steps int, start func() Chooser) error {
	var episodes []*[]step
	err := play.For(batch, steps, func() *play.Episode {
		choose, episode := start(), new([]step)
		episodes = append(episodes, episode)
		see := func(obs []byte, reward float32) *step {
			if n := len(*episode); n > 0 {
				(*episode)[n-1].reward = reward
			}
			*episode = append(*episode, step{gaps: t.pack(obs)})
			return &(*episode)[len(*episode)-1]
		}
		return &play.Episode{
			Seed: play.LearningSeed(random),
			Player: play.Func(func(obs []byte, reward float32) int {
				s := see(obs, reward)
				s.action = choose(obs, len(t.active))
				return s.action
			}),
			Done: func(e play.Ending) {
				if e.Terminated || e.Truncated {
					see(e.Obs, e.Reward).terminal = e.Terminated
				}
			},
		}
	})
	for _, episode := range episodes {
		if n := len(*episode); n > 0 {
			(*episode)[n-1].action = macros.None
			t.steps = append(t.steps, *episode...)
		}
	}
	return err
}

// Explore records that many steps of curious macro-actions. Its episodes attend to each of the
// groups in turn or, with none, to every feature.
func (t *Trace) Explore(batch protocol.Batch, actions macros.Actions, groups []Group, random *rand.Rand, steps int) error {
	const length = 256 // new episodes show more than long ones
	episodes := 0
	return t.Record(batch, random, steps, func() Chooser {
		explorer, turn, age := macros.NewExplorer(actions, random), episodes, 0
		episodes++
		return func(obs []byte, active int) int {
			if age++; age > length {
				return play.Quit
			}
			if len(groups) > 0 {
				active = groups[turn%len(groups)].Count(obs)
			}
			return explorer.Next(obs, active)
		}
	})
}

// MeanReward is the mean reward of a step.
func (t *Trace) MeanReward() float64 {
	sum, steps := 0.0, 0
	for _, s := range t.steps {
		if s.action != macros.None {
			sum, steps = sum+float64(s.reward), steps+1
		}
	}
	return sum / float64(max(steps, 1))
}

// Paid reports whether any step brought a positive reward.
func (t *Trace) Paid() bool {
	return slices.ContainsFunc(t.steps, func(s step) bool { return s.reward > 0 })
}

func (t *Trace) pack(obs []byte) []byte {
	t.active, t.packed = t.sensor.Active(t.active[:0], obs), t.packed[:0]
	last := int32(0)
	for _, f := range t.active {
		t.packed, last = binary.AppendUvarint(t.packed, uint64(f-last)), f
	}
	return slices.Clone(t.packed)
}

// within yields each step's index and active features, as places in a group. The list is reused.
func (t *Trace) within(g Group) iter.Seq2[int, []int32] {
	place := slices.Repeat([]int32{-1}, t.sensor.Len())
	for i, f := range g.Features {
		place[f] = int32(i)
	}
	return func(yield func(int, []int32) bool) {
		var active []int32
		for i, s := range t.steps {
			active = active[:0]
			for f, gaps := uint64(0), s.gaps; len(gaps) > 0; {
				gap, size := binary.Uvarint(gaps)
				if f, gaps = f+gap, gaps[size:]; place[f] >= 0 {
					active = append(active, place[f])
				}
			}
			if !yield(i, active) {
				return
			}
		}
	}
}
