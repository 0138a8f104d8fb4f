package envs

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"math"

	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/raycast"
	"github.com/mashgym/mashgym/world3d/topview"
)

// Spatial is an Env that is a 3D world.
type Spatial interface {
	// World gives the scene, the camera and the teacher. Read it only, and not during a call to the Env.
	World() *world3d.World
}

// worldEnv is one 3D environment. It is a Placer, a Drawer and Spatial.
type worldEnv struct {
	family *worldFamily
	world  *world3d.World
}

func (e *worldEnv) World() *world3d.World         { return e.world }
func (e *worldEnv) Seed(seed uint64)              { e.world.Seed(seed) }
func (e *worldEnv) Reset()                        { e.world.Reset() }
func (e *worldEnv) Success() bool                 { return e.world.Succeeded() }
func (e *worldEnv) AppendState(dst []byte) []byte { return e.world.AppendState(dst) }
func (e *worldEnv) SetState(state []byte) error   { return e.world.SetState(state) }
func (e *worldEnv) Observe(obs [][]byte) error    { return e.family.eyes.observe(e.world, obs) }

func (e *worldEnv) Place(pose protocol.Pose) error {
	return e.world.Place(world3d.Vec{pose.X, pose.Z}, pose.Heading)
}

func (e *worldEnv) Step(action int) Outcome {
	var reward float32
	for i := 0; i < e.family.FrameSkip && e.world.Ending == world3d.Playing; i++ {
		reward += e.world.Step(world3d.Action(action))
	}
	return Outcome{reward, e.world.Terminated(), e.world.Truncated()}
}

func (e *worldEnv) Info(info [][]byte) {
	w := e.world
	if e.family.Teacher {
		binary.LittleEndian.PutUint64(info[0], uint64(w.Teach()))
		info = info[1:]
	}
	if e.family.Debug {
		putFloats(info[0], w.Pos[0], w.Pos[1], w.Heading.Radians())
		for i := range w.Targets {
			putFloats(info[1][16*i:], w.Targets[i].Pos[:]...)
		}
	}
}

func putFloats(dst []byte, values ...float64) {
	for i, value := range values {
		binary.LittleEndian.PutUint64(dst[8*i:], math.Float64bits(value))
	}
}

func (e *worldEnv) Draw(view string, size image.Point) (*image.RGBA, error) {
	eyes := e.family.eyes
	size = cmp.Or(size, eyes.size)
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > raycast.MaxSide {
		return nil, fmt.Errorf("a picture's sides must be from 1 to %d, not %dx%d", raycast.MaxSide, size.X, size.Y)
	}
	switch view {
	case CameraView:
		return eyes.picture(e.world, size)
	case TopView:
		return topview.Draw(e.world.Scene(), e.world.Camera(), size), nil
	}
	return nil, fmt.Errorf("view must be %s or %s, not %s", CameraView, TopView, quote(view))
}
