// Package world3d simulates an avatar in a room: plans, movement, contacts, rules and teachers.
// It deals in plain values and draws nothing. One seed gives the same bits on every CPU.
package world3d

import (
	"cmp"
	"math/bits"

	"github.com/mashgym/mashgym/world3d/art"
	"github.com/mashgym/mashgym/world3d/scene"
)

// The fixed numbers of every world, in metres, degrees and steps.
const (
	Stride          = 0.2
	TurnDegrees     = 6
	AvatarRadius    = 0.25
	WallReward      = -1
	WallMargin      = 0.8
	DefaultSpacing  = 2.0
	DefaultMaxSteps = 1000
	MaxTargets      = 64
)

// Action is one of the avatar's moves.
type Action int

// The actions.
const (
	Forward Action = iota
	Backward
	TurnLeft
	TurnRight
)

// ActionNames names each Action.
var ActionNames = []string{"forward", "backward", "turn left", "turn right"}

// Lamp is the colour of a world's light.
type Lamp uint8

// The lamps.
const (
	WhiteLamp Lamp = iota
	RedLamp
	GreenLamp
)

var lights = [...]scene.Light{scene.WhiteLight, scene.RedLight, scene.GreenLight}

// World is one task on one map, and a stream of its episodes.
type World struct {
	Task *Task
	Map  *Map
	// MaxSteps is the length at which an episode is cut off.
	MaxSteps int

	Plan    *Plan
	Pos     Vec
	Heading scene.Heading
	Targets []Target
	Lamp    Lamp
	Ending  Ending
	// Steps counts the episode's steps and Score its effects that scored.
	// Timer is the task's to use, and never negative.
	Steps, Score, Timer int
	// Random serves this episode alone, so the next one does not depend on how it is played.
	Random Random

	stream   Random // gives each episode its key
	key      Random // draws this episode's plan and first places
	idle     int    // steps since the last score
	walls    uint8  // wall contacts that have begun
	touching uint64 // target contacts that have begun
	crowded  bool   // some place has broken the spacing

	scene scene.Scene
	route route
}

// New returns a world at the start of a seed's first episode.
func New(task *Task, on *Map, seed uint64) *World {
	w := blank(task, on)
	w.Seed(seed)
	w.Reset()
	return w
}

func blank(task *Task, on *Map) *World {
	return &World{Task: task, Map: on, MaxSteps: DefaultMaxSteps, Plan: cmp.Or(on.Fixed, &Plan{})}
}

// Seed chooses the stream of episodes that Reset draws from.
func (w *World) Seed(seed uint64) {
	mixer := Random(seed)
	w.stream = Random(mixer.Uint64())
}

// Reset starts the stream's next episode.
func (w *World) Reset() { w.begin(Random(w.stream.Uint64())) }

func (w *World) begin(key Random) {
	w.key, w.Random = key, key
	w.Ending, w.Steps, w.Score, w.Timer, w.idle, w.walls, w.touching = Playing, 0, 0, 0, 0, 0, 0
	w.Lamp = WhiteLamp
	if w.Map.Fixed == nil {
		w.Map.Draw(w.Plan, &w.Random)
	}
	w.route.forget()
	w.populate()
	w.stage()
}

// Step takes one action and returns its reward. Once the episode has ended it does nothing.
func (w *World) Step(action Action) (reward float32) {
	if w.Ending != Playing {
		return 0
	}
	w.Steps++
	w.idle++
	switch action {
	case Forward:
		w.Pos = w.Plan.slide(w.Pos, scene.Scale(w.Heading.Forward(), Stride))
	case Backward:
		w.Pos = w.Plan.slide(w.Pos, scene.Scale(w.Heading.Forward(), -Stride))
	case TurnLeft:
		w.Heading = w.Heading.Turn(TurnDegrees)
	case TurnRight:
		w.Heading = w.Heading.Turn(-TurnDegrees)
	}
	reward = w.touchWalls() + w.touchTargets()

	task := w.Task
	if w.Ending == Playing && w.strays(w.Pos) {
		reward += w.apply(task.OffPath)
	}
	if w.Ending == Playing && task.Tick != nil {
		reward += w.apply(task.Tick(w, action))
		w.scene.Light = lights[w.Lamp]
	}
	switch {
	case w.Ending != Playing:
	case task.Patience > 0 && w.idle >= task.Patience:
		w.Ending = Failure
	case w.Steps >= w.MaxSteps && task.Passed != nil && task.Passed(w):
		w.Ending = TimeUpPassed
	case w.Steps >= w.MaxSteps:
		w.Ending = TimeUp
	}
	return reward
}

func (w *World) touchWalls() (reward float32) {
	before := w.walls
	w.walls = w.Plan.wallContacts(w.Pos)
	for range bits.OnesCount8(w.walls &^ before) {
		reward += w.apply(*cmp.Or(w.Task.Wall, &Effect{Reward: WallReward}))
	}
	return reward
}

func (w *World) touchTargets() (reward float32) {
	before := w.touching
	w.touching = w.targetContacts()
	for begun := w.touching &^ before; begun != 0 && w.Ending == Playing; begun &= begun - 1 {
		i := bits.TrailingZeros64(begun)
		effect := w.effect(i)
		reward += w.apply(effect)
		if effect.Fate == Stay || w.Ending != Playing {
			continue
		}
		if effect.Fate == Vanish {
			w.Targets[i].Gone = true
		} else if w.Relocate(i); w.Task.Moved != nil {
			w.Task.Moved(w, i)
		}
		w.touching &^= 1 << i
		w.stage()
	}
	return reward
}

func (w *World) targetContacts() (set uint64) {
	for i := range w.Targets {
		if t := &w.Targets[i]; !t.Gone && within(w.Pos, t.Pos, t.Reach) {
			set |= 1 << i
		}
	}
	return set
}

// effect is what touching a target would do now.
func (w *World) effect(target int) Effect {
	if w.Task.Touch != nil {
		return w.Task.Touch(w, target)
	}
	return w.Targets[target].Effect
}

func (w *World) apply(effect Effect) (reward float32) {
	if effect.Scores {
		w.Score++
		w.idle = 0
	}
	w.Ending = effect.End
	return effect.Reward
}

// strays reports whether a point is off a path that the task says to keep to.
func (w *World) strays(at Vec) bool { return w.Task.OffPath.End != Playing && !w.Plan.OnPath(at) }

// Terminated reports whether the rules have ended the episode.
func (w *World) Terminated() bool { return w.Ending == Success || w.Ending == Failure }

// Truncated reports whether the episode ran out of steps first.
func (w *World) Truncated() bool { return w.Ending == TimeUp || w.Ending == TimeUpPassed }

// Succeeded reports whether the episode has ended well.
func (w *World) Succeeded() bool { return w.Ending == Success || w.Ending == TimeUpPassed }

// Scene is what there is to see. It belongs to the world and changes with it.
func (w *World) Scene() *scene.Scene { return &w.scene }

// Camera is the avatar's eye.
func (w *World) Camera() scene.Camera { return scene.Camera{Pos: w.Pos, Heading: w.Heading} }

// stage brings the scene up to date with the plan and the targets.
func (w *World) stage() {
	s, plan := &w.scene, w.Plan
	s.Walls, s.Grid, s.Floor, s.Ceiling, s.Light = plan.walls, plan.grid, plan.Ground, art.Ceiling, lights[w.Lamp]
	s.Props, s.Patches = s.Props[:0], append(s.Patches[:0], plan.Patches...)
	for _, t := range w.Targets {
		switch {
		case t.Gone:
		case t.Model == nil:
			s.Patches = append(s.Patches, scene.Patch{Centre: t.Pos, Radius: t.Reach, Texture: art.Disk, Class: scene.ClassDisk})
		default:
			s.Props = append(s.Props, t.Prop)
		}
	}
}
