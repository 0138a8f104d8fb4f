package raycast

import (
	"math"

	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	"github.com/mashgym/mashgym/world3d/scene"
)

// rectangle is a level rectangle in camera space, with half sides along two unit axes.
type rectangle struct {
	centre, half scene.Vec
	axes         [2]scene.Vec
}

// rectangle places one whose first half side runs along a heading.
func (f *frame) rectangle(centre, half scene.Vec, heading scene.Heading) rectangle {
	turned := heading.Turn(90 - int(f.heading))
	// In camera space the second coordinate points ahead, which mirrors the plan.
	ahead, right := turned.Forward(), turned.Right()
	return rectangle{f.toCamera(centre), half, [2]scene.Vec{{ahead[0], -ahead[1]}, {right[0], -right[1]}}}
}

// reach is how far the rectangle extends from its centre, sideways and ahead.
func (r *rectangle) reach() (reach scene.Vec) {
	for i := range reach {
		reach[i] = scene.Dot(r.half, scene.Vec{math.Abs(r.axes[0][i]), math.Abs(r.axes[1][i])})
	}
	return reach
}

func (f *frame) castPatch(p *scene.Patch) {
	r := f.rectangle(p.Centre, p.Half, 0)
	reach := scene.Vec{p.Radius, p.Radius}
	if p.Radius == 0 {
		reach = r.reach()
	}
	x0, x1, _ := f.cover(r.centre, reach, nearestFloor)
	if x0 >= x1 {
		return
	}
	// Every column of a group of sampled pixels needs rows, if one of them does.
	x0, x1 = max(x0-kernel.GroupColumns+1, 0), x1+kernel.GroupColumns-1
	if p.Radius == 0 {
		f.aimRectangle(&r, x0)
	} else {
		f.aimDisc(r.centre, p.Radius, x0)
	}
	l := f.flatten(x0, x1, 0)
	sheet := f.sheet(p.Texture, true)
	l.texture, l.texels, l.class = uint32(sheet.address[0]), sheet.texels, p.Class
	f.patches = append(f.patches, l)
}

// castCap casts the top or the underside of a box, as an upright layer of one texel.
func (f *frame) castCap(prop *scene.Prop, part *scene.Part, height float64) {
	r := f.rectangle(prop.Pos, scene.Vec{part.Depth / 2, part.Width / 2}, prop.Heading)
	x0, x1, _ := f.cover(r.centre, r.reach(), scene.NearPlane)
	if x0 >= x1 {
		return
	}
	f.aimRectangle(&r, x0)
	l := f.flatten(x0, x1, height)
	l.class, l.drop = part.Class, f.flat.Drop
	l.texels.add(part.Cap)
	c := &f.columns
	fill(c.Base[l.at+x0:l.at+x1], int32(part.Cap))
	clear(c.V[l.at+x0 : l.at+x1])
	clear(c.Step[l.at+x0 : l.at+x1])
	f.props = append(f.props, l)
}

// aimRectangle sets f.flat to a rectangle. Each edge bounds the inverse depth by a line:
// from below if the camera is on its inner side, else from above.
func (f *frame) aimRectangle(r *rectangle, x0 int) {
	open := kernel.Line{First: kernel.MaxInvDepth}
	f.flat.Disc, f.flat.Far, f.flat.Near = false, [4]kernel.Line{}, [2]kernel.Line{open, open}
	for edge := range 4 {
		axis := edge / 2
		outward := scene.Scale(r.axes[axis], float64(1-edge%2*2))
		inside := scene.Dot(r.centre, outward) + r.half[axis]
		if math.Abs(inside) < 1e-6 {
			inside = 1e-6
		}
		line := f.line(x0, outward[1]/inside, outward[0]/inside)
		if inside > 0 {
			f.flat.Far[edge] = line
		} else {
			f.flat.Near[axis] = line
		}
	}
}

func (f *frame) aimDisc(centre scene.Vec, radius float64, x0 int) {
	outside := scene.Dot(centre, centre) - float64(radius*radius)
	f.flat.Disc = true
	f.flat.Slope, f.flat.Towards = f.line(x0, 0, 1), f.line(x0, centre[1], centre[0])
	// A disc that the camera stands on has no near edge.
	f.flat.Outside, f.flat.InvOutside = float32(outside), float32(1/max(outside, 1e-9))
}

// flatten casts f.flat at a height.
func (f *frame) flatten(x0, x1 int, height float64) layer {
	first := f.reserve(x1 - x0)
	f.flat.Screen, f.flat.Drop, f.flat.Nearest = f.screen, f.drop(height), 1/scene.NearPlane
	far, near := f.columns.Top[first:f.used], f.columns.Bottom[first:f.used]
	if height > scene.EyeHeight {
		far, near = near, far
	}
	f.kernels.Flatten(&f.flat, f.columns.InvDepth[x0:x1], far, near)
	return layer{x0: x0, x1: x1, at: first - x0}
}
