package raycast

import (
	"encoding/binary"
	"math"

	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	"github.com/mashgym/mashgym/world3d/scene"
)

// pixelScratch is what whole images need beside kernel.View.Plane.
type pixelScratch struct {
	strip     []byte
	wallDepth []float32
	// top and bottom bound a run of patches in each column.
	top, bottom []int32
	// solid has a column's worth of each class.
	solid [][]byte
}

// needPlane allocates the plane on first use: a frame that draws only features has none.
func (f *frame) needPlane() {
	if f.view.Plane == nil {
		// An odd number of cache lines a column spreads a row over the whole cache.
		f.view.Stride = roundUp(f.height+kernel.Slack, 64) | 64
		f.view.Plane = make([]byte, f.width*f.view.Stride)
		f.pixels.strip = make([]byte, kernel.StripRows*f.width)
	}
}

// strip returns the plane's next few rows from y on.
func (f *frame) strip(y int) []byte {
	f.kernels.Transpose(f.pixels.strip, f.width, f.view.Plane[y:], f.view.Stride)
	return f.pixels.strip[:min(kernel.StripRows, f.height-y)*f.width]
}

func (f *frame) rgb(out []byte) {
	f.needPlane()
	k, v, c := f.kernels, &f.view, &f.columns
	k.Ground(v, 0, f.firstRow, c.Top, v.Ceiling)
	k.Upright(v, 0, c, 0, f.width)
	f.paintFloor()
	for i := range f.patches {
		l := &f.patches[i]
		k.Ground(v, l.x0, c.Top[l.at+l.x0:l.at+min(l.x1, f.width)], c.Bottom[l.at+l.x0:], l.texture)
	}
	for i := range f.props {
		l := &f.props[i]
		if !l.texels.has(scene.Clear) {
			k.Upright(v, l.x0, c, l.at+l.x0, l.x1-l.x0)
			continue
		}
		f.eachPixel(l, func(x, y int, texel byte) { v.Plane[x*v.Stride+y] = texel })
	}
	for y := 0; y < f.height; y += kernel.StripRows {
		k.Colour(out[3*y*f.width:], f.strip(y), &f.palette.Palette)
	}
}

// paintFloor paints the floor, and with it one run in each column of the patches that share
// the first one's texture. It takes those rows from them, so that a chain of overlapping
// patches does not paint its pixels several times.
func (f *frame) paintFloor() {
	k, v, c, p := f.kernels, &f.view, &f.columns, &f.pixels
	if len(f.patches) == 0 {
		k.Ground(v, 0, c.Bottom[:f.width], f.lastRow, v.Floor)
		return
	}
	p.top, p.bottom = append(p.top[:0], f.lastRow[:f.width]...), append(p.bottom[:0], f.lastRow[:f.width]...)
	texture := f.patches[0].texture
	for i := 0; i < len(f.patches) && f.patches[i].texture == texture; i++ {
		l := &f.patches[i]
		for x := l.x0; x < min(l.x1, f.width); x++ {
			top, bottom := c.Top[l.at+x], c.Bottom[l.at+x]
			switch {
			case top >= bottom:
				continue
			case p.top[x] == p.bottom[x]:
				p.top[x], p.bottom[x] = top, bottom
			case top <= p.bottom[x] && bottom >= p.top[x]:
				p.top[x], p.bottom[x] = min(p.top[x], top), max(p.bottom[x], bottom)
			default:
				continue
			}
			c.Bottom[l.at+x] = top
		}
	}
	k.Ground(v, 0, c.Bottom[:f.width], p.top, v.Floor)
	k.Ground(v, 0, p.top, p.bottom, texture)
	k.Ground(v, 0, p.bottom, f.lastRow, v.Floor)
}

// eachPixel visits the pixels that a prop's layer covers.
func (f *frame) eachPixel(l *layer, visit func(x, y int, texel byte)) {
	c := &f.columns
	for x := l.x0; x < l.x1; x++ {
		for y := c.Top[l.at+x]; y < c.Bottom[l.at+x]; y++ {
			if texel := atlas.bytes[c.Address(l.at+x, y)]; texel != byte(scene.Clear) {
				visit(x, int(y), texel)
			}
		}
	}
}

func (f *frame) depth(out []byte) {
	c := &f.columns
	f.pixels.wallDepth = grown(f.pixels.wallDepth, f.width)
	for x := range f.pixels.wallDepth {
		f.pixels.wallDepth[x] = 1 / c.InvDepth[x]
	}
	for y, ground := range f.rowDepth {
		f.kernels.Nearer(out[4*y*f.width:], f.pixels.wallDepth, ground)
	}
	for i := range f.props {
		l := &f.props[i]
		f.eachPixel(l, func(x, y int, _ byte) {
			depth := 1 / c.InvDepth[l.at+x]
			if l.drop != 0 {
				depth = l.drop / (float32(y+1) - f.screen.Middle)
			}
			binary.LittleEndian.PutUint32(out[4*(y*f.width+x):], math.Float32bits(depth))
		})
	}
}

func (f *frame) segmentation(out []byte) {
	f.needPlane()
	v, c := &f.view, &f.columns
	f.paintClass(0, f.firstRow, c.Top, scene.ClassCeiling)
	f.paintClass(0, c.Top[:f.width], c.Bottom, scene.ClassWall)
	f.paintClass(0, c.Bottom[:f.width], f.lastRow, scene.ClassFloor)
	for _, layers := range [...][]layer{f.patches, f.props} {
		for i := range layers {
			l := &layers[i]
			if l.texture == 0 && l.texels.has(scene.Clear) {
				f.eachPixel(l, func(x, y int, _ byte) { v.Plane[x*v.Stride+y] = byte(l.class) })
			} else {
				f.paintClass(l.x0, c.Top[l.at+l.x0:l.at+min(l.x1, f.width)], c.Bottom[l.at+l.x0:], l.class)
			}
		}
	}
	for y := 0; y < f.height; y += kernel.StripRows {
		copy(out[y*f.width:], f.strip(y))
	}
}

// paintClass fills the given rows of each column from x on.
func (f *frame) paintClass(x int, top, bottom []int32, class scene.Class) {
	f.pixels.solid = grown(f.pixels.solid, int(class)+1)
	solid := &f.pixels.solid[class]
	if *solid == nil {
		*solid = make([]byte, f.height)
		fill(*solid, byte(class))
	}
	for i, from := range top {
		if from < bottom[i] {
			copy(f.view.Plane[(x+i)*f.view.Stride:][from:bottom[i]], *solid)
		}
	}
}
