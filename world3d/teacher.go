package world3d

import (
	"math"
	"math/bits"

	"github.com/mashgym/mashgym/world3d/scene"
)

// smallPlan is the most cells for which the teacher compares a route to each goal.
// On larger plans, and among hazards, it takes the goal that is fewest cells away.
const smallPlan = 64

// Teach returns a good action. It depends on the state alone, so it serves wherever a learner
// has wandered. The teacher knows the plan, and asks the task's own rules what each target does.
func (w *World) Teach() Action {
	if w.Task.Teach != nil {
		return w.Task.Teach(w)
	}
	goals, hazards := w.weighTargets()
	if goals == 0 {
		return w.steer(w.Heading.Forward(), hazards)
	}
	return w.steer(w.aim(goals, hazards).Sub(w.Pos), hazards)
}

// weighTargets finds the targets that bring success nearer or, failing those, that pay;
// and the ones that do harm. A target that is being touched must first be left.
func (w *World) weighTargets() (goals, hazards uint64) {
	var paying uint64
	for i := range w.Targets {
		switch effect := w.effect(i); {
		case w.Targets[i].Gone:
		case effect.End == Success || effect.Scores && effect.End == Playing:
			goals |= 1 << i
		case effect.End == Failure || effect.Reward < 0:
			hazards |= 1 << i
		case effect.Reward > 0:
			paying |= 1 << i
		}
	}
	if goals == 0 {
		goals = paying
	}
	return goals &^ w.touching, hazards &^ w.touching
}

// aim returns the point to walk to next.
func (w *World) aim(goals, hazards uint64) Vec {
	plan := w.Plan
	if w.Task.OffPath.End != Playing {
		// Patches are convex, so the way to the next gate stays on the path.
		for i := len(plan.Gates) - 1; i >= 0 && !covers(&plan.Patches[i+1], w.Pos); i-- {
			if covers(&plan.Patches[i], w.Pos) {
				return plan.Gates[i]
			}
		}
	}
	if len(plan.solid) <= smallPlan && hazards == 0 && bits.OnesCount64(goals) > 1 {
		goals = 1 << w.soonest(goals)
	}
	// A disk is too wide to walk round in a passage, so look for a way without it first.
	var disks uint64
	for i := range members(hazards) {
		if w.Targets[i].Model == nil && plan.grid != nil {
			disks |= 1 << i
		}
	}
	if w.chart(goals, disks); w.route.next[plan.index(w.Pos)] == 0 {
		w.chart(goals, 0)
	}
	walk := walker{world: w, from: w.Pos, hazards: hazards}
	if w.safe(w.Heading, hazards) {
		walk.course = w.Heading.Forward()
	}
	point, _ := walk.waypoint()
	return point
}

// soonest returns the target that takes fewest steps to reach.
func (w *World) soonest(targets uint64) (best int) {
	best, least := bits.TrailingZeros64(targets), DefaultMaxSteps
	for i := range members(targets) {
		if steps := w.StepsTo(i, least); steps < least {
			best, least = i, steps
		}
	}
	return best
}

// steer turns to the safe heading that is nearest a direction, and then walks.
func (w *World) steer(direction Vec, hazards uint64) Action {
	if onCourse(w.Heading.Forward(), direction) && w.safe(w.Heading, hazards) {
		return Forward
	}
	const half = 180 / TurnDegrees
	best, most := 0, math.Inf(-1)
	for turns := 1 - half; turns <= half; turns++ {
		heading := w.Heading.Turn(turns * TurnDegrees)
		if along := scene.Dot(heading.Forward(), direction); along > most && w.safe(heading, hazards) {
			best, most = turns, along
		}
	}
	switch {
	case best > 0:
		return TurnLeft
	case best < 0:
		return TurnRight
	}
	return Forward
}

// safe reports whether a stride along a heading would cost nothing.
func (w *World) safe(heading scene.Heading, hazards uint64) bool {
	to := w.Pos.Add(scene.Scale(heading.Forward(), Stride))
	return !w.near(hazards, to, 0) && !w.strays(to) && w.Plan.Fits(to, AvatarRadius+2*contactGap)
}

// onCourse reports whether two directions are within 4.5 degrees. That is more than half a
// turn, so that one correction is not soon undone by the next.
func onCourse(a, b Vec) bool {
	const tangent = 0.0787
	return math.Abs(scene.Cross(a, b)) < tangent*scene.Dot(a, b)
}
