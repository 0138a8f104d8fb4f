package envs

import (
	"github.com/mashgym/mashgym/heuristics"
	"github.com/mashgym/mashgym/world3d/scene"
)

// Config is what the program that runs a server chooses for its 3D environments.
// The zero Config has the CPU renderer and the built-in heuristics.
type Config struct {
	Renderer Renderer
	// Heuristics are offered beside the built-in ones.
	Heuristics []heuristics.Heuristic
}

// Renderer is a way to draw scenes.
type Renderer struct {
	// Name includes a version that changes whenever the pictures do.
	Name string
	// Open prepares for frames of one size. The sample is nil when features are not observed.
	Open func(width, height int, sample *heuristics.Sample) (View, error)
}

// View draws frames of one size. It is safe for concurrent use.
type View interface {
	Draw(s *scene.Scene, camera scene.Camera, out scene.Images) error
	Close()
}
