package recording

import (
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"io"
	"os"
	"path/filepath"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/internal/atomicfile"
)

// A take is enough to play one episode again.
type take struct {
	start   []byte
	actions []int
}

// Shot says how an episode is pictured.
type Shot struct {
	View string      // envs.CameraView or envs.TopView
	Size image.Point // zero for the environment's own
	// Every pictures only every so many steps. The first and last states are always pictured.
	Every int
}

// Frames calls use with each picture of the episode that Verify kept.
func (r *Replay) Frames(shot Shot, use func(*image.RGBA) error) error {
	if r.kept.actions == nil {
		return fmt.Errorf("there is no episode %d: the recording has %d, numbered from 1", r.Keep, r.report.Episodes)
	}
	env := r.batch.Family().New()
	drawer, ok := env.(envs.Drawer)
	if !ok {
		return fmt.Errorf("%s has no picture", r.Env)
	}
	if err := env.SetState(r.kept.start); err != nil {
		return err
	}
	for step := range len(r.kept.actions) + 1 {
		if step > 0 {
			env.Step(r.kept.actions[step-1])
		}
		if step%max(shot.Every, 1) != 0 && step < len(r.kept.actions) {
			continue
		}
		picture, err := drawer.Draw(shot.View, shot.Size)
		if err != nil {
			return err
		}
		if err := use(picture); err != nil {
			return err
		}
	}
	return nil
}

// maxGIFPixels bounds a GIF's frames together, which the encoder needs in memory at a byte a pixel.
const maxGIFPixels = 2 << 30

// WriteGIF writes the kept episode as a looping animation, at about fps frames a second.
func (r *Replay) WriteGIF(w io.Writer, shot Shot, fps int) error {
	var animation gif.GIF
	frames := len(r.kept.actions)/max(shot.Every, 1) + 2
	err := r.Frames(shot, func(picture *image.RGBA) error {
		if size := picture.Rect.Size(); size.X*size.Y > maxGIFPixels/frames {
			return fmt.Errorf("%d frames of %dx%d are too much for a GIF: lower --size, raise --every, or use --frames", frames, size.X, size.Y)
		}
		animation.Image = append(animation.Image, quantise(picture))
		animation.Delay = append(animation.Delay, (100+fps/2)/fps)
		return nil
	})
	if err != nil {
		return err
	}
	animation.Delay[len(animation.Delay)-1] = 100 // a second, to show how it ended
	return gif.EncodeAll(w, &animation)
}

// WritePNGs writes the kept episode into dir as frame-000000.png and so on.
func (r *Replay) WritePNGs(dir string, shot Shot) error {
	n := 0
	return r.Frames(shot, func(picture *image.RGBA) error {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
		path := filepath.Join(dir, fmt.Sprintf("frame-%06d.png", n))
		n++
		return atomicfile.Write(path, func(w io.Writer) error { return png.Encode(w, picture) })
	})
}
