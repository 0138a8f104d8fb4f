package world3d

import (
	"math"
	"math/bits"

	"github.com/mashgym/mashgym/world3d/scene"
)

const (
	// lookAhead is how many cells of a route are searched for a short cut.
	lookAhead = 8
	// A route keeps wideBerth from walls, but holds a course that leaves it narrowBerth.
	// With one figure for both, it would swing between two courses.
	wideBerth, narrowBerth = AvatarRadius + 0.15, AvatarRadius + 0.02
)

// route leads from every cell to the nearest of some targets. It is only a cache:
// what it answers depends on the world's state alone.
type route struct {
	goals, barred uint64  // the targets to reach, and those whose cells to keep out of
	next          []int32 // for each cell, the next on the way: itself at a goal, 0 for none
	queue         []int32
}

func (r *route) forget() { r.goals = 0 }

// chart makes w.route lead to the goals, by a breadth-first search from them.
func (w *World) chart(goals, barred uint64) {
	r, plan := &w.route, w.Plan
	if r.goals == goals && r.barred == barred {
		return
	}
	r.goals, r.barred = goals, barred
	r.next, r.queue = append(r.next[:0], make([]int32, len(plan.solid))...), r.queue[:0]
	for i := range members(goals) {
		cell := int32(plan.index(w.Targets[i].Pos))
		r.next[cell], r.queue = cell, append(r.queue, cell)
	}
	cols := int32(plan.count(0))
	for head := 0; head < len(r.queue); head++ {
		from := r.queue[head]
		for _, cell := range [...]int32{from - 1, from + 1, from - cols, from + cols} {
			if plan.solid[cell] != nil || r.next[cell] != 0 {
				continue
			}
			// A barred cell gets a way out, but no way leads through it.
			if r.next[cell] = from; barred == 0 || !w.near(barred, plan.cellAt(int(cell)).Centre(), 0) {
				r.queue = append(r.queue, cell)
			}
		}
	}
}

// near reports whether a point is less than a margin from touching one of some targets.
func (w *World) near(targets uint64, at Vec, margin float64) bool {
	for i := range members(targets) {
		if within(at, w.Targets[i].Pos, w.Targets[i].Reach+margin) {
			return true
		}
	}
	return false
}

// waypoint returns the furthest point of the charted route that can be walked to straight,
// and the target that it is, or -1. It passes over points beside the hazards.
func (w *World) waypoint(from, forward Vec, hazards uint64) (point Vec, target int) {
	plan, next := w.Plan, w.route.next
	points, cell := make([]Vec, 0, lookAhead+1), int32(plan.index(from))
	if next[cell] == 0 {
		return from, -1
	}
	for len(points) < lookAhead && next[cell] != cell {
		cell = next[cell]
		points = append(points, plan.cellAt(int(cell)).Centre())
	}
	target = -1
	for i := range members(w.route.goals) {
		at := w.Targets[i].Pos
		if plan.index(at) == int(cell) && (target < 0 || distance(from, at) < distance(from, w.Targets[target].Pos)) {
			target = i
		}
	}
	if target >= 0 {
		points = append(points, w.Targets[target].Pos)
	}

	room := wideBerth
	if wall, found := plan.nearestWall(from, wideBerth); found {
		room = distance(from, wall)
	}
	for i := len(points) - 1; i > 0; i-- {
		berth := wideBerth
		if onCourse(forward, points[i].Sub(from)) {
			berth = narrowBerth
		}
		isTarget := target >= 0 && i == len(points)-1
		if (isTarget || !w.near(hazards, points[i], hazardMargin)) && plan.passable(from, points[i], min(berth, room)-contactGap) {
			if !isTarget {
				target = -1
			}
			return points[i], target
		}
	}
	if len(points) > 1 {
		target = -1
	}
	return points[0], target
}

// StepsTo estimates how many steps the avatar needs to touch a target, walking forwards only.
// It errs on the high side, and past a limit it may stop counting.
func (w *World) StepsTo(target, limit int) int {
	goal := &w.Targets[target]
	if least := int((distance(w.Pos, goal.Pos) - goal.Reach) / Stride); least > limit {
		return least
	}
	w.chart(1<<target, 0)
	const corrections = 3 // turns on the way, for each straight leg
	from, forward, steps := w.Pos, w.Heading.Forward(), -int(goal.Reach/Stride)
	for reached := -1; reached < 0 && steps <= limit; {
		var to Vec
		to, reached = w.waypoint(from, forward, 0)
		leg := to.Sub(from)
		steps += turnsBetween(forward, leg) + int(math.Ceil(scene.Length(leg)/Stride)) + corrections
		from, forward = to, leg
	}
	return steps
}

// turnsBetween is how many turns it takes to face from one direction to another.
func turnsBetween(from, to Vec) (turns int) {
	along, lengths := scene.Dot(from, to), scene.Length(from)*scene.Length(to)
	for turns < 180/TurnDegrees && along < lengths*scene.Heading(turns*TurnDegrees + TurnDegrees/2).Forward()[0] {
		turns++
	}
	return turns
}

// members yields the index of each bit of a set.
func members(set uint64) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for ; set != 0 && yield(bits.TrailingZeros64(set)); set &= set - 1 {
		}
	}
}
