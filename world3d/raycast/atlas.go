package raycast

import (
	"fmt"
	"sync"

	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	"github.com/mashgym/mashgym/world3d/scene"
)

const (
	groundBits = 7 // scene.GroundSize is 1<<groundBits
	// atlasBytes holds some hundred of the largest textures. Unused pages cost nothing.
	atlasBytes = 64 << 20
	// atlasSlack lets kernels address a whole window from any texture.
	atlasSlack = 1 << 16
)

// atlas holds every texture in use, lit and with its mip levels, so that one 32-bit address
// can name any texel. Its first 256 bytes are the texels themselves, for plain colours.
var atlas struct {
	bytes [atlasBytes + atlasSlack]byte

	sync.Mutex
	used   int
	sheets map[sheetKey]*sheet
}

func init() {
	for t := range 256 {
		atlas.bytes[t] = byte(t)
	}
	atlas.used, atlas.sheets = 256, map[sheetKey]*sheet{}
}

type sheetKey struct {
	texture *scene.Texture
	ground  bool
}

// sheet is a texture's place in the atlas.
type sheet struct {
	address [scene.Facings]int32
	stride  int32
	texels  texelSet
}

// texelSet is the set of texels that something can show.
type texelSet [4]uint64

func (s *texelSet) add(t scene.Texel)      { s[t/64] |= 1 << (t % 64) }
func (s *texelSet) has(t scene.Texel) bool { return s[t/64]>>(t%64)&1 != 0 }

func (s *texelSet) join(o *texelSet) {
	s[0], s[1], s[2], s[3] = s[0]|o[0], s[1]|o[1], s[2]|o[2], s[3]|o[3]
}

func (s *texelSet) within(o *texelSet) bool {
	return s[0]&^o[0]|s[1]&^o[1]|s[2]&^o[2]|s[3]&^o[3] == 0
}

// load returns a texture's sheet, and writes it to the atlas on first use.
func load(key sheetKey) (*sheet, error) {
	atlas.Lock()
	defer atlas.Unlock()
	if s, ok := atlas.sheets[key]; ok {
		return s, nil
	}
	t := key.texture
	s := &sheet{stride: kernel.MipOffset(int32(t.Height), kernel.MaxMip+1)}
	start, size, write := atlas.used, scene.Facings*t.Width*int(s.stride), s.writeUpright
	if key.ground {
		if t.Width != scene.GroundSize || t.Height != scene.GroundSize {
			return nil, fmt.Errorf("raycast: ground texture %q is %dx%d, not %d square", t.Name, t.Width, t.Height, scene.GroundSize)
		}
		start, size, write = roundUp(start, kernel.GroundBytes), kernel.GroundBytes, s.writeGround
	}
	if start+size > atlasBytes {
		return nil, fmt.Errorf("raycast: no room for texture %q: textures may take %d MB in all", t.Name, atlasBytes>>20)
	}
	write(int32(start), mipChain(t))
	atlas.used, atlas.sheets[key] = start+size, s
	return s, nil
}

// writeUpright stores a copy for each facing. A column holds its mip levels one after another.
func (s *sheet) writeUpright(start int32, levels []mipLevel) {
	for facing := range scene.Facing(scene.Facings) {
		var lit [256]scene.Texel
		var seen [256]bool
		for t := range lit {
			lit[t] = facing.Lit(scene.Texel(t))
		}
		s.address[facing] = start + int32(facing)*int32(levels[0].width)*s.stride
		for mip, level := range levels {
			first := s.address[facing] + kernel.MipOffset(int32(levels[0].height), int32(mip))
			for u := range level.width {
				column := atlas.bytes[first+int32(u)*s.stride:][:level.height+1]
				for v, t := range level.texels[u*level.height:][:level.height] {
					column[v], seen[t] = byte(lit[t]), true
				}
				column[level.height] = column[level.height-1]
			}
		}
		for t := range seen {
			if seen[t] {
				s.texels.add(lit[t])
			}
		}
	}
}

func (s *sheet) writeGround(start int32, levels []mipLevel) {
	s.address[0] = start
	for mip, level := range levels[:groundBits] {
		shift := uint32(32 - groundBits + mip)
		for i, t := range level.texels {
			u, v := uint32(i/level.height), uint32(i%level.height)
			atlas.bytes[uint32(start)+kernel.GroundOffset(u<<shift, v<<shift, shift)] = byte(t)
			s.texels.add(t)
		}
	}
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
