//go:build g3n

package g3nrender

import (
	"github.com/mashgym/mashgym/world3d/scene"
)

// layer says how a surface meets the others.
type layer uint8

const (
	// Ground lies behind everything upright, so it is painted in order with no depth test,
	// and floor paint cannot flicker against the floor.
	ground layer = iota
	wall
	// A prop has holes, and is cut off at scene.NearPlane.
	prop
	// A glaze is a translucent mark on the floor.
	glaze
)

// look is all that decides a surface's material. With no texture it is plain in colour.
type look struct {
	texture *scene.Texture
	colour  scene.Texel
	facing  scene.Facing
	light   scene.Light
	class   scene.Class
	layer   layer
}

// vertex is x, y, z, u, v.
type vertex [5]float32

// run is a stretch of vertices with one look.
type run struct {
	look
	start, count int
}

// mesh is one frame's triangles, in drawing order. It is rebuilt for every frame, because
// frames in a row seldom show the same scene.
type mesh struct {
	positions, texcoords []float32
	runs                 []run
}

const discSides = 120

// build lays out a scene as a camera inside it sees it.
func (m *mesh) build(s *scene.Scene, camera scene.Camera) {
	m.clear()
	low, high := scene.Bounds(s.Walls)
	// The overhang leaves no crack between ground and wall.
	plan := rectangle(low.Sub(scene.Vec{1, 1}), high.Add(scene.Vec{1, 1}))
	m.flat(look{texture: s.Floor, light: s.Light, class: scene.ClassFloor}, 0, plan...)
	m.flat(look{texture: s.Ceiling, light: s.Light, class: scene.ClassCeiling}, scene.RoomHeight, plan...)
	m.patches(s)
	m.walls(s, camera.Pos)
	m.props(s.Props, s.Light, camera.Heading)
}

func (m *mesh) clear() { *m = mesh{m.positions[:0], m.texcoords[:0], m.runs[:0]} }

func (m *mesh) patches(s *scene.Scene) {
	for _, p := range s.Patches {
		outline := rectangle(p.Centre.Sub(p.Half), p.Centre.Add(p.Half))
		if p.Radius > 0 {
			outline = disc(p.Centre, p.Radius)
		}
		m.flat(look{texture: p.Texture, light: s.Light, class: p.Class}, 0, outline...)
	}
}

// walls adds those that face the eye, one Facing after another so that they make few runs.
func (m *mesh) walls(s *scene.Scene, eye scene.Vec) {
	for facing := range scene.Facing(scene.Facings) {
		for i := range s.Walls {
			w := &s.Walls[i]
			if along := w.B.Sub(w.A); w.Facing() == facing && scene.Cross(along, eye.Sub(w.A)) > 0 {
				m.upright(look{texture: w.Texture, facing: facing, light: s.Light, class: scene.ClassWall, layer: wall},
					w, 0, scene.RoomHeight, w.Offset/scene.WallPeriod, (w.Offset+along.Len())/scene.WallPeriod)
			}
		}
	}
}

func (m *mesh) props(props []scene.Prop, light scene.Light, view scene.Heading) {
	for _, p := range props {
		for i := range p.Model.Parts {
			part := &p.Model.Parts[i]
			sides, n := p.Sides(part, view)
			for _, side := range sides[:n] {
				m.upright(look{texture: part.Texture, facing: side.Facing(), light: light, class: part.Class, layer: prop},
					&side, part.Bottom, part.Top, 0, 1)
			}
			if n == len(sides) {
				lid := look{colour: part.Cap, light: light, class: part.Class, layer: prop}
				m.flat(lid, part.Top, sides[0].A, sides[1].A, sides[2].A, sides[3].A)
				m.flat(lid, part.Bottom, sides[3].A, sides[2].A, sides[1].A, sides[0].A)
			}
		}
	}
}

func (m *mesh) upright(l look, w *scene.Wall, bottom, top, uA, uB float64) {
	m.fan(l, at(w.A, top, uA, 0), at(w.A, bottom, uA, 1), at(w.B, bottom, uB, 1), at(w.B, top, uB, 0))
}

// flat adds a level polygon. Outside the ground layers it shows only the side from which
// its corners run anticlockwise.
func (m *mesh) flat(l look, height float64, corners ...scene.Vec) {
	vertices := make([]vertex, len(corners))
	for i, c := range corners {
		vertices[i] = at(c, height, c[0]/scene.GroundPeriod, c[1]/scene.GroundPeriod)
	}
	m.fan(l, vertices...)
}

// fan adds a polygon that can all be seen from its first corner.
func (m *mesh) fan(l look, corners ...vertex) {
	if len(corners) < 3 {
		return
	}
	if len(m.runs) == 0 || m.runs[len(m.runs)-1].look != l {
		m.runs = append(m.runs, run{look: l, start: len(m.positions) / 3})
	}
	for i := 2; i < len(corners); i++ {
		for _, v := range [3]vertex{corners[0], corners[i-1], corners[i]} {
			m.positions, m.texcoords = append(m.positions, v[:3]...), append(m.texcoords, v[3:]...)
		}
		m.runs[len(m.runs)-1].count += 3
	}
}

func at(p scene.Vec, height, u, v float64) vertex {
	return vertex{float32(p[0]), float32(height), float32(p[1]), float32(u), float32(v)}
}

func rectangle(low, high scene.Vec) []scene.Vec {
	return []scene.Vec{low, {low[0], high[1]}, high, {high[0], low[1]}}
}

func disc(centre scene.Vec, radius float64) []scene.Vec {
	corners := make([]scene.Vec, discSides)
	for i := range corners {
		corners[i] = centre.Add(scene.Heading(i * 360 / discSides).Forward().Mul(radius))
	}
	return corners
}
