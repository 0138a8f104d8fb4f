package world3d

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/mashgym/mashgym/world3d/scene"
)

// lookAhead is how many cells of a route are searched for a short cut.
const lookAhead = 8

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
	r.next, r.queue = slices.Grow(r.next[:0], len(plan.solid))[:len(plan.solid)], r.queue[:0]
	clear(r.next)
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
			if r.next[cell] = from; barred == 0 || !w.bars(barred, plan.cellAt(int(cell))) {
				r.queue = append(r.queue, cell)
			}
		}
	}
}

// bars reports whether one of some targets stands in a cell, or reaches its centre.
func (w *World) bars(targets uint64, cell Rect) bool {
	for i := range members(targets) {
		if t := &w.Targets[i]; cell.holds(t.Pos) || within(cell.Centre(), t.Pos, t.Reach) {
			return true
		}
	}
	return false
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

// pointsAhead appends the centres of the route's next cells and, if it ends among them, its goal.
func (w *World) pointsAhead(from Vec, points []Vec) (_ []Vec, ends bool) {
	plan, next := w.Plan, w.route.next
	cell := plan.index(from)
	if next[cell] == 0 {
		return append(points, from), false
	}
	for len(points) < lookAhead && int(next[cell]) != cell {
		cell = int(next[cell])
		points = append(points, plan.cellAt(cell).Centre())
	}
	var goal Vec
	for i := range members(w.route.goals) {
		if at := w.Targets[i].Pos; plan.index(at) == cell && (!ends || distance(from, at) < distance(from, goal)) {
			goal, ends = at, true
		}
	}
	if ends {
		points = append(points, goal)
	}
	return points, ends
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
	for reached := false; !reached && steps <= limit; {
		walk := walker{w, from, Vec{}, 0}
		var to Vec
		to, reached = walk.waypoint()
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
func members(set uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; set != 0 && yield(bits.TrailingZeros64(set)); set &= set - 1 {
		}
	}
}
