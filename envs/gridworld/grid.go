package gridworld

import (
	"embed"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

//go:embed maps/*.txt
var builtIn embed.FS

// The built-in maps.
const (
	Rooms20 = "Rooms20"
	Rooms40 = "Rooms40"
)

// The kinds of cell, as a map's text writes them.
const (
	Floor = '.'
	Wall  = '#'
	Exit  = 'E'
	Start = 'S'
)

// Moves is the number of actions.
const Moves = 4

var actionNames = []string{"north", "south", "west", "east"}

// maxSide bounds a map's width and height.
const maxSide = 1024

// Grid is a map. Cells are numbered row by row from the top left.
type Grid struct {
	Width, Height int
	Cells         []byte
	// Next is the cell that each move leads to from each cell.
	Next [][Moves]int32
	// Starts lists where episodes begin: the start cells or, if there are none, all the floor.
	Starts []int32
}

// BuiltIn returns the built-in map of that name.
func BuiltIn(name string) (*Grid, error) {
	text, err := builtIn.ReadFile("maps/" + name + ".txt")
	if err != nil {
		return nil, fmt.Errorf("unknown map %.40q: the maps are %s and %s", name, Rooms20, Rooms40)
	}
	return Parse(string(text))
}

// Parse reads a map's text. It ignores blank lines, space around rows and letter case.
func Parse(text string) (*Grid, error) {
	g := &Grid{}
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		number++
		if err := g.addRow(strings.TrimSpace(line)); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	if len(g.find(Exit)) == 0 {
		return nil, errors.New("the map has no exit: mark one with E")
	}
	if g.Starts = g.find(Start); len(g.Starts) == 0 {
		g.Starts = g.find(Floor)
	}
	if len(g.Starts) == 0 {
		return nil, errors.New("the map has nowhere to start: it needs a . or an S")
	}
	g.link()
	return g, g.checkReach()
}

func (g *Grid) addRow(row string) error {
	if row == "" {
		return nil
	}
	width := 0
	for _, symbol := range row {
		if width++; width > maxSide || g.Height == maxSide {
			return fmt.Errorf("a map is at most %d cells each way", maxSide)
		}
		cell := unicode.ToUpper(symbol)
		if cell != Floor && cell != Wall && cell != Exit && cell != Start {
			return fmt.Errorf("cell %d is %q; want . (floor), # (wall), E (exit) or S (start)", width, symbol)
		}
		g.Cells = append(g.Cells, byte(cell))
	}
	if g.Height > 0 && width != g.Width {
		return fmt.Errorf("the row has %d cells, but those above have %d", width, g.Width)
	}
	g.Width = width
	g.Height++
	return nil
}

func (g *Grid) find(kind byte) (cells []int32) {
	for cell, found := range g.Cells {
		if found == kind {
			cells = append(cells, int32(cell))
		}
	}
	return cells
}

func (g *Grid) link() {
	g.Next = make([][Moves]int32, len(g.Cells))
	for cell := range g.Cells {
		for move, step := range [Moves][2]int{{0, -1}, {0, 1}, {-1, 0}, {1, 0}} {
			x, y := cell%g.Width+step[0], cell/g.Width+step[1]
			g.Next[cell][move] = int32(cell)
			if x >= 0 && x < g.Width && y >= 0 && y < g.Height && g.Cells[y*g.Width+x] != Wall {
				g.Next[cell][move] = int32(y*g.Width + x)
			}
		}
	}
}

// checkReach refuses a map in which some episodes could never succeed.
func (g *Grid) checkReach() error {
	reached := make([]bool, len(g.Cells))
	for queue := g.find(Exit); len(queue) > 0; queue = queue[1:] {
		for _, next := range g.Next[queue[0]] {
			if !reached[next] {
				reached[next] = true
				queue = append(queue, next)
			}
		}
	}
	for _, start := range g.Starts {
		if !reached[start] {
			return fmt.Errorf("no exit can be reached from row %d, column %d", int(start)/g.Width+1, int(start)%g.Width+1)
		}
	}
	return nil
}
