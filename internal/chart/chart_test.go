package chart

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMeanMatchesTheTTable(t *testing.T) {
	// The standard error is sqrt(2.5/5), and t with four degrees of freedom is 2.776.
	e := Mean([]float64{1, 2, 3, 4, 5})
	if e.Mean != 3 || e.N != 5 || math.Abs(e.HalfWidth()-2.776*math.Sqrt(0.5)) > 1e-3 {
		t.Errorf("got %+v", e)
	}
	if e := Mean([]float64{7}); e != (Estimate{7, 7, 7, 1}) {
		t.Errorf("one value gave %+v", e)
	}
}

func TestIntervalsCoverTheMean(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	covered := 0
	for range 2000 {
		e := Mean([]float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()})
		if e.Low <= 0 && 0 <= e.High {
			covered++
		}
	}
	if covered < 1870 || covered > 1930 {
		t.Errorf("%d of 2000 intervals cover the mean, want about 1900", covered)
	}
}

func panels(name string) []Panel {
	y := []Estimate{Mean([]float64{0.1, 0.12}), {}, Mean([]float64{0.8, 0.82, 0.9})}
	series := []Series{
		{Name: name, X: []float64{0, 5e4, 1e5}, Y: y},
		{Name: "flat", X: []float64{0, 5e4, 1e5}, Y: []Estimate{Exact(0.5), Exact(0.5), Exact(0.5)}},
	}
	return []Panel{
		Curves{Title: "Learning", XLabel: "steps", YLabel: "success", Series: series, YRange: Range{0, 1}},
		Points{Title: "Scores", XLabel: "success", Rows: []string{"first", "second", name}, Series: series},
		Curves{Title: "Empty"},
	}
}

func TestPNGShowsEverySeries(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chart.PNG")
	if err := (Figure{Panels: panels("rising"), Columns: 2}).Save(path); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	for _, colour := range palette[:2] {
		pixels := 0
		for y := range picture.Bounds().Dy() {
			for x := range picture.Bounds().Dx() {
				if r, g, b, _ := picture.At(x, y).RGBA(); [3]uint8{uint8(r), uint8(g), uint8(b)} == [3]uint8{colour.R, colour.G, colour.B} {
					pixels++
				}
			}
		}
		if pixels < 400 {
			t.Errorf("only %d pixels of %v", pixels, colour)
		}
	}
}

func TestNamesStayTextInSVG(t *testing.T) {
	const name = `<b>&"x"`
	data, err := Figure{Panels: panels(name)}.Encode("svg")
	if err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(data, &svg); err != nil {
		t.Fatal(err)
	}
	if n := strings.Count(strings.Join(svg.Texts, "\n"), name); n != 2 {
		t.Errorf("the name appears %d times in %q, want a row and a legend entry", n, svg.Texts)
	}
}

func TestRefusals(t *testing.T) {
	for want, save := range map[string]func(string) error{
		"png or svg": func(path string) error { return Save(path+".jpg", Curves{}) },
		"one panel":  func(path string) error { return Save(path) },
		"1 x values": func(path string) error { return Save(path, Curves{Series: []Series{{X: []float64{1}}}}) },
		"NaN": func(path string) error {
			return Save(path, Points{Rows: []string{"a"}, Series: []Series{{Y: []Estimate{Exact(math.NaN())}}}})
		},
	} {
		if err := save(filepath.Join(t.TempDir(), "chart.svg")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestBinned(t *testing.T) {
	s := Binned("", []float64{0, 10, 10, 25, 30, 40}, []float64{1, 2, 3, 4, 5, 6}, 3)
	if !slices.Equal(s.X, []float64{10, 30, 40}) || s.Y[0] != Mean([]float64{1, 2, 3}) || s.Y[2] != Exact(6) {
		t.Errorf("got %+v", s)
	}
}
