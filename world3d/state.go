package world3d

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/mashgym/mashgym/world3d/scene"
)

const stateVersion = 1

// savedWorld begins a state, and a savedTarget follows for each target. The plan and the
// targets' looks are not stored: the episode's key draws them again, so they cannot be wrong.
type savedWorld struct {
	Version             uint8
	Origin              uint32
	Stream, Key, Random Random
	Pos                 Vec
	Heading             uint16
	Steps, Idle         uint32
	Score, Timer        uint32
	Touching            uint64
	Walls               uint8
	Lamp                Lamp
	Ending              Ending
}

type savedTarget struct {
	Pos     Vec
	Heading uint16
	Gone    uint8
}

// origin tells the states of one task and map from those of another.
func (w *World) origin() uint32 { return uint32(xxhash.Sum64String(w.Task.ID + " " + w.Map.Name)) }

// AppendState appends all that the world's future depends on, but for MaxSteps.
func (w *World) AppendState(dst []byte) []byte {
	targets := make([]savedTarget, len(w.Targets))
	for i, t := range w.Targets {
		targets[i] = savedTarget{Pos: t.Pos, Heading: uint16(t.Heading)}
		if t.Gone {
			targets[i].Gone = 1
		}
	}
	// Append fails only for types without a fixed size.
	dst, _ = binary.Append(dst, binary.LittleEndian, &savedWorld{
		stateVersion, w.origin(), w.stream, w.key, w.Random, w.Pos, uint16(w.Heading),
		uint32(w.Steps), uint32(w.idle), uint32(w.Score), uint32(w.Timer), w.touching, w.walls, w.Lamp, w.Ending,
	})
	dst, _ = binary.Append(dst, binary.LittleEndian, targets)
	return dst
}

// SetState takes what AppendState gave for the same task and map. On error nothing has changed.
func (w *World) SetState(state []byte) error {
	saved, targets := savedWorld{}, make([]savedTarget, len(w.Targets))
	n, err := binary.Decode(state, binary.LittleEndian, &saved)
	switch size := binary.Size(&saved) + binary.Size(targets); {
	case err == nil && saved.Version != stateVersion:
		return fmt.Errorf("the state has format %d, and this release reads format %d", saved.Version, stateVersion)
	case err == nil && saved.Origin != w.origin():
		return errors.New("the state comes from another task, map or level")
	case len(state) != size:
		return fmt.Errorf("the state must be %d bytes long, not %d", size, len(state))
	}
	if _, err := binary.Decode(state[n:], binary.LittleEndian, targets); err != nil {
		return err
	}
	next := blank(w.Task, w.Map)
	next.MaxSteps = w.MaxSteps
	next.begin(saved.Key)
	if err := next.load(&saved, targets); err != nil {
		return fmt.Errorf("the state is damaged: %w", err)
	}
	*w = *next
	return nil
}

// load continues a freshly drawn episode from a saved moment.
func (w *World) load(saved *savedWorld, targets []savedTarget) error {
	for i, t := range targets {
		if !w.Plan.Fits(t.Pos, w.Plan.Margin) || t.Heading >= 360 || t.Gone > 1 {
			return fmt.Errorf("target %d is out of place", i)
		}
		w.Targets[i].Pos, w.Targets[i].Heading, w.Targets[i].Gone = t.Pos, scene.Heading(t.Heading), t.Gone == 1
	}
	w.stream, w.Random, w.Pos, w.Heading = saved.Stream, saved.Random, saved.Pos, scene.Heading(saved.Heading)
	w.Steps, w.idle, w.Score, w.Timer = int(saved.Steps), int(saved.Idle), int(saved.Score), int(saved.Timer)
	w.touching, w.walls, w.Lamp, w.Ending = saved.Touching, saved.Walls, saved.Lamp, saved.Ending
	switch {
	case !w.Plan.Fits(w.Pos, AvatarRadius) || w.Heading >= 360:
		return errors.New("the avatar is out of place")
	case w.walls&^w.Plan.wallContacts(w.Pos) != 0 || w.touching&^w.targetContacts() != 0:
		return errors.New("the avatar touches something out of its reach")
	case int(w.Lamp) >= len(lights) || w.Ending > TimeUpPassed:
		return errors.New("the light or the ending is unknown")
	case w.Steps > w.MaxSteps || w.Steps == w.MaxSteps && w.Ending == Playing:
		return fmt.Errorf("it is at step %d, and max_steps is %d", w.Steps, w.MaxSteps)
	case min(w.idle, w.Score, w.Timer) < 0 || w.idle > w.Steps || w.Score/(len(targets)+1) > w.Steps:
		return errors.New("its counts do not fit its steps")
	}
	w.route.forget()
	w.stage()
	return nil
}
