package raycast

import (
	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	"github.com/mashgym/mashgym/world3d/scene"
)

// mipLevel is a texture at some fraction of its size, column by column.
type mipLevel struct {
	width, height int
	texels        []scene.Texel
}

func mipChain(t *scene.Texture) []mipLevel {
	levels := []mipLevel{{t.Width, t.Height, t.Texels()}}
	for mip := range kernel.MaxMip {
		levels = append(levels, levels[mip].halve())
	}
	return levels
}

func (l mipLevel) halve() mipLevel {
	half := mipLevel{width: max(l.width/2, 1), height: max(l.height/2, 1)}
	half.texels = make([]scene.Texel, 0, half.width*half.height)
	for u := range half.width {
		left, right := l.texels[2*u*l.height:], l.texels[min(2*u+1, l.width-1)*l.height:]
		for v := range half.height {
			next := min(2*v+1, l.height-1)
			half.texels = append(half.texels, blend([4]scene.Texel{left[2*v], left[next], right[2*v], right[next]}))
		}
	}
	return half
}

// blend averages the texels of the commonest ink. Inks never mix, so a far cloth keeps its
// colour class. A tie goes to the first texel, or against Clear so that thin shapes survive.
func blend(four [4]scene.Texel) scene.Texel {
	best, votes, holes := scene.Clear, 0, 0
	for _, candidate := range four {
		if candidate == scene.Clear {
			holes++
			continue
		}
		n, sum := 0, 0
		for _, t := range four {
			if t != scene.Clear && t.Ink() == candidate.Ink() {
				n, sum = n+1, sum+t.Level()
			}
		}
		if n > votes {
			best, votes = candidate.Ink().Shade(sum/n), n
		}
		if votes > 2 {
			break
		}
	}
	if holes > 2 {
		return scene.Clear
	}
	return best
}
