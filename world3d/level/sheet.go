package level

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/art"
	"github.com/mashgym/mashgym/world3d/scene"
)

// maxPatches bounds floor paint, since every patch costs time in every frame.
const maxPatches = 24

// sheet is a text plan.
type sheet struct {
	cols, rows int
	cell       float64
	marks      []byte // row by row, in lower case; short rows are filled out with '#'
	lines      []int  // of each row in the file
	// walls and floors give the texture of a mark, and paintLine is where floors are painted.
	walls, floors map[byte]*scene.Texture
	paintLine     int
}

func isMark(word string) bool {
	return len(word) == 1 && (word[0] >= 'a' && word[0] <= 'z' || word[0] >= '0' && word[0] <= '9')
}

// sheet reads a plan and its paint. It returns nil if the plan has no usable shape.
func (r *reader) sheet(top map[string]value, cell float64) *sheet {
	s := &sheet{cell: cell, walls: r.paint(top["walls"], art.WallPaint), floors: r.paint(top["floors"], art.Paint), paintLine: top["floors"].line}
	s.walls['#'] = art.Wall
	for mark := range s.floors {
		if s.walls[mark] != nil {
			r.fail(s.paintLine, "%c is in both walls and floors", mark)
			break
		}
	}
	rows, lines := r.planRows(top["plan"])
	if len(rows) == 0 {
		r.fail(top["plan"].line, "the plan has no rows: write `plan: |` and indent the rows under it")
		return nil
	}
	for _, row := range rows {
		s.cols = max(s.cols, len(row))
	}
	s.rows, s.lines = len(rows), lines
	if side := max(s.cols, s.rows); side > MaxCells || float64(side)*cell > MaxMetres {
		r.fail(top["plan"].line, "the plan is too large: it has %d by %d cells of %g m, and a side may have %d cells and %d m",
			s.cols, s.rows, cell, MaxCells, MaxMetres)
		return nil
	}
	s.marks = bytes.Repeat([]byte{'#'}, s.cols*s.rows)
	for i, row := range rows {
		for col, c := range row {
			mark := strings.ToLower(string(c))
			if !isMark(mark) && !strings.Contains("#. ", mark) {
				r.fail(lines[i], "the plan has %q in column %d: use # for wall, . or a space for floor, and a letter or digit for a zone", c, col+1)
				break
			}
			s.marks[i*s.cols+col] = mark[0]
		}
	}
	return s
}

// planRows returns the rows that are not blank, and their lines.
func (r *reader) planRows(v value) (rows [][]rune, lines []int) {
	add := func(row string, line int) {
		if row = strings.TrimRight(row, " "); row != "" {
			rows, lines = append(rows, []rune(row)), append(lines, line)
		}
	}
	switch node := v.node.(type) {
	case *ast.LiteralNode:
		if !strings.HasPrefix(node.Start.Value, "|") {
			return nil, nil // a folded block has lost its line ends
		}
		for i, row := range strings.Split(v.text(), "\n") {
			add(row, lineOf(node)+1+i)
		}
		r.checkIndentation(lines)
	case *ast.SequenceNode:
		for _, item := range r.list(v) {
			if !item.isScalar() {
				r.fail(item.line, "each row in a list must be in quotes")
			}
			add(item.text(), item.line)
		}
	case *ast.StringNode:
		if quoted := node.Token.Indicator.String() == "QuotedScalar"; quoted {
			for row := range strings.SplitSeq(v.text(), "\n") {
				add(row, v.line)
			}
		}
	}
	return rows, lines
}

// wallRow matches a comment that is surely meant as a row of a plan.
var wallRow = regexp.MustCompile(`^\s*#[#.\w ]*#\s*$`)

// checkIndentation catches the slips that would silently shift a row, or drop the last ones.
func (r *reader) checkIndentation(lines []int) {
	if len(lines) == 0 || lines[len(lines)-1] > len(r.typed) {
		return
	}
	tabs := func(line int) int { return strings.Count(strings.TrimRight(r.typed[line-1], " \t"), "\t") }
	if i := slices.IndexFunc(lines, func(line int) bool { return tabs(line) != tabs(lines[0]) }); i >= 0 {
		r.fail(lines[i], "this row's tabs differ from those of the plan's first, so its columns are unclear: indent with spaces")
	}
	if last := lines[len(lines)-1]; last < len(r.typed) && wallRow.MatchString(r.typed[last]) {
		r.fail(last+1, "this row is indented less than the plan's first, which makes it a YAML comment")
	}
}

func (r *reader) paint(v value, texture func(scene.Ink) *scene.Texture) map[byte]*scene.Texture {
	textures := map[byte]*scene.Texture{}
	for _, entry := range r.entries(v) {
		if mark := strings.ToLower(entry.name); isMark(mark) && entry.given() {
			textures[mark[0]] = texture(scene.Ink(r.choice(entry, 0, scene.InkNames)))
		} else {
			r.fail(entry.line, "each entry of %s is a letter or digit of the plan and its colour, such as `r: red`", v.name)
		}
	}
	return textures
}

// marked lists the cells that have one of some marks.
func (s *sheet) marked(marks string) (cells []int) {
	for i, mark := range s.marks {
		if strings.IndexByte(marks, mark) >= 0 {
			cells = append(cells, i)
		}
	}
	return cells
}

// rect is the floor from one cell to another at its south-east.
func (s *sheet) rect(first, last int) world3d.Rect {
	metres := func(cells int) float64 { return float64(float64(cells) * s.cell) }
	return world3d.Box(metres(first%s.cols), metres(first/s.cols), metres(last%s.cols+1), metres(last/s.cols+1))
}

// plan builds the walls round the floor. Open cells that are not part of it are filled in.
func (r *reader) plan(s *sheet, floor []bool) *world3d.Plan {
	plan := world3d.NewTiledPlan(s.cols, s.rows, s.cell, func(col, row int) *scene.Texture {
		i := row*s.cols + col
		if floor[i] {
			return nil
		} else if texture := s.walls[s.marks[i]]; texture != nil {
			return texture
		}
		return art.Wall
	})
	// Cover the paint with few rectangles: each as wide as it can be, and then as deep.
	left := slices.Clone(s.marks)
	for first, mark := range left {
		if s.floors[mark] == nil || !floor[first] {
			continue
		}
		width, last := 1, first
		for first%s.cols+width < s.cols && left[first+width] == mark {
			width++
		}
		for at := first; at < len(left) && bytes.Count(left[at:at+width], []byte{mark}) == width; at += s.cols {
			clear(left[at : at+width])
			last = at + width - 1
		}
		plan.Patches = append(plan.Patches, s.rect(first, last).Patch(s.floors[mark], scene.ClassFloor))
	}
	if len(plan.Patches) > maxPatches {
		r.fail(s.paintLine, "the floor paint makes %d rectangles, and the limit is %d", len(plan.Patches), maxPatches)
	}
	return plan
}
