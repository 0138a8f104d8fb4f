package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"html/template"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/mashgym/mashgym/cluvo"
	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/protocol"
)

// Every picture of the plane has this size, in which a vote field's cells are square.
const (
	planeWidth, planeHeight = 640, 480
	cellSize                = 40
)

// maxGroups is how many groups are drawn, beside those that the policy uses.
const maxGroups = 8

// plane says where each feature is drawn.
type plane struct {
	// Pixels is false if the features are no pixels, and are laid out in reading order.
	Pixels bool
	at     func(feature int) image.Point
	kind   func(feature int) string
}

func newPlane(d *protocol.Description, space protocol.Space) (plane, error) {
	features := space.DType.Bytes(space.Shape)
	place := func(x, y, width, height int) image.Point {
		return image.Pt((2*x+1)*planeWidth/(2*width), (2*y+1)*planeHeight/(2*height))
	}
	if d == nil || d.X.Len() == 0 {
		columns := max(planeWidth/cellSize, int(math.Ceil(math.Sqrt(float64(features)*planeWidth/planeHeight))))
		rows := max(planeHeight/cellSize, (features+columns-1)/columns)
		return plane{
			at:   func(f int) image.Point { return place(f%columns, f/columns, columns, rows) },
			kind: func(int) string { return "" },
		}, nil
	}
	x, y, heuristic := d.X.Ints(), d.Y.Ints(), d.Heuristic.Ints()
	within := func(values []int, limit int) bool {
		return len(values) == features && slices.Min(values) >= 0 && slices.Max(values) < limit
	}
	if !within(x, d.Width) || !within(y, d.Height) || !within(heuristic, len(d.Heuristics)) {
		return plane{}, errors.New("the server's description of the features does not fit the observation")
	}
	return plane{
		Pixels: true,
		at:     func(f int) image.Point { return place(x[f], y[f], d.Width, d.Height) },
		kind:   func(f int) string { return d.Heuristics[heuristic[f]] },
	}, nil
}

type group struct {
	Name, Makeup, Colour string
	Features             int
	Shown                bool
	Picture              template.URL
	Field                []cell
}

// cell is the action that the features in one square of the plane favour.
type cell struct {
	X, Y     int
	Action   action
	Strength float64 // from 0.15 to 1, by its lead over the next action
}

var heuristicColours = map[string]color.NRGBA{
	"blue": {0x25, 0x63, 0xeb, 0xff}, "red": {0xdc, 0x26, 0x26, 0xff}, "green": {0x16, 0xa3, 0x4a, 0xff},
	"yellow": {0xca, 0x8a, 0x04, 0xff}, "black": {0x11, 0x11, 0x11, 0xff},
}

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func (p *page) addGroups() {
	for v, vote := range p.Policy.Votes {
		main, makeup := p.Plane.makeup(vote.Features)
		colour := cmp.Or(heuristicColours[main], color.NRGBA{0x64, 0x74, 0x8b, 0xff})
		g := group{Name: fmt.Sprint("group ", v), Makeup: makeup, Colour: hex(colour), Features: len(vote.Features)}
		if vote.ForReward {
			g.Name = "vote for reward"
		} else if main != "" {
			g.Name += " (" + main + ")"
		}
		g.Shown = v < maxGroups || slices.ContainsFunc(p.Policy.Sequence, func(s gmcts.Subgoal) bool { return s.Vote == v })
		if g.Shown {
			g.Picture, g.Field = p.Plane.scatter(vote.Features, colour), p.field(vote)
		} else {
			p.Omitted.Groups++
		}
		p.Groups = append(p.Groups, g)
	}
}

// makeup lists the heuristics of some features, and names the one that most of them have, if any.
func (p plane) makeup(features []int32) (main, text string) {
	counts := map[string]int{}
	for _, f := range features {
		counts[p.kind(int(f))]++
	}
	delete(counts, "")
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%.3g%% %s", 100*float64(counts[name])/float64(len(features)), name))
		if 3*counts[name] > 2*len(features) {
			main = name
		}
	}
	return main, strings.Join(parts, ", ")
}

func (p plane) scatter(features []int32, colour color.Color) template.URL {
	picture := image.NewPaletted(image.Rect(0, 0, planeWidth, planeHeight), color.Palette{color.Transparent, colour})
	radius := min(max(int(140/math.Sqrt(float64(len(features)+1))), 1), 8)
	for _, f := range features {
		at := p.at(int(f))
		draw.Draw(picture, image.Rectangle{at, at}.Inset(-radius), image.NewUniform(colour), image.Point{}, draw.Src)
	}
	var out bytes.Buffer
	_ = png.Encode(&out, picture) // a buffer takes any picture of this size
	return dataURL("image/png", out.Bytes())
}

func (p *page) field(vote cluvo.Vote) []cell {
	var rows [planeHeight / cellSize][planeWidth / cellSize][][]float32
	for i, f := range vote.Features {
		at := p.Plane.at(int(f)).Div(cellSize)
		rows[at.Y][at.X] = append(rows[at.Y][at.X], vote.Weights[i])
	}
	var cells []cell
	var leads []float64
	for y := range rows {
		for x, weights := range rows[y] {
			scores := make([]float64, len(p.Actions))
			for _, row := range weights {
				for a, weight := range row {
					scores[a] += float64(weight) / float64(len(weights))
				}
			}
			best := floats.MaxIdx(scores)
			slices.Sort(scores)
			if lead := scores[len(scores)-1] - scores[max(len(scores)-2, 0)]; lead > 0 {
				cells, leads = append(cells, cell{X: x * cellSize, Y: y * cellSize, Action: p.Actions[best]}), append(leads, lead)
			}
		}
	}
	// A few cells at the rim lead by far, so the scale ends at the upper quartile.
	sorted := slices.Sorted(slices.Values(leads))
	for i := range cells {
		cells[i].Strength = 0.15 + 0.85*min(leads[i]/sorted[len(sorted)*3/4], 1)
	}
	return cells
}
