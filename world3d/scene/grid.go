package scene

import "math"

// GridCell is the side of a WallGrid's cells.
const GridCell = 4.0

// WallGrid finds the walls near a point, so that a large plan costs little more than a
// small one. It never changes once built, so scenes may share it.
type WallGrid struct {
	Origin     Vec
	Cols, Rows int
	cells      [][]int32
}

// NewWallGrid indexes at least one wall.
func NewWallGrid(walls []Wall) *WallGrid {
	low, high := Bounds(walls)
	g := &WallGrid{Origin: low}
	g.Cols, g.Rows = int((high[0]-low[0])/GridCell)+1, int((high[1]-low[1])/GridCell)+1
	g.cells = make([][]int32, g.Cols*g.Rows)
	for i := range walls {
		low, high := Bounds(walls[i : i+1])
		col0, row0 := g.Locate(low)
		col1, row1 := g.Locate(high)
		for row := row0; row <= row1; row++ {
			for col := col0; col <= col1; col++ {
				g.cells[row*g.Cols+col] = append(g.cells[row*g.Cols+col], int32(i))
			}
		}
	}
	return g
}

// Locate returns the cell that holds p, or the nearest one.
func (g *WallGrid) Locate(p Vec) (col, row int) {
	p = p.Sub(g.Origin)
	return min(max(int(p[0]/GridCell), 0), g.Cols-1), min(max(int(p[1]/GridCell), 0), g.Rows-1)
}

// Cell lists, by index, every wall that touches a cell, and perhaps a few that pass close by.
func (g *WallGrid) Cell(col, row int) []int32 { return g.cells[row*g.Cols+col] }

// Bounds returns the corners of the smallest rectangle around the walls.
func Bounds(walls []Wall) (low, high Vec) {
	low, high = Vec{math.Inf(1), math.Inf(1)}, Vec{math.Inf(-1), math.Inf(-1)}
	for _, w := range walls {
		for axis := range 2 {
			low[axis] = min(low[axis], w.A[axis], w.B[axis])
			high[axis] = max(high[axis], w.A[axis], w.B[axis])
		}
	}
	return low, high
}
