package topview

import (
	"image/color"
	"sync"

	"github.com/mashgym/mashgym/world3d/scene"
)

var swatches sync.Map // *scene.Texture to scene.Texel

// swatchOf sums up a texture as the mean shade of its commonest ink. Grey counts only
// where there is no other, so that red and white stripes come out red.
func swatchOf(t *scene.Texture) scene.Texel {
	if known, ok := swatches.Load(t); ok {
		return known.(scene.Texel)
	}
	var counts, levels [scene.Grey + 1]int
	for _, texel := range t.Texels() {
		if texel != scene.Clear {
			counts[texel.Ink()]++
			levels[texel.Ink()] += texel.Level()
		}
	}
	ink, most := scene.Grey, 0
	for candidate := range scene.Grey {
		if counts[candidate] > most {
			ink, most = candidate, counts[candidate]
		}
	}
	swatch := ink.Shade(levels[ink] / max(counts[ink], 1))
	swatches.Store(t, swatch)
	return swatch
}

func colourOf(t *scene.Texture, light scene.Light) color.NRGBA {
	c := light.Colour(swatchOf(t))
	return color.NRGBA{c[0], c[1], c[2], 255}
}

// dimmed sets the floor back, so that what lies on it stands out.
func dimmed(c color.NRGBA) color.NRGBA {
	return color.NRGBA{c.R/3 + 10, c.G/3 + 19, c.B/3 + 35, 255}
}
