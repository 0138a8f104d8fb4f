package kernel

import (
	"encoding/binary"
	"math"
)

// GroundBytes is the size and the alignment of a ground texture in the atlas.
const GroundBytes = 1 << 15

// View is what the shading kernels need to know of a frame.
type View struct {
	Atlas []byte
	// Plane holds a texel for each pixel, column by column, Stride bytes apart.
	Plane  []byte
	Stride int
	// Each row of floor or ceiling has one depth, and so one mip level, of side 1<<(32-Shift).
	Distance, Shift []uint32
	// The ground under a pixel is at Eye + Distance*(Ray + x*RayStep) on each axis.
	// A texture's period is 1<<32, so overflow does the wrapping.
	Eye, Ray, RayStep [2]uint32
	// The addresses of the ground textures, and the first row that can show the floor.
	Ceiling, Floor, Horizon uint32
}

// GroundOffset is where a texel is within a ground texture: a level of side n starts at n².
func GroundOffset(u, v, shift uint32) uint32 {
	shift &= 31
	bits := -shift & 31
	return (u>>shift+1<<bits)<<bits + v>>shift
}

func (v *View) ray(x int) (uint32, uint32) {
	return v.Ray[0] + uint32(x)*v.RayStep[0], v.Ray[1] + uint32(x)*v.RayStep[1]
}

// ground paints the given rows of each column from x on with a ground texture.
func ground(v *View, x int, top, bottom []int32, texture uint32) {
	texels := (*[GroundBytes]byte)(v.Atlas[texture:])
	eyeU, eyeV := v.Eye[0], v.Eye[1]
	for i, from := range top {
		if from >= bottom[i] {
			continue
		}
		rayU, rayV := v.ray(x + i)
		column := v.Plane[(x+i)*v.Stride:][from:bottom[i]]
		distance, shift := v.Distance[from:][:len(column)], v.Shift[from:][:len(column)]
		for y, d := range distance {
			column[y] = texels[GroundOffset(eyeU+d*rayU, eyeV+d*rayV, shift[y])%GroundBytes]
		}
	}
}

// upright paints n columns, from index at, into the screen columns from x on.
func upright(v *View, x int, c *Columns, at, n int) {
	for i := range n {
		top, bottom, step := c.Top[at+i], c.Bottom[at+i], c.Step[at+i]
		if top >= bottom {
			continue
		}
		texels := (*[1 << 16]byte)(v.Atlas[c.Base[at+i]:])
		column, position := v.Plane[(x+i)*v.Stride:][top:bottom], uint32(c.V[at+i]+top*step)
		for y := range column {
			column[y] = texels[position>>16]
			position += uint32(step)
		}
	}
}

// StripRows is how many rows Transpose turns at once.
const StripRows = 16

// transpose copies the first StripRows bytes of each column of a plane into rows.
func transpose(strip []byte, width int, plane []byte, stride int) {
	for x := range width {
		at := x
		for _, texel := range (*[StripRows]byte)(plane[x*stride:]) {
			strip[at] = texel
			at += width
		}
	}
}

// Palette gives the colour of each texel in a form for each set of kernels. They must agree.
type Palette struct {
	// Colours has red in the low byte.
	Colours [256]uint32
	// Channels has a table each for red, green and blue.
	Channels [3][256]byte
	// A channel is (tint+1)*level>>8. The tint is Tints[channel][texel>>4]. The level is
	// twice a texel below 128, and otherwise Levels[texel&15].
	Tints  [3][16]byte
	Levels [16]byte
	// White says that every tint of the texels below 128 is 255.
	White bool
}

// colour turns texels into RGB.
func colour(rgb, texels []byte, p *Palette) {
	for ; len(texels) >= 4 && len(rgb) >= 12; texels, rgb = texels[4:], rgb[12:] {
		a, b, c, d := p.Colours[texels[0]], p.Colours[texels[1]], p.Colours[texels[2]], p.Colours[texels[3]]
		binary.LittleEndian.PutUint32(rgb, a|b<<24)
		binary.LittleEndian.PutUint32(rgb[4:], b>>8|c<<16)
		binary.LittleEndian.PutUint32(rgb[8:], c>>16|d<<8)
	}
	for i, texel := range texels {
		c := p.Colours[texel]
		rgb[3*i], rgb[3*i+1], rgb[3*i+2] = byte(c), byte(c>>8), byte(c>>16)
	}
}

// nearer writes one row of a depth image: the nearer of each wall and the row's ground.
func nearer(depth []byte, walls []float32, ground float32) {
	for i, wall := range walls {
		binary.LittleEndian.PutUint32(depth[4*i:], math.Float32bits(below(wall, ground)))
	}
}
