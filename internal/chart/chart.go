// Package chart estimates means with confidence intervals, and draws them as PNG or SVG.
package chart

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/mashgym/mashgym/internal/atomicfile"
)

// Series is one colour of a chart. Series of one name share a colour throughout a figure.
type Series struct {
	Name string
	// X is for Curves, with one entry for each of Y.
	X []float64
	// Y has, for Points, one entry for each row. An entry with N of zero is not drawn.
	Y []Estimate
}

// Range is a span that an axis must cover. The zero Range fits the data.
type Range struct{ Low, High float64 }

// Panel is one chart of a figure: Curves or Points.
type Panel interface {
	build(*legend) (*plot.Plot, error)
	size() vg.Point
}

// Figure is a grid of panels under one legend.
type Figure struct {
	Panels []Panel
	// Columns is the width of the grid. Zero puts every panel in one row.
	Columns int
}

// Save writes panels side by side. See Figure.Save.
func Save(path string, panels ...Panel) error { return Figure{Panels: panels}.Save(path) }

// Save writes the figure atomically, in the format that the path's extension names.
func (f Figure) Save(path string) error {
	data, err := f.Encode(strings.TrimPrefix(strings.ToLower(filepath.Ext(path)), "."))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.WriteBytes(path, data)
}

// Encode draws the figure as "png" or "svg".
func (f Figure) Encode(format string) ([]byte, error) {
	if len(f.Panels) == 0 {
		return nil, errors.New("a figure needs at least one panel")
	}
	columns := len(f.Panels)
	if f.Columns > 0 {
		columns = min(f.Columns, columns)
	}
	grid := make([][]*plot.Plot, (len(f.Panels)+columns-1)/columns)
	for row := range grid {
		grid[row] = make([]*plot.Plot, columns)
	}
	var key legend
	var cell vg.Point
	for i, panel := range f.Panels {
		p, err := panel.build(&key)
		if err != nil {
			return nil, err
		}
		grid[i/columns][i%columns] = p
		cell = vg.Point{X: max(cell.X, panel.size().X), Y: max(cell.Y, panel.size().Y)}
	}
	width := cell.X * vg.Length(columns)
	keyHeight := key.layOut(width)
	canvas, err := newCanvas(format, width, cell.Y*vg.Length(len(grid))+keyHeight)
	if err != nil {
		return nil, err
	}
	page := draw.New(canvas)
	page.SetColor(paper)
	page.Fill(page.Path())
	key.draw(page)
	drawGrid(grid, draw.Crop(page, 0, 0, 0, -keyHeight))

	var out bytes.Buffer
	if _, err := canvas.WriteTo(&out); err != nil {
		return nil, err
	}
	if format == "svg" { // Arial has Liberation Sans's metrics, and most desktops have one of the two.
		return bytes.ReplaceAll(out.Bytes(), []byte("font-family:Liberation Sans"),
			[]byte("font-family:Liberation Sans,Arial,sans-serif")), nil
	}
	return out.Bytes(), nil
}

func newCanvas(format string, width, height vg.Length) (vg.CanvasWriterTo, error) {
	switch format {
	case "png":
		return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(128))}, nil
	case "svg":
		return vgsvg.New(width, height), nil
	}
	return nil, fmt.Errorf("a chart's format must be png or svg, not %q", format)
}

func drawGrid(grid [][]*plot.Plot, area draw.Canvas) {
	cells := plot.Align(grid, draw.Tiles{
		Rows: len(grid), Cols: len(grid[0]),
		PadX: 2 * gap, PadY: 2 * gap, PadTop: gap, PadBottom: gap, PadLeft: gap, PadRight: 2 * gap,
	}, area)
	for row, plots := range grid {
		for column, p := range plots {
			if p != nil {
				p.Draw(cells[row][column])
			}
		}
	}
}
