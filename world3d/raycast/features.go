package raycast

import (
	"github.com/mashgym/mashgym/heuristics"
	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	"github.com/mashgym/mashgym/world3d/scene"
)

// sampleScratch is what features need.
type sampleScratch struct {
	addresses  []kernel.Addresses
	texels     [][]byte // for each probe of one heuristic
	neighbours []heuristics.RGB
}

func (f *frame) features(out []byte) {
	for h, probes := range f.probes {
		pixels, first := f.sample.Of(h)
		values := out[first : first+len(pixels)]
		if len(probes) == 1 {
			f.tabulated(&probes[0], &f.palette.tables[h], values)
		} else {
			f.evaluated(probes, &f.sample.Heuristics[h], values)
		}
	}
}

// tabulated computes a heuristic of one pixel. A colour class is the same all over most
// surfaces, and then no texel of theirs need be fetched.
func (f *frame) tabulated(p *probe, t *table, values []byte) {
	room, uniform := t.uniform(&f.room)
	floor, ok := t.uniform(&f.floor)
	uniform, blank := uniform && ok, floor == room
	for i := range f.patches {
		value, ok := t.uniform(&f.patches[i].texels)
		uniform, blank = uniform && ok, blank && value == room
	}
	props := f.props
	switch {
	case !uniform:
		f.kernels.Lookup(values, f.shade(p, 0), &t.Table)
	case !blank:
		copy(values, f.fillGround(p, t, room, floor))
	default:
		fillBytes(values, room)
		for ; len(props) > 0; props = props[1:] {
			if value, ok := t.uniform(&props[0].texels); !ok || value != room {
				break
			}
		}
	}
	f.overlay(p, props, &t.Values, values)
}

func fillBytes(s []byte, value byte) {
	if value == 0 {
		clear(s)
	} else {
		fill(s, value)
	}
}

// fillGround gives the values of a room whose floor and patches each have just one.
func (f *frame) fillGround(p *probe, t *table, room, floor byte) []byte {
	values, c := f.buffer(p, 0), &f.columns
	fillBytes(values, room)
	if floor != room {
		f.kernels.SampleFill(p.groups, c.Bottom, f.lastRow, values, floor)
	}
	for i := range f.patches {
		l := &f.patches[i]
		value, _ := t.uniform(&l.texels)
		first, last := p.onPatch(l)
		f.kernels.SampleFill(p.groups[first:last], c.Top[l.at:], c.Bottom[l.at:], values, value)
	}
	return values
}

// evaluated computes a heuristic that reads neighbours.
func (f *frame) evaluated(probes []probe, h *heuristics.Heuristic, values []byte) {
	for i := range probes {
		p := &probes[i]
		f.overlay(p, f.props, (*[256]byte)(atlas.bytes[:]), f.shade(p, i))
	}
	s, colours := &f.samples, &f.palette.colours
	s.neighbours = grown(s.neighbours, len(h.Neighbours))
	neighbours := s.neighbours[:len(h.Neighbours)]
	for i := range values {
		for j := range neighbours {
			neighbours[j] = colours[s.texels[j+1][i]]
		}
		values[i] = h.Value(colours[s.texels[0][i]], neighbours)
	}
}

// buffer returns the nth scratch buffer, with a byte for each of a probe's pixels and slack after them.
func (f *frame) buffer(p *probe, n int) []byte {
	s := &f.samples
	s.texels = grown(s.texels, n+1)
	s.texels[n] = grown(s.texels[n], len(p.pixels)+kernel.Slack)
	return s.texels[n][:len(p.pixels)]
}

// shade fetches the texels of the room and its patches into the nth buffer.
func (f *frame) shade(p *probe, n int) []byte {
	s, k, texels := &f.samples, f.kernels, f.buffer(p, n)
	s.addresses = grown(s.addresses, len(p.groups))
	k.SampleGround(&f.view, p.groups, s.addresses)
	for i := range f.patches {
		l := &f.patches[i]
		first, last := p.onPatch(l)
		k.SamplePatch(p.groups[first:last], s.addresses[first:], &f.columns, l.at, l.texture)
	}
	k.SampleWalls(&f.view, p.groups, s.addresses, &f.columns, s.texels[n])
	return texels
}

// overlay paints props over a probe's values, through a table.
func (f *frame) overlay(p *probe, props []layer, table *[256]byte, values []byte) {
	c := &f.columns
	for i := range props {
		l := &props[i]
		first := p.firstPixel[l.x0]
		for j, pixel := range p.pixels[first:p.firstPixel[l.x1]] {
			at, y := l.at+int(pixel.X), int32(pixel.Y)
			if y < c.Top[at] || y >= c.Bottom[at] {
				continue
			}
			if texel := atlas.bytes[c.Address(at, y)]; texel != byte(scene.Clear) {
				values[int(first)+j] = table[texel]
			}
		}
	}
}
