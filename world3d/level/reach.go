package level

import (
	"slices"
	"strings"

	"github.com/mashgym/mashgym/world3d"
)

// flood marks the open cells that can be walked to from one, passing none already marked.
// It returns them.
func (s *sheet) flood(from int, seen []bool) (cells []int) {
	for pending := []int{from}; len(pending) > 0; pending = pending[1:] {
		i := pending[0]
		if seen[i] || s.walls[s.marks[i]] != nil {
			continue
		}
		seen[i], cells = true, append(cells, i)
		col, row := i%s.cols, i/s.cols
		pending = append(pending, row*s.cols+max(col-1, 0), row*s.cols+min(col+1, s.cols-1),
			max(row-1, 0)*s.cols+col, min(row+1, s.rows-1)*s.cols+col)
	}
	return cells
}

func (s *sheet) onEdge(i int) bool {
	col, row := i%s.cols, i/s.cols
	return col == 0 || row == 0 || col == s.cols-1 || row == s.rows-1
}

func (s *sheet) position(i int) (line, column int) { return s.lines[i/s.cols], i%s.cols + 1 }

// findFloor returns the cells that the avatar can walk to, or nil after a mistake.
func (r *reader) findFloor(s *sheet, start *zone) []bool {
	floor := make([]bool, len(s.marks))
	if starts := s.marked(start.marks); len(starts) > 0 {
		s.flood(starts[0], floor)
		if i := slices.IndexFunc(starts, func(i int) bool { return !floor[i] }); i >= 0 {
			line, column := s.position(starts[i])
			r.fail(line, "the start in column %d is walled off from the first one", column)
			return nil
		}
		return floor
	}
	// With no start marked, the plan must be one space, not counting blanks outside its walls.
	var inside, outside []int
	seen := make([]bool, len(s.marks))
	for i := range s.marks {
		switch part := s.flood(i, seen); {
		case len(part) == 0:
		case slices.ContainsFunc(part, s.onEdge) && !slices.ContainsFunc(part, func(i int) bool { return s.marks[i] != ' ' }):
			outside = append(outside, i)
		default:
			inside = append(inside, i)
		}
	}
	if len(inside) == 0 {
		inside = outside
	}
	switch len(inside) {
	case 0:
		r.fail(s.lines[0], "the plan has no floor")
	case 1:
		s.flood(inside[0], floor)
		return floor
	default:
		line, column := s.position(inside[1])
		r.fail(line, "the floor in column %d is unreachable from the rest: join them, or mark the start with S", column)
	}
	return nil
}

// checkReach refuses a prop that could be placed where the avatar cannot go.
func (r *reader) checkReach(s *sheet, floor []bool, start *zone, props []*prop) {
	// A fatal prop that is sure to stand in a cell, and too wide to pass there, is as good as a wall.
	seen := make([]bool, len(floor))
	for _, p := range props {
		cells := s.marked(p.zone.marks)
		if p.effect.End == world3d.Failure && p.count >= len(cells) && p.reach()+world3d.AvatarRadius >= s.cell/2 {
			for _, i := range cells {
				seen[i] = true
			}
		}
	}
	for _, i := range s.marked(start.marks) {
		s.flood(i, seen)
	}

	for _, p := range props {
		for _, i := range s.marked(p.zone.marks) {
			line, column := s.position(i)
			if !floor[i] {
				r.fail(line, "%s is unreachable: walls cut its cell in column %d off from the start", p.name, column)
				break
			}
			if start.marks != "" && p.effect.End != world3d.Failure && !seen[i] {
				r.fail(line, "%s is unreachable: a prop that ends in failure bars the only way to its cell in column %d", p.name, column)
				break
			}
		}
	}
}

// checkMarksAreUsed refuses a letter that means nothing, since it may have been meant as a wall.
func (r *reader) checkMarksAreUsed(s *sheet, zones []*zone) {
	known := ". "
	for _, z := range zones {
		known += z.marks
	}
	for i, mark := range s.marks {
		if strings.IndexByte(known, mark) < 0 && s.walls[mark] == nil && s.floors[mark] == nil {
			known += string(mark)
			line, column := s.position(i)
			r.fail(line, "nothing uses the %c in column %d: name it in a zone, in walls or in floors, or write . for floor", mark, column)
		}
	}
}
