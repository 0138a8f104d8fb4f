//go:build g3n

package g3nrender

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"log"
	"slices"
	"sync"
	"time"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/gui"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/window"

	"github.com/mashgym/mashgym/world3d/scene"
)

// frameTime is how often the window asks for a Shot.
const frameTime = time.Second / 25

var backdrop = math32.Color4{R: 0.06, G: 0.08, B: 0.11, A: 1}

// Shot is what the window shows at one moment.
type Shot struct {
	// Scene is nil when there is only a caption.
	Scene  *scene.Scene
	Camera scene.Camera
	// Aspect is the width of the camera's frames over their height.
	Aspect float64
	Trail  []scene.Vec
	// Caption is written along the top, and Help along the bottom.
	Caption, Help string
}

// Keys is the keyboard's part in one frame.
type Keys struct {
	// Pressed lists the keys that went down since the last frame, and Held those still down.
	Pressed, Held []window.Key
}

// display is the open window.
type display struct {
	*window.GlfwWindow
	painter       *painter
	mesh          mesh
	overlay       *core.Node
	caption, help *gui.Label

	eye, orbiter *camera.Camera
	orbit        *camera.OrbitControl
	orbiting     bool
	plan         [2]scene.Vec // the bounds that the orbit camera is set for

	keys Keys
}

// OpenWindow opens the program's one window ahead of Show, so that a failure can come before other work.
// Call it from the main thread.
func OpenWindow() error {
	_, err := sharedDisplay()
	return err
}

var sharedDisplay = sync.OnceValues(openDisplay)

// Show draws what next returns in the window, until it is closed or the context ends.
// Tab changes between the avatar's eyes and an orbit camera, and Escape closes the window.
// A program may call it once, from its main thread.
func Show(ctx context.Context, next func(Keys) (Shot, error)) error {
	d, err := sharedDisplay()
	if err != nil {
		return err
	}
	defer d.Destroy()
	frames := time.NewTicker(frameTime)
	defer frames.Stop()
	var drawn stamp
	for ; ctx.Err() == nil && !d.ShouldClose(); <-frames.C {
		d.keys.Pressed = nil
		d.PollEvents()
		shot, err := next(d.keys)
		if err != nil {
			return err
		}
		if now := d.stamp(&shot); now != drawn {
			drawn = now
			if err := d.draw(&shot); err != nil {
				return err
			}
		}
	}
	return nil
}

// stamp tells frames apart, since a software driver would spend a core on drawing the same one.
// The clock is for whatever else may have changed.
type stamp struct {
	camera   scene.Camera
	caption  string
	orbiter  math32.Vector3
	orbiting bool
	second   int64
}

func (d *display) stamp(shot *Shot) stamp {
	return stamp{shot.Camera, shot.Caption, d.orbiter.Position(), d.orbiting, time.Now().Unix()}
}

func openDisplay() (*display, error) {
	if err := initWindow(); err != nil {
		return nil, err
	}
	d := &display{GlfwWindow: window.Get().(*window.GlfwWindow), eye: newCamera(), orbiter: newCamera(), overlay: core.NewNode()}
	d.painter = newPainter(d.Gls())
	if err := d.painter.renderer.AddDefaultShaders(); err != nil {
		return nil, err
	}
	d.Gls().ClearColor(backdrop.R, backdrop.G, backdrop.B, backdrop.A)

	d.caption, d.help = d.label(18), d.label(14)
	gui.Manager().Set(d.overlay)

	d.orbiter.SetNear(0.5)
	d.orbit = camera.NewOrbitControl(d.orbiter)
	d.orbit.SetEnabled(camera.OrbitRot | camera.OrbitZoom | camera.OrbitPan)
	d.orbit.MaxPolarAngle = math32.DegToRad(85)
	d.Subscribe(window.OnKeyDown, func(_ string, event any) { d.press(event.(*window.KeyEvent).Key) })
	d.Subscribe(window.OnKeyUp, func(_ string, event any) {
		d.keys.Held = slices.DeleteFunc(d.keys.Held, func(k window.Key) bool { return k == event.(*window.KeyEvent).Key })
	})
	return d, nil
}

func (d *display) label(size float64) *gui.Label {
	label := gui.NewLabel("").SetFontSize(size).SetColor(&math32.Color{R: 1, G: 1, B: 1}).SetBgColor4(&backdrop)
	label.SetPaddings(8, 12, 8, 12)
	d.overlay.Add(label)
	return label
}

func initWindow() (err error) {
	// With no display GLFW logs the cause and carries on, and its next call panics.
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	defer func() {
		if recover() != nil {
			err = errors.New("no display to open a window on: set DISPLAY (over SSH, use ssh -X), or use the viewer in a browser")
		}
	}()
	if err := window.Init(960, 720, "mashgym"); err != nil {
		return fmt.Errorf("the display offers no OpenGL 3.3 (%w): install your GPU's driver, or Mesa's (apt install libglx-mesa0 libgl1-mesa-dri)", err)
	}
	return nil
}

func (d *display) press(key window.Key) {
	switch key {
	case window.KeyEscape:
		d.SetShouldClose(true)
	case window.KeyTab:
		d.orbiting = !d.orbiting
	default:
		d.keys.Pressed, d.keys.Held = append(d.keys.Pressed, key), append(d.keys.Held, key)
	}
}

func (d *display) draw(shot *Shot) error {
	whole := image.Rectangle{Max: image.Pt(d.GetFramebufferSize())}
	if whole.Empty() {
		return nil // minimised
	}
	d.Gls().Clear(gls.COLOR_BUFFER_BIT)
	if shot.Scene != nil {
		if err := d.drawScene(shot, whole); err != nil {
			return err
		}
	}
	d.caption.SetText(shot.Caption)
	d.help.SetText(shot.Help)
	_, height := d.GetSize()
	d.help.SetPositionY(float32(height) - d.help.Height())
	d.Gls().Viewport(0, 0, int32(whole.Dx()), int32(whole.Dy()))
	d.Gls().Clear(gls.DEPTH_BUFFER_BIT)
	err := d.painter.renderer.Render(d.overlay, d.eye)
	d.SwapBuffers()
	return err
}

func (d *display) drawScene(shot *Shot, whole image.Rectangle) error {
	if !d.orbiting {
		// Bars keep the picture to what the agent sees.
		width := min(float64(whole.Dx()), float64(whole.Dy())*shot.Aspect)
		size := image.Pt(max(int(width), 1), max(int(width/shot.Aspect), 1))
		d.mesh.build(shot.Scene, shot.Camera)
		aim(d.eye, shot.Camera)
		return d.painter.paint(&d.mesh, d.eye, image.Rectangle{Max: size}.Add(whole.Max.Sub(size).Div(2)))
	}
	d.frame(scene.Bounds(shot.Scene.Walls))
	from, to := d.orbiter.Position(), d.orbit.Target()
	eye := scene.Vec{float64(from.X), float64(from.Z)}
	d.mesh.overview(shot, eye, headingOf(scene.Vec{float64(to.X), float64(to.Z)}.Sub(eye)))
	return d.painter.paint(&d.mesh, d.orbiter, whole)
}

// frame fits the orbit camera to a new floor plan, and keeps the angle that the user chose.
func (d *display) frame(low, high scene.Vec) {
	if d.plan == [2]scene.Vec{low, high} {
		return
	}
	from, to := d.orbiter.Position(), d.orbit.Target()
	if d.plan == [2]scene.Vec{} {
		from, to = math32.Vector3{X: 0.35, Y: 1, Z: 0.9}, math32.Vector3{}
	}
	d.plan = [2]scene.Vec{low, high}
	centre := math32.Vector3{X: float32(low[0]+high[0]) / 2, Z: float32(low[1]+high[1]) / 2}
	d.orbiter.SetPositionVec(from.Sub(&to).SetLength(float32(high.Sub(low).Len() + scene.RoomHeight)).Add(&centre))
	d.orbiter.LookAt(&centre, &math32.Vector3{Y: 1})
	d.orbit.SetTarget(centre)
}
