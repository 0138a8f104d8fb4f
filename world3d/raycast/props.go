package raycast

import (
	"cmp"
	"slices"

	"github.com/mashgym/mashgym/world3d/scene"
)

type propInView struct {
	index    int
	distance float64 // squared
}

// castProps casts the props from far to near, so that painting them in order hides the right parts.
func (f *frame) castProps(props []scene.Prop) {
	f.inView = f.inView[:0]
	for i := range props {
		reach := 0.0
		for j := range props[i].Model.Parts {
			part := &props[i].Model.Parts[j]
			reach = max(reach, (part.Width+part.Depth)/2)
		}
		centre := f.toCamera(props[i].Pos)
		if !f.hidden(f.cover(centre, scene.Vec{reach, reach}, scene.NearPlane)) {
			f.inView = append(f.inView, propInView{i, scene.Dot(centre, centre)})
		}
	}
	slices.SortStableFunc(f.inView, func(a, b propInView) int { return cmp.Compare(b.distance, a.distance) })

	for _, seen := range f.inView {
		// In a stack, a part can hide only those farther from eye level.
		prop := &props[seen.index]
		parts, low := prop.Model.Parts, 0
		for ; low < len(parts) && parts[low].Top < scene.EyeHeight; low++ {
			f.castPart(prop, &parts[low])
		}
		for high := len(parts) - 1; high >= low; high-- {
			f.castPart(prop, &parts[high])
		}
	}
}

func (f *frame) castPart(prop *scene.Prop, part *scene.Part) {
	if part.Depth > 0 && part.Top < scene.EyeHeight {
		f.castCap(prop, part, part.Top)
	}
	if part.Depth > 0 && part.Bottom > scene.EyeHeight {
		f.castCap(prop, part, part.Bottom)
	}
	sides, n := prop.Sides(part, f.heading)
	for i := range sides[:n] {
		side, ok := f.see(&sides[i], scene.NearPlane)
		if !ok {
			continue
		}
		sheet := f.aim(&side, 0, 1, part.Bottom, part.Top)
		// The side starts out empty at the walls' depth, and so shows only in front of them.
		first, c := f.reserve(side.x1-side.x0), &f.columns
		copy(c.InvDepth[first:], c.InvDepth[side.x0:side.x1])
		clear(c.Top[first:f.used])
		clear(c.Bottom[first:f.used])
		f.kernels.Project(&f.face, c, first, side.x1-side.x0)
		f.props = append(f.props, layer{x0: side.x0, x1: side.x1, at: first - side.x0, texels: sheet.texels, class: part.Class})
	}
}
