package heuristics

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFormulas(t *testing.T) {
	// In the order blue, red, identity, green, yellow, black.
	for pixel, want := range map[RGB][6]uint8{
		{0, 0, 64}:      {255, 0, 7, 0, 0, 0},
		{0, 0, 63}:      {0, 0, 7, 0, 0, 0},
		{0, 100, 200}:   {0, 0, 81, 0, 0, 0},
		{201, 100, 0}:   {0, 255, 119, 0, 0, 0},
		{200, 100, 49}:  {0, 0, 124, 0, 255, 0},
		{200, 100, 50}:  {0, 0, 124, 0, 0, 0},
		{70, 141, 0}:    {0, 0, 103, 255, 0, 0},
		{63, 100, 0}:    {0, 0, 77, 0, 0, 0},
		{23, 23, 23}:    {0, 0, 23, 0, 0, 255},
		{0, 24, 0}:      {0, 0, 14, 0, 0, 0},
		{255, 255, 255}: {0, 0, 255, 0, 0, 0},
	} {
		for i, h := range Builtin()[:len(want)] {
			if got := h.Value(pixel, nil); got != want[i] {
				t.Errorf("%s of %v is %d, want %d", h.Name, pixel, got, want[i])
			}
		}
	}
}

func TestEdgeLooksRightAndDownAndStopsAtTheBorder(t *testing.T) {
	s, _ := NewSample([]Heuristic{Edge}, 2, 2, 4, 0)
	got := make([]byte, 4)
	s.Apply([]byte{100, 100, 100, 130, 130, 130, 50, 50, 50, 60, 60, 60}, got)
	if want := []byte{50, 10, 70, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v, column by column", got, want)
	}
}

func TestSampleHasDistinctPairsInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 30).Draw(t, "width"), rapid.IntRange(1, 30).Draw(t, "height")
		n := rapid.IntRange(1, 3*width*height).Draw(t, "n")
		s, err := NewSample(Default(), width, height, n, rapid.Uint64().Draw(t, "seed"))
		if err != nil || s.Len() != n {
			t.Fatalf("no sample of %d: %v", n, err)
		}
		last := -1
		for i := range n {
			h, x, y := s.At(i)
			pair := (h*width+x)*height + y
			if h > 2 || x >= width || y >= height || pair <= last {
				t.Fatalf("feature %d is (%d, %d, %d)", i, h, x, y)
			}
			last = pair
		}
	})
}

func TestSampleIsUniform(t *testing.T) {
	const seeds, n, pairs = 4000, 9, 36
	counts := map[[3]int]float64{}
	for seed := range uint64(seeds) {
		s, _ := NewSample(Default(), 4, 3, n, seed)
		for i := range n {
			h, x, y := s.At(i)
			counts[[3]int{h, x, y}]++
		}
	}
	for pair, count := range counts {
		if len(counts) != pairs || math.Abs(count-seeds*n/pairs) > 110 { // four standard deviations
			t.Errorf("pair %v, one of %d, was drawn %v times", pair, len(counts), count)
		}
	}
}

func TestSampleRefusesImpossibleSizes(t *testing.T) {
	for _, n := range []int{0, 13} {
		if _, err := NewSample(Default(), 2, 2, n, 0); err == nil || !strings.Contains(err.Error(), "from 1 to 12") {
			t.Errorf("%d features: %v", n, err)
		}
	}
}

// Saved policies name features by index, so the default sample must never change.
func ExampleSample_At() {
	s, _ := NewSample(Default(), 320, 240, 10000, 0)
	for _, i := range []int{0, 5000, 9999} {
		h, x, y := s.At(i)
		fmt.Println(s.Heuristics[h].Name, x, y)
	}
	// Output:
	// blue 0 24
	// red 161 110
	// identity 319 217
}
