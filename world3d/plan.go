package world3d

import (
	"math"
	"slices"

	"github.com/mashgym/mashgym/world3d/art"
	"github.com/mashgym/mashgym/world3d/scene"
)

// Map is a family of floor plans.
type Map struct {
	Name, Description string
	// Draw fills an empty plan for one episode. It begins with Plan.Carve.
	Draw func(p *Plan, r *Random)
	// Fixed replaces Draw when every episode has the same plan. Worlds share it.
	Fixed *Plan
	// Guided says that every plan has a Goal.
	Guided bool
}

// Plan is the floor plan of one episode. Its shape is a table of open and solid cells, whose
// columns and rows may differ in size: a room is one open cell, and a maze is thousands.
// Walls, collisions and routes all come from that table.
type Plan struct {
	edges [2][]float64     // where columns and rows begin, and where the last one ends
	solid []*scene.Texture // row by row; nil is open, and the outer ring never is
	walls []scene.Wall
	grid  *scene.WallGrid

	// Ground is the floor's texture, and Patches its paint.
	Ground  *scene.Texture
	Patches []scene.Patch
	// Gates makes the first len(Gates)+1 patches a trail from Start to Goal:
	// gate i lies well inside both patch i and patch i+1.
	Gates []Vec

	// Floor is where things may stand. Start, unless empty, narrows that for the avatar.
	// Goal is where a guided map's arrow or trail leads, and Decoy is the wrong place.
	Floor, Start, Goal, Decoy Zone
	// Facing is the avatar's first heading, or AnyHeading.
	Facing scene.Heading
	// Margin is the least distance from a drawn place to a wall.
	Margin float64
}

// AnyHeading asks for a heading to be drawn.
const AnyHeading scene.Heading = -1

// Carve empties the plan and opens the union of some rectangles. It leaves the zones empty.
func (p *Plan) Carve(rooms ...Rect) {
	for axis, edges := range p.edges {
		edges = edges[:0]
		for _, room := range rooms {
			edges = append(edges, room.Low[axis], room.High[axis])
		}
		edges = append(edges, slices.Min(edges)-1, slices.Max(edges)+1)
		slices.Sort(edges)
		p.edges[axis] = slices.Compact(edges)
	}
	p.build(func(col, row int) *scene.Texture {
		centre := p.cell(col, row).Centre()
		if slices.ContainsFunc(rooms, func(room Rect) bool { return room.holds(centre) }) {
			return nil
		}
		return art.Wall
	})
}

// NewTiledPlan returns a plan of square cells with a wall all round. Wall gives the texture of
// a solid cell, or nil for an open one, of which there must be some. Every open cell is Floor.
func NewTiledPlan(cols, rows int, side float64, wall func(col, row int) *scene.Texture) *Plan {
	p := &Plan{}
	for axis, n := range [2]int{cols, rows} {
		for i := -1; i <= n+1; i++ {
			p.edges[axis] = append(p.edges[axis], float64(i)*side)
		}
	}
	p.build(func(col, row int) *scene.Texture {
		if col == 0 || row == 0 || col > cols || row > rows {
			return art.Wall
		}
		return wall(col-1, row-1)
	})
	for i, texture := range p.solid {
		if texture == nil {
			p.Floor.Add(p.cellAt(i))
		}
	}
	// A passage of one cell must keep some room to stand in.
	p.Margin = min(WallMargin, 0.4*side)
	p.grid = scene.NewWallGrid(p.walls)
	return p
}

func (p *Plan) build(wall func(col, row int) *scene.Texture) {
	p.solid = p.solid[:0]
	for row := range p.count(1) {
		for col := range p.count(0) {
			p.solid = append(p.solid, wall(col, row))
		}
	}
	p.walls = p.walls[:0]
	for axis := range 2 {
		for line := 1; line < p.count(1-axis); line++ {
			p.traceWalls(axis, line, line-1, line)
			p.traceWalls(axis, line, line, line-1)
		}
	}
	p.Ground, p.Patches, p.Gates = art.Floor, p.Patches[:0], p.Gates[:0]
	p.Facing, p.Margin = AnyHeading, WallMargin
	for _, zone := range []*Zone{&p.Floor, &p.Start, &p.Goal, &p.Decoy} {
		zone.clear()
	}
}

// traceWalls walks along one line between cells, and adds a wall for each run that has solid
// cells of one texture in the lane behind it and open cells in the lane in front.
func (p *Plan) traceWalls(axis, line, behind, front int) {
	stride := [2]int{1, p.count(0)}
	var run scene.Wall
	for i := range p.count(axis) {
		face := p.solid[i*stride[axis]+behind*stride[1-axis]]
		if p.solid[i*stride[axis]+front*stride[1-axis]] != nil {
			face = nil
		}
		if face == run.Texture {
			continue
		}
		var here Vec
		here[axis], here[1-axis] = p.edges[axis][i], p.edges[1-axis][line]
		if run.B = here; run.Texture != nil {
			if (axis == 0) != (behind < front) {
				run.A, run.B = run.B, run.A // walls run clockwise round the open floor
			}
			p.walls = append(p.walls, run)
		}
		run = scene.Wall{A: here, Texture: face}
	}
}

// Hang gives another texture to one WallPeriod of a wall, centred on a point of it.
func (p *Plan) Hang(centre Vec, texture *scene.Texture) {
	i := slices.IndexFunc(p.walls, func(w scene.Wall) bool { return within(nearestOnSegment(w.A, w.B, centre), centre, contactGap) })
	wall := p.walls[i]
	half := scene.Scale(wall.B.Sub(wall.A), scene.WallPeriod/2/distance(wall.A, wall.B))
	left, right := centre.Sub(half), centre.Add(half)
	p.walls[i].B = left
	p.walls = append(p.walls,
		scene.Wall{A: left, B: right, Texture: texture},
		scene.Wall{A: right, B: wall.B, Texture: wall.Texture, Offset: distance(wall.A, right)})
}

// Bounds is the rectangle inside the outer ring of cells.
func (p *Plan) Bounds() Rect {
	return Rect{p.cell(0, 0).High, p.cell(p.count(0)-1, p.count(1)-1).Low}
}

// Bytes estimates the plan's memory, and what a teacher adds to each world on it.
func (p *Plan) Bytes() (plan, teacher int) {
	plan = 8*cap(p.solid) + 64*cap(p.walls) + 40*cap(p.Floor.rects)
	if p.grid != nil {
		plan += 64 * p.grid.Cols * p.grid.Rows
	}
	return plan, 8 * len(p.solid)
}

// OnPath reports whether a point is on a patch of ClassPath.
func (p *Plan) OnPath(at Vec) bool {
	for i := range p.Patches {
		if p.Patches[i].Class == scene.ClassPath && covers(&p.Patches[i], at) {
			return true
		}
	}
	return false
}

func covers(patch *scene.Patch, at Vec) bool {
	if patch.Radius > 0 {
		return within(at, patch.Centre, patch.Radius)
	}
	d := at.Sub(patch.Centre)
	return math.Abs(d[0]) < patch.Half[0] && math.Abs(d[1]) < patch.Half[1]
}

// count is the number of columns (axis 0) or rows (axis 1).
func (p *Plan) count(axis int) int { return len(p.edges[axis]) - 1 }

// locate returns the column or row that holds a coordinate, or the nearest one.
func (p *Plan) locate(axis int, coordinate float64) int {
	edges := p.edges[axis]
	low, high := 0, len(edges)-1
	for high-low > 1 {
		if middle := (low + high) / 2; coordinate < edges[middle] {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}

// index is the place in solid of the cell that holds a point.
func (p *Plan) index(at Vec) int { return p.locate(1, at[1])*p.count(0) + p.locate(0, at[0]) }

func (p *Plan) cell(col, row int) Rect {
	return Rect{Vec{p.edges[0][col], p.edges[1][row]}, Vec{p.edges[0][col+1], p.edges[1][row+1]}}
}

func (p *Plan) cellAt(index int) Rect { return p.cell(index%p.count(0), index/p.count(0)) }
