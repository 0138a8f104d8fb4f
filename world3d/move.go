package world3d

import (
	"iter"
	"math"

	"github.com/mashgym/mashgym/world3d/scene"
)

const (
	// contactGap is how near a wall the avatar must stay for a contact to last.
	contactGap = 0.001
	// slack absorbs rounding in comparisons of lengths.
	slack = 1e-9
)

// solids yields the column and row of each solid cell that meets a rectangle.
// This and closest run at every step, and take plain numbers because Go keeps no Vec in registers.
func (p *Plan) solids(west, north, east, south float64) iter.Seq2[int, int] {
	return func(yield func(col, row int) bool) {
		cols, rows, first := p.count(0), p.count(1), p.locate(0, west)
		for row := p.locate(1, north); row < rows && p.edges[1][row] <= south; row++ {
			for col := first; col < cols && p.edges[0][col] <= east; col++ {
				if p.solid[row*cols+col] != nil && !yield(col, row) {
					return
				}
			}
		}
	}
}

// closest returns the point of a cell that is nearest to (x, z), and its squared distance.
func (p *Plan) closest(col, row int, x, z float64) (nearX, nearZ, squared float64) {
	nearX, nearZ = min(max(x, p.edges[0][col]), p.edges[0][col+1]), min(max(z, p.edges[1][row]), p.edges[1][row+1])
	return nearX, nearZ, float64((nearX-x)*(nearX-x)) + float64((nearZ-z)*(nearZ-z))
}

// nearestWall finds the closest solid point, if there is one nearer than a limit.
func (p *Plan) nearestWall(at Vec, limit float64) (point Vec, found bool) {
	x, z, least := at[0], at[1], limit*limit
	for col, row := range p.solids(x-limit, z-limit, x+limit, z+limit) {
		if nearX, nearZ, squared := p.closest(col, row, x, z); squared < least {
			point, least, found = Vec{nearX, nearZ}, squared, true
		}
	}
	return point, found
}

// Fits reports whether a disc lies wholly on the open floor.
func (p *Plan) Fits(centre Vec, radius float64) bool {
	if !p.Bounds().holds(centre) {
		return false
	}
	_, hit := p.nearestWall(centre, radius-slack)
	return !hit
}

// slide returns where the avatar ends when it moves by a stride from a place where it fits.
// A stride is shorter than the avatar's radius, so its centre never reaches a wall.
func (p *Plan) slide(from, stride Vec) Vec {
	// Being pushed off a jutting corner can carry the avatar further than it walked.
	// A shorter stride mends that.
	for _, share := range [...]float64{1, 0.75, 0.5, 0.25} {
		to, ok := p.pushOut(from.Add(scene.Scale(stride, share)))
		if ok && within(from, to, Stride+1e-6) {
			return to
		}
	}
	return from
}

// pushOut moves the avatar off the walls that it overlaps. Taking the nearest first keeps the
// joints between the cells of a straight wall from deflecting it.
func (p *Plan) pushOut(at Vec) (Vec, bool) {
	for range 4 {
		wall, hit := p.nearestWall(at, AvatarRadius-slack)
		if !hit {
			return at, true
		}
		away, gap := at.Sub(wall), distance(at, wall)
		if gap == 0 {
			break
		}
		at = wall.Add(scene.Scale(Vec{away[0] / gap, away[1] / gap}, AvatarRadius))
	}
	return at, false
}

// wallContacts has a bit for each side on which the avatar touches a wall. Parallel walls are
// never within a stride of each other, so a side stands for one straight wall.
// A jutting corner belongs to the wall whose face is nearer.
func (p *Plan) wallContacts(at Vec) (sides uint8) {
	const reach = AvatarRadius + contactGap
	x, z := at[0], at[1]
	for col, row := range p.solids(x-reach, z-reach, x+reach, z+reach) {
		switch nearX, nearZ, squared := p.closest(col, row, x, z); {
		case squared >= reach*reach:
		case nearX-x >= math.Abs(nearZ-z):
			sides |= 1 // east
		case x-nearX >= math.Abs(nearZ-z):
			sides |= 2 // west
		case nearZ > z:
			sides |= 4 // south
		default:
			sides |= 8 // north
		}
	}
	return sides
}

// passable reports whether a disc that fits at one point can go straight to another.
func (p *Plan) passable(from, to Vec, radius float64) bool {
	span, along := Box(from[0], from[1], to[0], to[1]), to.Sub(from)
	for col, row := range p.solids(span.Low[0]-radius, span.Low[1]-radius, span.High[0]+radius, span.High[1]+radius) {
		cell, right := p.cell(col, row), 0
		for _, corner := range [...]Vec{cell.Low, {cell.Low[0], cell.High[1]}, cell.High, {cell.High[0], cell.Low[1]}} {
			if within(corner, nearestOnSegment(from, to, corner), radius) {
				return false
			}
			if scene.Cross(along, corner.Sub(from)) > 0 {
				right++
			}
		}
		// The walk crosses a cell that meets its span and has corners on both sides of it.
		crosses := cell.holds(span.nearest(cell.Low)) && right%4 != 0
		if crosses || within(to, cell.nearest(to), radius) {
			return false
		}
	}
	return true
}
