package world3d

import (
	"math"

	"github.com/mashgym/mashgym/world3d/scene"
)

// A walker leaves wideBerth beside walls and hazards where it can, but holds a course that
// leaves narrowBerth. With one figure for both, it would swing between two courses.
const wideBerth, narrowBerth = 0.15, 0.02

// walker turns a charted route, which goes from cell to cell, into straight walks.
type walker struct {
	world   *World
	from    Vec
	course  Vec // the direction being held, or zero
	hazards uint64
}

// waypoint returns where to walk straight to, and whether the route ends there. It makes for
// the furthest point of the route that is in sight, or in sight from beside a hazard.
func (k *walker) waypoint() (point Vec, last bool) {
	points, ends := k.world.pointsAhead(k.from, make([]Vec, 0, lookAhead+1))
	for _, berth := range [...]float64{wideBerth, narrowBerth} {
		for i := len(points) - 1; i >= 0; i-- {
			if k.clear(k.from, points[i], k.berthTo(points[i], berth)) {
				return points[i], ends && i == len(points)-1
			}
			if via, found := k.detour(points[i], berth); found {
				return via, false
			}
		}
	}
	// Hemmed in. Steering feels its way along whatever is between here and the next free point.
	for len(points) > 1 && k.world.near(k.hazards, points[0], wideBerth) {
		points = points[1:]
	}
	return points[0], ends && len(points) == 1
}

func (k *walker) berthTo(point Vec, berth float64) float64 {
	if onCourse(k.course, point.Sub(k.from)) {
		return narrowBerth
	}
	return berth
}

// detour finds the shortest way to a point that bends once, on a ring round a hazard.
func (k *walker) detour(to Vec, berth float64) (best Vec, found bool) {
	shortest := math.Inf(1)
	for i := range members(k.hazards) {
		hazard := &k.world.Targets[i]
		rings := [...]float64{hazard.Reach + 0.1, hazard.Reach + 0.3, 2 * (hazard.Reach + 0.2)}
		if !within(hazard.Pos, nearestOnSegment(k.from, to, hazard.Pos), rings[2]) {
			continue
		}
		for _, radius := range rings {
			for heading := scene.Heading(0); heading < 360; heading += 30 {
				via := hazard.Pos.Add(scene.Scale(heading.Forward(), radius))
				length, berth := distance(k.from, via)+distance(via, to), k.berthTo(via, berth)
				// The second leg has room to spare, so it comes in sight before the bend is reached.
				if length < shortest && !within(k.from, via, Stride/2) && k.world.Plan.Fits(via, AvatarRadius+berth) &&
					!k.world.near(k.hazards, via, berth+narrowBerth) && k.clear(via, to, berth+narrowBerth) && k.clear(k.from, via, berth) {
					best, shortest, found = via, length, true
				}
			}
		}
	}
	return best, found
}

// clear reports whether a straight walk leaves a berth beside walls and hazards, or at least
// comes no nearer to them than it starts.
func (k *walker) clear(from, to Vec, berth float64) bool {
	for i := range members(k.hazards) {
		hazard := &k.world.Targets[i]
		if nearest := nearestOnSegment(from, to, hazard.Pos); nearest != from && within(hazard.Pos, nearest, hazard.Reach+berth) {
			return false
		}
	}
	radius := AvatarRadius + berth
	if wall, found := k.world.Plan.nearestWall(from, radius); found {
		radius = distance(from, wall)
	}
	return k.world.Plan.passable(from, to, radius-contactGap)
}
