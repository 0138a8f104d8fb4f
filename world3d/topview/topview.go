// Package topview draws a scene from above: its walls, floor paint and props, and the
// avatar with what it can see.
package topview

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/mashgym/mashgym/world3d/scene"
)

const (
	// margin is the share of the picture's shorter side that is left around the plan.
	margin = 0.04
	// Props and the avatar are drawn at least this wide, as a share of the shorter side.
	smallestMark = 0.036
	avatarWidth  = 0.5
	coneRays     = 96
)

var (
	outside = color.NRGBA{16, 20, 27, 255}
	wall    = color.NRGBA{226, 232, 240, 255}
	sight   = color.NRGBA{255, 226, 140, 60}
	avatar  = color.NRGBA{255, 176, 46, 255}
	white   = color.NRGBA{255, 255, 255, 255}
)

// Mapping takes places on the floor plan to places in a picture. North is up.
type Mapping struct {
	// Scale is in pixels a metre.
	Scale float64
	// Origin is where in the picture the plan's origin lies.
	Origin scene.Vec
}

// Fit returns the mapping that Draw uses for a scene and a size.
func Fit(s *scene.Scene, size image.Point) Mapping {
	low, high := scene.Bounds(s.Walls)
	span, border := high.Sub(low), 2*margin*float64(min(size.X, size.Y))
	scale := min((float64(size.X)-border)/span[0], (float64(size.Y)-border)/span[1])
	centre := scene.Vec{float64(size.X) / 2, float64(size.Y) / 2}
	return Mapping{scale, centre.Sub(low.Add(high).Mul(scale / 2))}
}

// Pixel returns where a place is drawn, from the picture's top left corner.
func (m Mapping) Pixel(p scene.Vec) scene.Vec { return m.Origin.Add(p.Mul(m.Scale)) }

// Draw pictures a scene that has walls all round. The view cone is that of a camera whose
// frames have the same shape as this picture.
func Draw(s *scene.Scene, camera scene.Camera, size image.Point) *image.RGBA {
	c := &canvas{Mapping: Fit(s, size), image: image.NewRGBA(image.Rectangle{Max: size})}
	mark := smallestMark * float64(min(size.X, size.Y)) / c.Scale
	draw.Draw(c.image, c.image.Rect, image.NewUniform(outside), image.Point{}, draw.Src)

	plan := make([]edge, len(s.Walls))
	for i, w := range s.Walls {
		plan[i] = edge{w.A, w.B}
	}
	c.fill(plan, dimmed(colourOf(s.Floor, s.Light)))
	for _, p := range s.Patches {
		outline := rectangle(p.Centre, scene.Vec{p.Half[0], 0}, scene.Vec{0, p.Half[1]})
		if p.Radius > 0 {
			outline = circle(p.Centre, p.Radius)
		}
		c.fill(outline, colourOf(p.Texture, s.Light))
	}
	c.fill(polygon(Sight(s, camera, float64(size.X)/float64(size.Y))...), sight)
	c.walls(s, mark/4)
	for _, p := range s.Props {
		c.prop(p, s.Light, mark)
	}
	c.avatar(camera, max(mark, avatarWidth)/2)
	return c.image
}

// Sight returns the outline of the floor plan that a camera sees, starting at the camera.
// Aspect is its frames' width over their height.
func Sight(s *scene.Scene, camera scene.Camera, aspect float64) []scene.Vec {
	half := aspect * math.Tan(scene.FieldOfView/2*math.Pi/180)
	outline := append(make([]scene.Vec, 0, coneRays+2), camera.Pos)
	for i := range coneRays + 1 {
		ray := camera.Heading.Forward().Add(camera.Heading.Right().Mul(half * (2*float64(i)/coneRays - 1)))
		if reach := reach(s.Walls, camera.Pos, ray); !math.IsInf(reach, 1) {
			outline = append(outline, camera.Pos.Add(ray.Mul(reach)))
		}
	}
	return outline
}

// reach is how many times a ray's length lies between its start and the first wall.
func reach(walls []scene.Wall, from, ray scene.Vec) float64 {
	const overlap = 1e-9 // so that no ray slips between two walls
	nearest := math.Inf(1)
	for i := range walls {
		start, along := walls[i].A.Sub(from), walls[i].B.Sub(walls[i].A)
		facing := scene.Cross(ray, along)
		if at := scene.Cross(start, ray); facing > 0 && at >= -overlap && at <= facing+overlap {
			if t := scene.Cross(start, along) / facing; t >= 0 {
				nearest = min(nearest, t)
			}
		}
	}
	return nearest
}

// walls strokes plain walls in one pass, so that their joins do not show, and then wall paint.
func (c *canvas) walls(s *scene.Scene, width float64) {
	var plain []edge
	for _, w := range s.Walls {
		plain = append(plain, line(w.A, w.B, width)...)
	}
	c.fill(plain, wall)
	for _, w := range s.Walls {
		if swatchOf(w.Texture).Ink() != scene.Grey {
			c.fill(line(w.A, w.B, 2*width), colourOf(w.Texture, s.Light))
		}
	}
}

// prop marks a prop in the colour of its highest part: a square for a box as deep as it is
// wide, and a disc for anything else.
func (c *canvas) prop(p scene.Prop, light scene.Light, mark float64) {
	top := p.Model.Parts[len(p.Model.Parts)-1]
	shape := func(radius float64) []edge {
		if top.Depth != top.Width {
			return circle(p.Pos, radius)
		}
		return rectangle(p.Pos, p.Heading.Forward().Mul(radius), p.Heading.Right().Mul(radius))
	}
	radius := max(mark, top.Width) / 2
	c.fill(shape(radius+mark/8), white)
	c.fill(shape(radius), colourOf(top.Texture, light))
}

func (c *canvas) avatar(camera scene.Camera, radius float64) {
	arrow := func(size float64) []edge {
		ahead, right := camera.Heading.Forward().Mul(size), camera.Heading.Right().Mul(size)
		back := camera.Pos.Sub(ahead.Mul(0.8))
		return polygon(camera.Pos.Add(ahead.Mul(1.4)), back.Add(right), camera.Pos.Sub(ahead.Mul(0.35)), back.Sub(right))
	}
	c.fill(arrow(1.6*radius), outside)
	c.fill(arrow(1.15*radius), avatar)
}
