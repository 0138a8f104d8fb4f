package chart

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const gap vg.Length = 8

var (
	paper = color.White
	ink   = color.NRGBA{0x24, 0x29, 0x2f, 0xff}
	muted = color.NRGBA{0x65, 0x6d, 0x76, 0xff}
	faint = color.NRGBA{0xe4, 0xe7, 0xeb, 0xff}

	// Okabe and Ito's colours, which colour-blind readers can tell apart, then two darker ones.
	palette = []color.NRGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
		{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x33, 0x22, 0x88, 0xff}, {0x55, 0x55, 0x55, 0xff},
	}
)

// Colour is that of the i-th series.
func Colour(i int) color.NRGBA { return palette[i%len(palette)] }

func lettering(size vg.Length, colour color.Color) text.Style {
	return text.Style{
		Color:   colour,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Handler: plot.DefaultTextHandler,
	}
}

// newPlot is an empty plot with a light grid in place of axis lines.
func newPlot(title, xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, xLabel, yLabel
	restyle := func(style *text.Style, size vg.Length, colour color.Color) {
		style.Font, style.Color = lettering(size, colour).Font, colour
	}
	restyle(&p.Title.TextStyle, 11, ink)
	p.Title.Padding = gap
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		restyle(&axis.Label.TextStyle, 9.5, ink)
		restyle(&axis.Tick.Label, 8.5, muted)
		axis.Label.Padding = gap / 2
		axis.Color, axis.Tick.Length = color.Transparent, 0
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = faint, faint
	grid.Horizontal.Width, grid.Vertical.Width = 0.6, 0.6
	p.Add(grid)
	return p
}

// roundTicks marks multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) []plot.Tick {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/6)))
	for _, multiple := range []float64{1, 2, 5, 10} {
		if (high-low)/(step*multiple) <= 7 {
			step *= multiple
			break
		}
	}
	unit, suffix := 1.0, ""
	if step >= 1e4 {
		unit, suffix = 1e3, "k"
	}
	decimals := max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
	var ticks []plot.Tick
	for i := int(math.Ceil(low/step - 1e-9)); float64(i) <= high/step+1e-9; i++ {
		value := float64(i) * step
		label := strconv.FormatFloat(value/unit, 'f', decimals, 64)
		if i != 0 {
			label += suffix
		}
		ticks = append(ticks, plot.Tick{Value: min(max(value, low), high), Label: label})
	}
	return ticks
}

func (r Range) cover(axis *plot.Axis) {
	if r != (Range{}) {
		axis.Min, axis.Max = min(axis.Min, r.Low), max(axis.Max, r.High)
	}
}

// legend gives each series name a colour, and lists them above the figure.
type legend struct {
	names  []string
	places []vg.Point // from the figure's top left, y down
}

func (l *legend) colour(name string) color.NRGBA {
	if !slices.Contains(l.names, name) {
		l.names = append(l.names, name)
	}
	return Colour(slices.Index(l.names, name))
}

// layOut flows the entries into lines and returns their height.
func (l *legend) layOut(width vg.Length) vg.Length {
	if len(l.names) < 2 {
		return 0
	}
	at := vg.Point{X: 2 * gap, Y: 2 * gap}
	for i, name := range l.names {
		entry := lettering(9.5, ink).Width(name) + 3*gap
		if i > 0 && at.X+entry > width {
			at = vg.Point{X: 2 * gap, Y: at.Y + 2*gap}
		}
		l.places = append(l.places, at)
		at.X += entry
	}
	return at.Y + gap
}

func (l *legend) draw(page draw.Canvas) {
	style := lettering(9.5, ink)
	style.YAlign = -0.35 // centres the lower-case letters on the dot
	for i, place := range l.places {
		at := vg.Point{X: place.X, Y: page.Max.Y - place.Y}
		page.DrawGlyphNoClip(dot(l.colour(l.names[i]), 3.5), at)
		page.FillText(style, at.Add(vg.Point{X: gap}), l.names[i])
	}
}

func dot(colour color.Color, radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: colour, Radius: radius, Shape: draw.CircleGlyph{}}
}
