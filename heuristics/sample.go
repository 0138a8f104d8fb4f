package heuristics

import (
	"errors"
	"fmt"
	"image"
	"math/bits"
	"math/rand/v2"
)

// Sample is a fixed choice of (heuristic, pixel) pairs: the entries of a feature vector.
// They are ordered by heuristic, then by column, then by row.
type Sample struct {
	Heuristics    []Heuristic
	Width, Height int
	pixels        []Pixel
	starts        []int // heuristic h has pixels[starts[h]:starts[h+1]]
}

// Pixel is a place in the frame, from the top left.
type Pixel struct{ X, Y uint16 }

// NewSample draws n pairs uniformly and without replacement.
func NewSample(heuristics []Heuristic, width, height, n int, seed uint64) (*Sample, error) {
	pairs := len(heuristics) * width * height
	switch {
	case len(heuristics) == 0:
		return nil, errors.New("heuristics must name at least one heuristic")
	case width < 1 || height < 1 || max(width, height) > 1<<16:
		return nil, fmt.Errorf("width and height must be from 1 to %d, not %dx%d", 1<<16, width, height)
	case n < 1 || n > pairs:
		return nil, fmt.Errorf("features must be from 1 to %d (%d heuristics on %dx%d pixels), not %d",
			pairs, len(heuristics), width, height, n)
	}
	s := &Sample{heuristics, width, height, make([]Pixel, 0, n), make([]int, len(heuristics)+1)}
	for i, word := range choose(n, pairs, seed) {
		for ; word != 0; word &= word - 1 {
			pair := 64*i + bits.TrailingZeros64(word)
			column := pair / height
			s.pixels = append(s.pixels, Pixel{uint16(column % width), uint16(pair % height)})
			s.starts[column/width+1]++
		}
	}
	for h := range heuristics {
		s.starts[h+1] += s.starts[h]
	}
	return s, nil
}

// choose returns a set of n numbers below total, one bit each, by Floyd's algorithm.
func choose(n, total int, seed uint64) []uint64 {
	random := rand.NewPCG(seed, 0x6665617475726573)
	set := make([]uint64, (total+63)/64)
	for top := uint64(total - n); top < uint64(total); top++ {
		// Policies depend on this draw, so it uses only PCG's specified output.
		pick, _ := bits.Mul64(random.Uint64(), top+1)
		if set[pick/64]>>(pick%64)&1 != 0 {
			pick = top
		}
		set[pick/64] |= 1 << (pick % 64)
	}
	return set
}

// Len is the number of features.
func (s *Sample) Len() int { return len(s.pixels) }

// At says which heuristic and pixel feature i is.
func (s *Sample) At(i int) (heuristic, x, y int) {
	for i >= s.starts[heuristic+1] {
		heuristic++
	}
	return heuristic, int(s.pixels[i].X), int(s.pixels[i].Y)
}

// Of returns the pixels of one heuristic, and the index of its first feature.
func (s *Sample) Of(heuristic int) (pixels []Pixel, first int) {
	return s.pixels[s.starts[heuristic]:s.starts[heuristic+1]], s.starts[heuristic]
}

// Neighbour returns the pixel at an offset from p, kept inside the frame.
func (s *Sample) Neighbour(p Pixel, offset image.Point) Pixel {
	return Pixel{
		uint16(min(max(int(p.X)+offset.X, 0), s.Width-1)),
		uint16(min(max(int(p.Y)+offset.Y, 0), s.Height-1)),
	}
}

// Apply computes the features of a whole RGB frame. It defines what a renderer that shades
// only the sampled pixels must return.
func (s *Sample) Apply(rgb, features []byte) {
	at := func(p Pixel) RGB { return RGB(rgb[3*(int(p.Y)*s.Width+int(p.X)):]) }
	for h, heuristic := range s.Heuristics {
		pixels, first := s.Of(h)
		neighbours := make([]RGB, len(heuristic.Neighbours))
		for i, p := range pixels {
			for j, offset := range heuristic.Neighbours {
				neighbours[j] = at(s.Neighbour(p, offset))
			}
			features[first+i] = heuristic.Value(at(p), neighbours)
		}
	}
}
