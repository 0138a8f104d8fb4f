package raycast

import (
	"math"

	"github.com/mashgym/mashgym/world3d/scene"
)

// gridWalk is the scratch space of walkGrid.
type gridWalk struct {
	queue        []cell
	cells, walls marks
}

type cell struct{ col, row int }

// walkGrid casts the walls of a large plan. It spreads from the camera's cell and stops at
// cells that the walls so far hide, so its cost follows what is in view and not the plan's size.
// A ray passes only through cells that nothing hides, so no visible wall is missed.
func (f *frame) walkGrid(s *scene.Scene) {
	grid, w := s.Grid, &f.walk
	w.cells.reset(grid.Cols * grid.Rows)
	w.walls.reset(len(s.Walls))
	col, row := grid.Locate(f.eye)
	w.queue = append(w.queue[:0], cell{col, row})
	w.cells.mark(row*grid.Cols + col)

	// The centimetre is for rays that graze a corner.
	half := float64((math.Abs(f.right[0])+math.Abs(f.right[1]))*(scene.GridCell/2)) + 0.01
	for next := 0; next < len(w.queue); next++ {
		c := w.queue[next]
		centre := grid.Origin.Add(scene.Scale(scene.Vec{float64(c.col) + 0.5, float64(c.row) + 0.5}, scene.GridCell))
		if next > 0 && f.hidden(f.cover(f.toCamera(centre), scene.Vec{half, half}, wallNear)) {
			continue
		}
		for _, i := range grid.Cell(c.col, c.row) {
			if w.walls.mark(int(i)) {
				f.castWall(&s.Walls[i])
			}
		}
		for _, n := range [...]cell{{c.col + 1, c.row}, {c.col - 1, c.row}, {c.col, c.row + 1}, {c.col, c.row - 1}} {
			if n.col >= 0 && n.col < grid.Cols && n.row >= 0 && n.row < grid.Rows && w.cells.mark(n.row*grid.Cols+n.col) {
				w.queue = append(w.queue, n)
			}
		}
	}
}

// marks is a set of small numbers.
type marks []uint64

func (m *marks) reset(n int) {
	*m = grown(*m, n/64+1)
	clear((*m)[:n/64+1])
}

// mark adds i and reports whether it is new.
func (m marks) mark(i int) bool {
	word, bit := &m[uint(i)/64], uint64(1)<<(uint(i)%64)
	fresh := *word&bit == 0
	*word |= bit
	return fresh
}
