package world3d

import (
	"slices"

	"github.com/mashgym/mashgym/world3d/scene"
)

// Vec is a point or direction on the floor plan: x east, then z south, in metres.
type Vec = scene.Vec

// Rect is a rectangle along the axes.
type Rect struct{ Low, High Vec }

// Box is the rectangle with two opposite corners.
func Box(x0, z0, x1, z1 float64) Rect {
	return Rect{Vec{min(x0, x1), min(z0, z1)}, Vec{max(x0, x1), max(z0, z1)}}
}

// Around is the square that reaches a distance from its centre along each axis.
func Around(centre Vec, distance float64) Rect { return Rect{centre, centre}.Grow(distance) }

// Grow moves every side outwards, or inwards for a negative distance.
func (r Rect) Grow(distance float64) Rect {
	return Rect{r.Low.Sub(Vec{distance, distance}), r.High.Add(Vec{distance, distance})}
}

// Centre is the middle of the rectangle.
func (r Rect) Centre() Vec { return scene.Scale(r.Low.Add(r.High), 0.5) }

// Size is the width and the depth.
func (r Rect) Size() Vec { return r.High.Sub(r.Low) }

// Patch paints the rectangle on the floor.
func (r Rect) Patch(texture *scene.Texture, class scene.Class) scene.Patch {
	return scene.Patch{Centre: r.Centre(), Half: scene.Scale(r.Size(), 0.5), Texture: texture, Class: class}
}

// nearest is the point of the rectangle that is closest to p.
func (r Rect) nearest(p Vec) Vec {
	return Vec{min(max(p[0], r.Low[0]), r.High[0]), min(max(p[1], r.Low[1]), r.High[1])}
}

// holds reports whether a point is in the rectangle or on its edge. NaN never is.
func (r Rect) holds(p Vec) bool { return r.nearest(p) == p }

// Zone is a part of the floor from which places are drawn: rectangles that do not overlap.
type Zone struct {
	rects []Rect
	areas []float64 // running totals
}

// Add widens the zone.
func (z *Zone) Add(rects ...Rect) {
	for _, r := range rects {
		z.areas = append(z.areas, z.Area()+float64(r.Size()[0]*r.Size()[1]))
		z.rects = append(z.rects, r)
	}
}

// Area is in square metres.
func (z *Zone) Area() float64 {
	if len(z.areas) == 0 {
		return 0
	}
	return z.areas[len(z.areas)-1]
}

// Empty reports whether the zone has no place at all. A single point is a place.
func (z *Zone) Empty() bool { return len(z.rects) == 0 }

func (z *Zone) clear() { z.rects, z.areas = z.rects[:0], z.areas[:0] }

// draw picks a point uniformly.
func (z *Zone) draw(random *Random) Vec {
	i, _ := slices.BinarySearch(z.areas, random.Float(0, z.Area()))
	r := z.rects[i]
	return Vec{random.Float(r.Low[0], r.High[0]), random.Float(r.Low[1], r.High[1])}
}

func distance(a, b Vec) float64 { return scene.Length(a.Sub(b)) }

// within reports whether two points are less than a distance apart.
func within(a, b Vec, distance float64) bool {
	dx, dz := a[0]-b[0], a[1]-b[1]
	return float64(dx*dx)+float64(dz*dz) < distance*distance
}

// nearestOnSegment is the point from a to b that is closest to p.
func nearestOnSegment(a, b, p Vec) Vec {
	along := b.Sub(a)
	if along == (Vec{}) {
		return a
	}
	return a.Add(scene.Scale(along, min(max(scene.Dot(p.Sub(a), along)/scene.Dot(along, along), 0), 1)))
}
