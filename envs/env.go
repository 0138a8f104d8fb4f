// Package envs defines what the server asks of an environment, and builds the 3D
// ones by joining a world, a renderer and heuristics.
package envs

import (
	"image"

	"github.com/mashgym/mashgym/protocol"
)

// Spec is one row of a server's table of environments.
type Spec struct {
	ID          string
	Description string
	Maps        []string
	// Defaults names every option, with its default.
	Defaults map[string]any
	// Open checks a client's options. It refuses, before allocating, any that pass the limits.
	Open func(options map[string]any, limits Limits) (*Family, error)
}

// Limits bounds what a client's options may ask for. Zero means no bound.
type Limits struct {
	FramePixels int // width times height
	Bytes       int // Family.SharedBytes
}

// Field is one named array of an observation or of info, for one environment.
type Field struct {
	Name  string
	DType protocol.DType
	Shape []int
}

// Family is an environment with its options settled: all that a batch shares.
type Family struct {
	// Options has the defaults filled in. Opening it again gives the same family.
	Options map[string]any
	Layout  string
	// Renderer names what draws the observations, with the version of its pictures. It may be empty.
	Renderer string
	// Actions names the discrete actions, in order.
	Actions []string
	Space   protocol.Space
	// Info lists the entries of info other than "success".
	Info []Field
	// Features is set when the observation holds sampled features.
	Features *Features
	// SharedBytes and EnvBytes estimate the memory of the family and of each environment,
	// beyond observations.
	SharedBytes, EnvBytes int
	// New makes one more environment. Different ones may be used at the same time.
	New func() Env
	// Close, if set, frees what the garbage collector cannot.
	Close func()
}

// Features says which heuristic and pixel each feature is, origin top left.
type Features struct {
	Heuristics    []string
	Width, Height int
	Len           int
	At            func(i int) (heuristic, x, y int)
}

// Outcome is what one step did.
type Outcome struct {
	Reward                float32
	Terminated, Truncated bool
}

// Env is one environment. Its future depends on its state alone.
type Env interface {
	// Seed starts a stream of episodes. Neighbouring seeds share nothing.
	Seed(seed uint64)
	// Reset starts the stream's next episode.
	Reset()
	// Step takes a valid action in an episode that has not ended.
	Step(action int) Outcome
	// Success reports whether the current episode has succeeded.
	Success() bool
	// Observe fills one buffer or, for a dict space, one for each key in sorted order.
	Observe(obs [][]byte) error
	// Info fills one buffer for each entry of Family.Info.
	Info(info [][]byte)
	// AppendState appends the whole state, random stream and step count included.
	AppendState(dst []byte) []byte
	// SetState takes what AppendState gave in the same family. On error nothing has changed.
	SetState(state []byte) error
}

// Placer is an Env whose episodes can start at a chosen pose.
type Placer interface {
	// Place moves the avatar just after a Reset. On error nothing has changed.
	Place(protocol.Pose) error
}

// The views of Drawer.Draw.
const (
	CameraView = "camera"
	TopView    = "top"
)

// Drawer is an Env that can be looked at.
type Drawer interface {
	// Draw pictures the current state. A zero size means the environment's own.
	Draw(view string, size image.Point) (*image.RGBA, error)
}
