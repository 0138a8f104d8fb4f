package topview

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/vector"

	"github.com/mashgym/mashgym/world3d/scene"
)

// An edge is part of an outline, in metres. Edges may come in any order, as walls do.
type edge [2]scene.Vec

type canvas struct {
	Mapping
	image  *image.RGBA
	raster vector.Rasterizer
}

// fill paints what an outline encloses. Only its bounding box is rasterised, since most are small.
func (c *canvas) fill(outline []edge, colour color.NRGBA) {
	var box image.Rectangle
	for _, e := range outline {
		p := c.Pixel(e[0])
		box = box.Union(image.Rect(-1, -1, 2, 2).Add(image.Pt(int(p[0]), int(p[1]))))
	}
	if box = box.Intersect(c.image.Rect); box.Empty() {
		return
	}
	local := func(p scene.Vec) (x, y float32) {
		p = c.Pixel(p)
		return float32(p[0] - float64(box.Min.X)), float32(p[1] - float64(box.Min.Y))
	}
	c.raster.Reset(box.Dx(), box.Dy())
	for _, e := range outline {
		c.raster.MoveTo(local(e[0]))
		c.raster.LineTo(local(e[1]))
	}
	c.raster.Draw(c.image, box, image.NewUniform(colour), image.Point{})
}

func polygon(corners ...scene.Vec) []edge {
	outline := make([]edge, len(corners))
	for i, corner := range corners {
		outline[i] = edge{corner, corners[(i+1)%len(corners)]}
	}
	return outline
}

// rectangle reaches a and b each way from its centre.
func rectangle(centre, a, b scene.Vec) []edge {
	return polygon(centre.Add(a).Add(b), centre.Sub(a).Add(b), centre.Sub(a).Sub(b), centre.Add(a).Sub(b))
}

// line has square ends that overshoot by half its width, which closes corners.
func line(from, to scene.Vec, width float64) []edge {
	half := to.Sub(from).Mul(0.5)
	tip := half.Normalize().Mul(width / 2)
	return rectangle(from.Add(half), half.Add(tip), scene.Vec{-tip[1], tip[0]})
}

func circle(centre scene.Vec, radius float64) []edge {
	corners := make([]scene.Vec, 60)
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(corners)))
		corners[i] = centre.Add(scene.Vec{cos, sin}.Mul(radius))
	}
	return polygon(corners...)
}
