package chart

import (
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
)

// Curves draws each series as a line inside its confidence band.
type Curves struct {
	Title, XLabel, YLabel string
	YRange                Range
	Series                []Series
}

func (c Curves) size() vg.Point { return vg.Point{X: 380, Y: 240} }

func (c Curves) build(key *legend) (*plot.Plot, error) {
	p := newPlot(c.Title, c.XLabel, c.YLabel)
	var lines []plot.Plotter // above every band
	for _, s := range c.Series {
		if len(s.X) != len(s.Y) {
			return nil, fmt.Errorf("series %q has %d x values and %d y values", s.Name, len(s.X), len(s.Y))
		}
		colour := key.colour(s.Name)
		var means, lows, highs plotter.XYs
		for i, y := range s.Y {
			if y.N > 0 {
				means = append(means, plotter.XY{X: s.X[i], Y: y.Mean})
				lows = append(lows, plotter.XY{X: s.X[i], Y: y.Low})
				highs = append(highs, plotter.XY{X: s.X[i], Y: y.High})
			}
		}
		if len(means) == 0 {
			continue
		}
		slices.Reverse(highs)
		band, err := plotter.NewPolygon(append(lows, highs...))
		if err != nil {
			return nil, fmt.Errorf("series %q: %w", s.Name, err)
		}
		band.Color, band.Width = color.NRGBA{colour.R, colour.G, colour.B, 0x30}, 0
		p.Add(band)
		lines = append(lines, stroke(means, colour))
		if len(means) == 1 { // a band of no width would not show
			lines = append(lines, stroke(append(lows, highs...), colour), &plotter.Scatter{XYs: means, GlyphStyle: dot(colour, 2.5)})
		}
	}
	p.Add(lines...)
	c.YRange.cover(&p.Y)
	return p, nil
}

// Points draws named rows from the top down, and in each a dot and its interval for every series.
type Points struct {
	Title, XLabel string
	XRange        Range
	Rows          []string
	Series        []Series
}

func (c Points) size() vg.Point {
	var labels vg.Length
	for _, row := range c.Rows {
		labels = max(labels, lettering(8.5, ink).Width(row))
	}
	return vg.Point{X: 300 + labels, Y: 80 + vg.Length(len(c.Rows)*(12+4*len(c.Series)))}
}

func (c Points) build(key *legend) (*plot.Plot, error) {
	p := newPlot(c.Title, c.XLabel, "")
	for i, s := range c.Series {
		if len(s.Y) != len(c.Rows) {
			return nil, fmt.Errorf("series %q has %d values for %d rows", s.Name, len(s.Y), len(c.Rows))
		}
		colour := key.colour(s.Name)
		shift := 0.7 * ((float64(i)+0.5)/float64(len(c.Series)) - 0.5)
		for row, x := range s.Y {
			if x.N == 0 {
				continue
			}
			if err := plotter.CheckFloats(x.Mean, x.Low, x.High); err != nil {
				return nil, fmt.Errorf("series %q: %w", s.Name, err)
			}
			y := -float64(row) - shift
			p.Add(stroke(plotter.XYs{{X: x.Low, Y: y}, {X: x.High, Y: y}}, colour),
				&plotter.Scatter{XYs: plotter.XYs{{X: x.Mean, Y: y}}, GlyphStyle: dot(colour, 2.5)})
		}
	}
	var ticks plot.ConstantTicks
	for row, name := range c.Rows {
		ticks = append(ticks, plot.Tick{Value: -float64(row), Label: name})
	}
	p.Y.Tick.Marker, p.Y.Tick.Label.Color = ticks, ink
	p.Y.Min, p.Y.Max = 0.5-float64(len(c.Rows)), 0.5
	c.XRange.cover(&p.X)
	return p, nil
}

func stroke(points plotter.XYs, colour color.Color) *plotter.Line {
	line := &plotter.Line{XYs: points}
	line.Color, line.Width = colour, 1.4
	return line
}
