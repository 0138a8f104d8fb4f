package scene

import (
	"fmt"
	"math/bits"
	"sync"
)

// GroundSize is the side, in texels, of every floor, ceiling and patch texture.
const GroundSize = 128

// Texture is a picture made of texels. Renderers keep what they derive from one for as long
// as the program runs, so make each texture once and share it.
//
// On an upright face u runs to the right and v down. On the ground u runs along x and v along z.
type Texture struct {
	Name          string
	Width, Height int
	texels        func() []Texel
}

// NewTexture returns a texture that is painted on first use. Its sides are powers of two up
// to 256. For results that hold on every CPU, paint should use whole numbers only.
func NewTexture(name string, width, height int, paint func(u, v int) Texel) *Texture {
	for _, side := range []int{width, height} {
		if side > 256 || bits.OnesCount(uint(side)) != 1 {
			panic(fmt.Sprintf("scene: texture %q has a side of %d, not a power of two up to 256", name, side))
		}
	}
	return &Texture{name, width, height, sync.OnceValue(func() []Texel {
		texels := make([]Texel, width*height)
		for i := range texels {
			texels[i] = paint(i/height, i%height)
		}
		return texels
	})}
}

// Texels returns the picture column by column: (u, v) is at u*Height+v. Do not change it.
func (t *Texture) Texels() []Texel { return t.texels() }
