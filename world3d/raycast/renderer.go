// Package raycast draws scenes on the CPU: whole frames, or only the pixels of a sample.
//
// The camera is level, so a screen column is one ray on the floor plan. A draw first casts
// the scene into layers, each of which covers one run of rows in each of its columns, and
// then shades the layers into every image that was asked for. Light is baked into the
// textures, so shading a pixel is fetching one byte.
package raycast

import (
	"errors"
	"fmt"
	"sync"

	"github.com/mashgym/mashgym/heuristics"
	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	"github.com/mashgym/mashgym/world3d/scene"
)

// Name identifies this renderer's pictures. Its number goes up whenever they change.
const Name = "cpu/1"

// MaxSide is the largest width or height of a frame.
const MaxSide = 4096

// Renderer draws frames of one size. It is safe for concurrent use.
type Renderer struct {
	lens
	kernels *kernel.Set
	sample  *heuristics.Sample
	// probes has, for each heuristic, its pixels and then each of their neighbours.
	probes [][]probe
	// frames holds scratch space, which so grows with the cores and not with the environments.
	frames sync.Pool
}

// New prepares for frames of a size. The sample may be nil if no draw asks for features.
func New(width, height int, sample *heuristics.Sample) (*Renderer, error) {
	if min(width, height) < 1 || max(width, height) > MaxSide {
		return nil, fmt.Errorf("width and height must be from 1 to %d, not %dx%d", MaxSide, width, height)
	}
	r := &Renderer{lens: newLens(width, height), kernels: kernel.Best(), sample: sample}
	if sample != nil {
		if sample.Width != width || sample.Height != height {
			return nil, fmt.Errorf("the sample is of a %dx%d frame, not %dx%d", sample.Width, sample.Height, width, height)
		}
		r.probes = newProbes(&r.lens, sample)
	}
	r.frames.New = func() any { return newFrame(r) }
	return r, nil
}

// Kernels names the inner loops that this CPU runs.
func Kernels() string { return kernel.Best().Name }

// Draw fills the images that are not nil. Once warm it allocates nothing.
func (r *Renderer) Draw(s *scene.Scene, camera scene.Camera, out scene.Images) error {
	if err := r.check(out); err != nil {
		return err
	}
	f := r.frames.Get().(*frame)
	defer r.frames.Put(f)
	if err := f.cast(s, camera); err != nil {
		return err
	}
	if out.Features != nil {
		f.features(out.Features)
	}
	if out.Depth != nil {
		f.depth(out.Depth)
	}
	if out.Segmentation != nil {
		f.segmentation(out.Segmentation)
	}
	if out.RGB != nil {
		f.rgb(out.RGB) // last, because it uses up the patches' rows
	}
	return nil
}

// Close does nothing: a Renderer holds only memory.
func (r *Renderer) Close() {}

func (r *Renderer) check(out scene.Images) error {
	fits := func(image []byte, size int) bool { return image == nil || len(image) == size }
	pixels, features := r.width*r.height, -1
	if r.sample != nil {
		features = r.sample.Len()
	}
	if !fits(out.RGB, 3*pixels) || !fits(out.Depth, 4*pixels) || !fits(out.Segmentation, pixels) || !fits(out.Features, features) {
		return errors.New("raycast: an image's buffer does not have the size of the frame or sample")
	}
	return nil
}

// Footprint estimates the bytes that a Renderer and its sample hold, with one draw under way.
func Footprint(width, height int, sampled []heuristics.Heuristic, features int) int {
	// Rounded up from the sizes of a column's layers, of a probed pixel and of a plane's padding.
	const column, probed, padding = 256, 24, 96
	total := (width + padding) * (height + padding + column)
	for _, h := range sampled {
		total += (1 + len(h.Neighbours)) * (features/len(sampled)*probed + width*probed*2)
	}
	if features > 0 {
		total += len(sampled) * width * height / 8
	}
	return total
}
