//go:build g3n

package desktop

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/g3n/engine/window"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/viewer"
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/g3nrender"
)

const (
	followHelp = "Tab orbit    Space pause    . step    S slow    Left, Right environment    N next client    Esc close"
	playHelp   = "Arrows move    Tab orbit    R next episode    Esc quit"

	slowRate = 20 // steps a second
	// repeatDelay is how many frames a key is held before it repeats, so that a tap is one step.
	repeatDelay = 5
)

var moves = map[window.Key]world3d.Action{
	window.KeyUp: world3d.Forward, window.KeyDown: world3d.Backward,
	window.KeyLeft: world3d.TurnLeft, window.KeyRight: world3d.TurnRight,
}

// Follow shows the hub's clients until the window is closed. Call it from the main thread.
func Follow(ctx context.Context, hub *viewer.Hub) error {
	seat := hub.Sit()
	defer seat.Close()
	var p photographer
	return g3nrender.Show(ctx, func(keys g3nrender.Keys) (g3nrender.Shot, error) {
		seat.FollowNewest()
		for _, key := range keys.Pressed {
			control(seat, key)
		}
		return p.shoot(seat, followHelp)
	})
}

func control(seat *viewer.Seat, key window.Key) {
	subject, pace := seat.Subject(), seat.Pace()
	if subject == nil {
		return
	}
	switch key {
	case window.KeySpace:
		seat.SetPace(viewer.Pace{Paused: !pace.Paused, Rate: pace.Rate})
	case window.KeyS:
		seat.SetPace(viewer.Pace{Paused: pace.Paused, Rate: slowRate - pace.Rate})
	case window.KeyPeriod:
		seat.Step()
	case window.KeyN:
		seat.FollowNext()
	case window.KeyRight:
		_ = seat.Follow(subject.Batch, (subject.Index+1)%subject.Of) // the caption says if the client has left
	case window.KeyLeft:
		_ = seat.Follow(subject.Batch, (subject.Index+subject.Of-1)%subject.Of)
	}
}

// Play lets the keyboard drive a seat's game until the window is closed. Call it from the main thread.
func Play(ctx context.Context, seat *viewer.Seat) error {
	if subject := seat.Subject(); !isSpatial(subject) {
		return fmt.Errorf("%s is not a 3D environment: run envserver and play it in the browser", subject.ID)
	}
	var p photographer
	held := 0 // frames
	return g3nrender.Show(ctx, func(keys g3nrender.Keys) (g3nrender.Shot, error) {
		if slices.Contains(keys.Pressed, window.KeyR) {
			seat.Restart()
		}
		down := keys.Pressed
		if held++; len(keys.Held) == 0 {
			held = 0
		} else if held > repeatDelay {
			down = slices.Compact(slices.Sorted(slices.Values(slices.Concat(keys.Pressed, keys.Held))))
		}
		for _, key := range down {
			if action, ok := moves[key]; ok {
				seat.Act(int(action))
			}
		}
		return p.shoot(seat, playHelp)
	})
}

func isSpatial(subject *viewer.Subject) bool {
	_, ok := subject.Env.(envs.Spatial)
	return ok
}

// photographer turns what a seat sees into shots.
type photographer struct {
	family *envs.Family
	aspect float64 // of that family's camera
}

func (p *photographer) shoot(seat *viewer.Seat, help string) (g3nrender.Shot, error) {
	moment, err := seat.Look()
	if moment == nil {
		return g3nrender.Shot{Caption: "Waiting for an agent", Help: help}, err
	}
	subject := seat.Subject()
	shot := g3nrender.Shot{Trail: moment.Trail, Caption: caption(subject, moment), Help: help}
	if !isSpatial(subject) {
		shot.Caption += "\nThis is not a 3D environment: see it in the browser"
		return shot, nil
	}
	if p.family != subject.Family {
		picture, err := subject.Env.(envs.Drawer).Draw(envs.CameraView, image.Point{})
		if err != nil {
			return shot, err
		}
		p.family, p.aspect = subject.Family, float64(picture.Rect.Dx())/float64(picture.Rect.Dy())
	}
	world := subject.Env.(envs.Spatial).World()
	shot.Scene, shot.Camera, shot.Aspect = world.Scene(), world.Camera(), p.aspect
	return shot, nil
}

func caption(s *viewer.Subject, m *viewer.Moment) string {
	text := s.ID
	if s.Of > 1 {
		text += fmt.Sprintf(" #%d", s.Index)
	}
	text += fmt.Sprintf("    %s    step %d    return %.4g", m.Status, m.Steps, m.Return)
	if m.Partial {
		text += " since joining"
	}
	if m.Action >= 0 {
		text += "    " + s.Family.Actions[m.Action]
	}
	if line, _, _ := strings.Cut(m.Text, "\n"); line != "" {
		text += fmt.Sprintf("\n%.100s", line)
	}
	return text
}
