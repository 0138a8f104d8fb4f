package world3d

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/mashgym/mashgym/world3d/scene"
)

// The bounds on drawing places, which keep a reset or step short in any level.
const (
	placeTries    = 300
	populateTries = 32
)

// Area is where something may be placed. The zero Area is the whole floor.
type Area struct {
	// Zone, if set, replaces the plan's Floor.
	Zone *Zone
	// Side, if set, keeps to the half of the plan that lies in this direction.
	Side Vec
}

// populate places the avatar and the targets. An early place can leave no room for a later
// one, so it may have to start again.
func (w *World) populate() {
	area, facing := Area{Zone: &w.Plan.Start}, w.Plan.Facing
	if w.Task.Start != nil {
		area, facing = w.Task.Start(w.Plan)
	}
	for range populateTries {
		w.Targets, w.crowded = w.Targets[:0], false
		w.Pos, w.Heading = w.drawPlace(area, -1), facing
		if facing == AnyHeading {
			w.Heading = w.drawHeading()
		}
		if w.Task.Setup(w); !w.crowded {
			return
		}
	}
}

// Crowded reports whether the latest reset found no way to keep everything spaced in its area.
func (w *World) Crowded() bool { return w.crowded }

// Add places a target anywhere on the floor.
func (w *World) Add(target Target, effect Effect) { w.AddIn(Area{}, target, effect) }

// AddIn places a target in an area, to which it keeps if it moves.
func (w *World) AddIn(area Area, target Target, effect Effect) {
	if len(w.Targets) == MaxTargets {
		panic(fmt.Sprintf("world3d: task %s has more than %d targets", w.Task.ID, MaxTargets))
	}
	target.area, target.Effect = area, effect
	w.Targets = append(w.Targets, target)
	w.Relocate(len(w.Targets) - 1)
}

// Relocate draws a new place and heading for a target. It is for the hooks Setup and Moved.
func (w *World) Relocate(target int) {
	t := &w.Targets[target]
	t.Pos, t.Heading = w.drawPlace(t.area, target), w.drawHeading()
	w.route.forget()
}

func (w *World) drawHeading() scene.Heading { return scene.Heading(w.Random.Int(0, 359)) }

// drawPlace finds a place for a target, or for the avatar (-1), that is clear of the walls and
// spaced from everything else. Failing that, it takes the roomiest that it saw.
func (w *World) drawPlace(area Area, target int) Vec {
	plan, zone := w.Plan, area.Zone
	if zone == nil || zone.Empty() {
		zone = &plan.Floor
	}
	middle := plan.Bounds().Centre()
	best, most := plan.Floor.rects[0].Centre(), math.Inf(-1)
	for range placeTries {
		at := zone.draw(&w.Random)
		if scene.Dot(at.Sub(middle), area.Side) < 0 || !plan.Fits(at, plan.Margin) {
			continue
		}
		spare := w.spareRoom(at, target)
		if spare >= 0 {
			return at
		}
		if spare > most {
			best, most = at, spare
		}
	}
	w.crowded = true
	return best
}

// spareRoom is by how much a place for a target is further from everything else than it must be.
func (w *World) spareRoom(at Vec, target int) float64 {
	if target < 0 {
		return 0 // the avatar comes first
	}
	spacing := cmp.Or(w.Task.Spacing, DefaultSpacing)
	spare := distance(at, w.Pos) - max(spacing, w.Targets[target].Reach+Stride)
	for i := range w.Targets {
		if other := &w.Targets[i]; i != target && !other.Gone {
			spare = min(spare, distance(at, other.Pos)-spacing)
		}
	}
	return spare
}

// Place moves the avatar, with its heading rounded to a whole degree. Whatever it touches
// there counts from the next step. On error nothing has changed.
func (w *World) Place(at Vec, radians float64) error {
	if math.IsNaN(radians) || math.IsInf(radians, 0) {
		return errors.New("the heading must be a finite number of radians")
	}
	if !w.Plan.Fits(at, AvatarRadius) {
		bounds := w.Plan.Bounds()
		return fmt.Errorf("x %g, z %g must be on the floor and %g m or more from every wall; this episode's plan spans x %.2f to %.2f and z %.2f to %.2f",
			at[0], at[1], AvatarRadius, bounds.Low[0], bounds.High[0], bounds.Low[1], bounds.High[1])
	}
	degrees := math.Round(math.Mod(radians, 2*math.Pi) * (180 / math.Pi))
	w.Pos, w.Heading, w.walls, w.touching = at, scene.Heading(0).Turn(int(degrees)), 0, 0
	return nil
}
