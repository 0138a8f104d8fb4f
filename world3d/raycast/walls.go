package raycast

import (
	"math"

	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	"github.com/mashgym/mashgym/world3d/scene"
)

// wallNear stands in for scene.NearPlane, which in a very wide frame would cut a hole in a wall.
const wallNear = 1e-3

// castWalls finds the nearest wall in every column.
func (f *frame) castWalls(s *scene.Scene) {
	// Groups of sampled pixels may reach a few columns past the frame's edge.
	f.reserve(f.width + kernel.GroupColumns)
	c := &f.columns
	clear(c.InvDepth[:f.used])
	fill(c.Top[:f.used], int32(f.view.Horizon))
	copy(c.Bottom, c.Top[:f.used])

	if s.Grid != nil {
		f.walkGrid(s)
		return
	}
	for i := range s.Walls {
		f.castWall(&s.Walls[i])
	}
}

func (f *frame) castWall(w *scene.Wall) {
	side, ok := f.see(w, wallNear)
	if !ok {
		return
	}
	periods := w.Offset / scene.WallPeriod
	sheet := f.aim(&side, periods-math.Floor(periods), scene.Length(w.B.Sub(w.A))/scene.WallPeriod, 0, scene.RoomHeight)
	f.room.join(&sheet.texels)
	f.kernels.Project(&f.face, &f.columns, side.x0, side.x1-side.x0)
}

// side is an upright face that looks towards the camera.
type side struct {
	wall   *scene.Wall
	a, b   scene.Vec // its ends, in camera space
	area   float64   // twice that of the triangle that they make with the camera
	x0, x1 int
}

// see finds the columns in which a wall's visible side lies beyond a near depth.
// Walls that share an end get the same column for it, so no ray slips between them.
func (f *frame) see(w *scene.Wall, near float64) (side, bool) {
	area := scene.Cross(w.A.Sub(f.eye), w.B.Sub(f.eye))
	if area < 1e-9 {
		return side{}, false
	}
	a, b := f.toCamera(w.A), f.toCamera(w.B)
	if a[1] < near && b[1] < near {
		return side{}, false
	}
	column := func(p scene.Vec) int {
		if p[1] < near {
			return f.column(a[0]+(b[0]-a[0])*(near-a[1])/(b[1]-a[1]), near)
		}
		return f.column(p[0], p[1])
	}
	x0, x1 := column(a), column(b)
	return side{w, a, b, area, x0, x1}, x0 < x1
}

// aim sets f.face to a side between two heights. Its texture starts at u and goes on for
// a length, both in periods.
func (f *frame) aim(s *side, u, length, bottom, top float64) *sheet {
	texture := s.wall.Texture
	sheet := f.sheet(texture, false)
	along, perArea := s.b.Sub(s.a), 1/s.area
	u, length = u*float64(texture.Width), length*float64(texture.Width)
	// Texels at the ray's hit, over its depth, are offset + rate*slope.
	offset := float64(u*along[0]) - float64(length*s.a[0])
	rate := float64(length*s.a[1]) - float64(u*along[1])
	f.face = kernel.Face{
		Screen:     f.screen,
		InvDepth:   f.line(s.x0, float64(along[0]*perArea), -along[1]*perArea),
		UOverDepth: f.line(s.x0, float64(offset*perArea), rate*perArea),
		TopDrop:    f.drop(top),
		BottomDrop: f.drop(bottom),
		Down:       float32(float64(texture.Height) / ((top - bottom) * f.focal)),
		// Allowing two texels a column keeps walls sharp at a slant.
		Across:  float32(length * perArea / (2 * f.focal)),
		Texture: sheet.address[s.wall.Facing()],
		UMask:   int32(texture.Width - 1),
		Texels:  int32(texture.Height),
		Stride:  sheet.stride,
	}
	return sheet
}

// hidden reports whether walls stand in front of a depth in all of some columns.
func (f *frame) hidden(x0, x1 int, depth float64) bool {
	invDepth := float32(1 / depth)
	for _, wall := range f.columns.InvDepth[x0:max(x0, x1)] {
		if wall <= invDepth {
			return false
		}
	}
	return true
}
