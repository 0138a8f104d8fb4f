package raycast

import (
	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	"github.com/mashgym/mashgym/world3d/scene"
)

// maxPalettes bounds the lights that a frame remembers.
const maxPalettes = 16

// palette is what each texel comes to under one light.
type palette struct {
	kernel.Palette
	light   scene.Light
	colours [256]scene.RGB
	// tables has an entry for each sampled heuristic that reads no neighbours.
	tables []table
}

// table is a heuristic's value for each texel.
type table struct {
	kernel.Table
	// off and on are the texels that give 0 and 255.
	off, on texelSet
}

// uniform reports whether some texels all give 0 or all give 255, and which.
func (t *table) uniform(texels *texelSet) (value byte, ok bool) {
	if texels.within(&t.off) {
		return 0, true
	}
	return 255, texels.within(&t.on)
}

// light chooses the palette of a light.
func (f *frame) light(light scene.Light) {
	for _, f.palette = range f.palettes {
		if f.palette.light == light {
			return
		}
	}
	f.palette = f.newPalette(light)
	f.palettes = append(f.palettes[:len(f.palettes)%maxPalettes], f.palette)
}

func (r *Renderer) newPalette(light scene.Light) *palette {
	p := &palette{light: light, tables: make([]table, len(r.probes))}
	p.White = light == scene.WhiteLight
	for i := range p.colours {
		t := scene.Texel(i)
		c := light.Colour(t)
		p.colours[t], p.Colours[t] = c, uint32(c[0])|uint32(c[1])<<8|uint32(c[2])<<16
		for channel, tint := range light.Tint(t.Ink()) {
			p.Tints[channel][t>>4], p.Channels[channel][t] = tint, c[channel]
		}
		if t >= scene.FirstInk {
			p.Levels[t&15] = byte(t.Level())
		}
	}
	for h := range p.tables {
		heuristic, table := r.sample.Heuristics[h], &p.tables[h]
		if len(heuristic.Neighbours) > 0 {
			continue
		}
		table.Set(func(t byte) byte { return heuristic.Value(p.colours[t], nil) })
		for t, value := range table.Values {
			switch value {
			case 0:
				table.off.add(scene.Texel(t))
			case 255:
				table.on.add(scene.Texel(t))
			}
		}
	}
	return p
}
