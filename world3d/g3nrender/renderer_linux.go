//go:build g3n

package g3nrender

import (
	"errors"
	"fmt"
	"image"
	"runtime"
	"sync"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/gls"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/heuristics"
	"github.com/mashgym/mashgym/world3d/scene"
)

// version changes whenever the pictures do.
const version = 1

// Renderer draws observations with no display. Its name includes the OpenGL driver's,
// because drivers differ in the odd pixel.
func Renderer() (envs.Renderer, error) {
	e, err := sharedEngine()
	if err != nil {
		return envs.Renderer{}, err
	}
	return envs.Renderer{Name: fmt.Sprintf("g3n/%d on %s", version, e.driver), Open: e.open}, nil
}

// engine is the one thread that draws off screen. It lasts as long as the program.
type engine struct {
	jobs   chan func()
	driver string

	// Only jobs may use these.
	*headless
	painter *painter
	eye     *camera.Camera
}

var sharedEngine = sync.OnceValues(func() (*engine, error) {
	e := &engine{jobs: make(chan func()), eye: newCamera()}
	go func() {
		runtime.LockOSThread()
		for job := range e.jobs {
			job()
		}
	}()
	err := e.do(e.load)
	if err != nil {
		close(e.jobs)
	}
	return e, err
})

func (e *engine) do(job func() error) error {
	done := make(chan error, 1)
	e.jobs <- func() { done <- job() }
	return <-done
}

func (e *engine) load() (err error) {
	if e.headless, err = openHeadless(); err != nil {
		return err
	}
	gl, err := gls.New()
	if err != nil {
		return fmt.Errorf("%w: apt install libgl1, or use --renderer cpu", err)
	}
	e.painter = newPainter(gl)
	e.driver = gl.GetString(gls.RENDERER) + ", OpenGL " + gl.GetString(gls.VERSION)
	return nil
}

func (e *engine) open(width, height int, sample *heuristics.Sample) (envs.View, error) {
	v := &view{engine: e, size: image.Pt(width, height), sample: sample}
	v.scratch.New = func() any { return new(scratch) }
	err := e.do(func() (err error) {
		v.buffer, err = e.allocate(v.size)
		return err
	})
	if err != nil {
		return nil, err
	}
	return v, nil
}

// view draws frames of one size.
type view struct {
	*engine
	size    image.Point
	sample  *heuristics.Sample
	buffer  pbuffer // nil once closed
	scratch sync.Pool
}

// scratch lets callers do all but OpenGL's share of the work on their own threads.
type scratch struct {
	mesh      mesh
	rgba, rgb []byte
}

func (v *view) Draw(s *scene.Scene, camera scene.Camera, out scene.Images) error {
	work := v.scratch.Get().(*scratch)
	defer v.scratch.Put(work)
	work.mesh.build(s, camera)
	if out.Depth != nil {
		if err := v.shoot(&work.mesh, camera, true, out.Depth); err != nil {
			return err
		}
	}
	if out.RGB == nil && out.Segmentation == nil && out.Features == nil {
		return nil
	}
	if pixels := v.size.X * v.size.Y; work.rgba == nil {
		work.rgba, work.rgb = make([]byte, 4*pixels), make([]byte, 3*pixels)
	}
	if err := v.shoot(&work.mesh, camera, false, work.rgba); err != nil {
		return err
	}
	rgb := out.RGB
	if rgb == nil {
		rgb = work.rgb
	}
	for i := range len(rgb) / 3 {
		*(*scene.RGB)(rgb[3*i:]) = scene.RGB(work.rgba[4*i:])
	}
	for i := range out.Segmentation {
		out.Segmentation[i] = work.rgba[4*i+3]
	}
	if out.Features != nil {
		v.sample.Apply(rgb, out.Features)
	}
	return nil
}

// shoot draws a mesh and reads back four bytes a pixel, top row first.
func (v *view) shoot(m *mesh, camera scene.Camera, depth bool, pixels []byte) error {
	return v.do(func() error {
		if v.buffer == nil {
			return errors.New("the view is closed")
		}
		if err := v.use(v.buffer); err != nil {
			return err
		}
		aim(v.eye, camera)
		v.painter.depth = depth
		if err := v.painter.paint(m, v.eye, image.Rectangle{Max: v.size}); err != nil {
			return err
		}
		upsideDown, row := v.painter.gl.ReadPixels(0, 0, v.size.X, v.size.Y, gls.RGBA, gls.UNSIGNED_BYTE), 4*v.size.X
		for y := range v.size.Y {
			copy(pixels[y*row:][:row], upsideDown[(v.size.Y-1-y)*row:])
		}
		return v.failure()
	})
}

func (v *view) Close() {
	v.jobs <- func() {
		if v.buffer != nil {
			v.free(v.buffer)
			v.buffer = nil
		}
	}
}
