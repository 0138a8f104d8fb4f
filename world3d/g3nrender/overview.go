//go:build g3n

package g3nrender

import (
	"math"
	"slices"

	"github.com/mashgym/mashgym/world3d/scene"
	"github.com/mashgym/mashgym/world3d/topview"
)

const trailWidth = 0.08

// avatar is a body with a visor at eye height.
var avatar = func() *scene.Model {
	block := func(ink scene.Ink, level int, width, depth, bottom, top float64) scene.Part {
		paint := ink.Shade(level)
		texture := scene.NewTexture("avatar", 1, 1, func(int, int) scene.Texel { return paint })
		return scene.Part{Width: width, Depth: depth, Bottom: bottom, Top: top, Texture: texture, Cap: paint}
	}
	return &scene.Model{Name: "avatar", Parts: []scene.Part{
		block(scene.Grey, 56, 0.34, 0.2, 0, 0.8),
		block(scene.Gold, 235, 0.5, 0.28, 0.8, 1.52),
		block(scene.Grey, 250, 0.28, 0.28, 1.52, 1.68),
		block(scene.Grey, 24, 0.3, 0.34, 1.68, 1.8),
		block(scene.Grey, 250, 0.28, 0.28, 1.8, 1.88),
	}}
}()

// overview lays out a shot as a doll's house, for an eye above it that looks along a heading:
// no ceiling, no walls that turn their backs, and the avatar with its view cone and trail.
func (m *mesh) overview(shot *Shot, eye scene.Vec, view scene.Heading) {
	s := shot.Scene
	m.clear()
	for _, slab := range slabs(s.Walls) {
		m.flat(look{texture: s.Floor, light: s.Light}, 0, slab[:]...)
	}
	m.patches(s)
	cone := topview.Sight(s, shot.Camera, shot.Aspect)
	m.flat(look{colour: scene.Gold.Shade(255), light: scene.WhiteLight, layer: glaze}, 0, cone...)
	for i := 1; i < len(shot.Trail); i++ {
		if from, to := shot.Trail[i-1], shot.Trail[i]; from != to {
			along := to.Sub(from).Normalize().Mul(trailWidth / 2)
			side := scene.Vec{-along[1], along[0]}
			m.flat(look{colour: scene.Cyan.Shade(255), light: scene.WhiteLight}, 0, from.Sub(side), from.Add(side), to.Add(side), to.Sub(side))
		}
	}
	m.walls(s, eye)
	m.props(s.Props, s.Light, view)
	m.props([]scene.Prop{{Pos: shot.Camera.Pos, Heading: shot.Camera.Heading, Model: avatar}}, scene.WhiteLight, view)
}

// slabs cuts the floor between the walls into trapezia, along the line east of every corner.
func slabs(walls []scene.Wall) (trapezia [][4]scene.Vec) {
	cuts := make([]float64, len(walls))
	for i, w := range walls {
		cuts[i] = w.A[1]
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	for i := 1; i < len(cuts); i++ {
		north, south := cuts[i-1], cuts[i]
		var northern, southern []float64 // where walls cross each cut
		for _, w := range walls {
			if min(w.A[1], w.B[1]) <= north && max(w.A[1], w.B[1]) >= south {
				slope := (w.B[0] - w.A[0]) / (w.B[1] - w.A[1])
				northern = append(northern, w.A[0]+slope*(north-w.A[1]))
				southern = append(southern, w.A[0]+slope*(south-w.A[1]))
			}
		}
		slices.Sort(northern)
		slices.Sort(southern)
		for j := 1; j < len(northern); j += 2 {
			trapezia = append(trapezia, [4]scene.Vec{
				{northern[j-1], north}, {southern[j-1], south}, {southern[j], south}, {northern[j], north},
			})
		}
	}
	return trapezia
}

// headingOf is the heading nearest to a direction.
func headingOf(direction scene.Vec) scene.Heading {
	return scene.Heading(0).Turn(int(math.Round(math.Atan2(-direction[1], direction[0]) * 180 / math.Pi)))
}
