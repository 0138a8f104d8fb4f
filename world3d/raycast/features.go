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

// tabulated computes a heuristic of one pixel. Most are the same all over a grey room, and
// then only the patches and props that differ from it are shaded.
func (f *frame) tabulated(p *probe, t *table, values []byte) {
	var same *texelSet
	switch {
	case f.room.within(&t.off):
		same = &t.off
		clear(values)
	case f.room.within(&t.on):
		same = &t.on
		fill(values, 255)
	}
	from, to := 0, len(p.groups)
	if same != nil {
		from, to = to, from
		for i := range f.patches {
			if l := &f.patches[i]; !l.texels.within(same) {
				first, last := p.onPatch(l)
				from, to = min(from, first), max(to, last)
			}
		}
	}
	props := f.props
	if from < to {
		texels, start, end := f.shade(p, from, to, 0), p.start(from), p.start(to)
		f.kernels.Lookup(values[start:end], texels[start:end], &t.Table)
	} else {
		for same != nil && len(props) > 0 && props[0].texels.within(same) {
			props = props[1:]
		}
	}
	f.overlay(p, props, &t.Values, values)
}

// evaluated computes a heuristic that reads neighbours.
func (f *frame) evaluated(probes []probe, h *heuristics.Heuristic, values []byte) {
	for i := range probes {
		p := &probes[i]
		f.overlay(p, f.props, (*[256]byte)(atlas.bytes[:]), f.shade(p, 0, len(p.groups), i))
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

// shade fetches the texels of the room and its patches for a range of groups, into a numbered buffer.
func (f *frame) shade(p *probe, from, to, buffer int) []byte {
	s, k := &f.samples, f.kernels
	s.addresses, s.texels = grown(s.addresses, len(p.groups)), grown(s.texels, buffer+1)
	s.texels[buffer] = grown(s.texels[buffer], len(p.pixels)+kernel.Slack)

	k.SampleGround(&f.view, p.groups[from:to], s.addresses[from:])
	for i := range f.patches {
		l := &f.patches[i]
		first, last := p.onPatch(l)
		if first, last = max(first, from), min(last, to); first < last {
			k.SamplePatch(p.groups[first:last], s.addresses[first:], &f.columns, l.at, l.texture)
		}
	}
	k.SampleWalls(&f.view, p.groups[from:to], s.addresses[from:], &f.columns, s.texels[buffer])
	return s.texels[buffer]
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
