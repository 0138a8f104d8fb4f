// Package scene describes what a renderer draws: walls, floor paint, props, textures
// and light, as plain values. Every renderer takes its geometry and colours from here.
//
// Lengths are metres. On the floor plan x points east and z south, and y is up.
package scene

import "github.com/go-gl/mathgl/mgl64"

// Vec is a point or direction on the floor plan: x, then z.
type Vec = mgl64.Vec2

// The fixed sizes of a room and of the camera in it.
const (
	RoomHeight  = 3.0
	EyeHeight   = 1.75
	FieldOfView = 45.0 // vertical, in degrees
	NearPlane   = 0.1
	// WallPeriod and GroundPeriod are the lengths after which wall and ground textures repeat.
	WallPeriod   = 3.0
	GroundPeriod = 2.0
)

// Scene is everything in view of some camera.
type Scene struct {
	Walls []Wall
	// Grid indexes Walls. Plans with more than a few dozen walls should have one.
	Grid           *WallGrid
	Floor, Ceiling *Texture
	// Patches are painted on the floor in order.
	Patches []Patch
	// Props must not overlap each other or a wall.
	Props []Prop
	Light Light
}

// Camera is always level, at EyeHeight.
type Camera struct {
	Pos     Vec
	Heading Heading
}

// Wall is a segment from floor to ceiling. It shows only the side from which A is on the
// left, so a room's walls run clockwise on the plan. Wall paint is a segment of its own
// with another texture.
type Wall struct {
	A, B    Vec
	Texture *Texture
	// Offset is how far along the texture A lies.
	Offset float64
}

// Patch is floor paint: a disc, or a rectangle along the axes.
// Its texture is fixed to the floor, as the floor's own is.
type Patch struct {
	Centre Vec
	// Radius makes a disc. When it is zero, Half holds a rectangle's half sides.
	Radius  float64
	Half    Vec
	Texture *Texture
	Class   Class
}

// Prop is a model standing on the floor.
type Prop struct {
	Pos     Vec
	Heading Heading
	Model   *Model
}

// Model is a stack of parts on one vertical axis, lowest first, that do not overlap.
type Model struct {
	Name  string
	Parts []Part
}

// Part is a box or a billboard. A part shows only its outside, and only beyond NearPlane.
type Part struct {
	// Width runs across the prop's heading and Depth along it. A part with no Depth is a
	// billboard: a sheet that stays parallel to the image, for things that are round.
	Width, Depth float64
	Bottom, Top  float64
	// Texture is stretched once over each side.
	Texture *Texture
	// Cap is the plain colour of a box's top and underside.
	Cap   Texel
	Class Class
}

// Sides returns the upright faces of a part as walls. Only the first n are set.
func (p *Prop) Sides(part *Part, view Heading) (sides [4]Wall, n int) {
	if part.Depth == 0 {
		right := Scale(view.Right(), part.Width/2)
		sides[0] = Wall{A: p.Pos.Sub(right), B: p.Pos.Add(right), Texture: part.Texture}
		return sides, 1
	}
	ahead, right := Scale(p.Heading.Forward(), part.Depth/2), Scale(p.Heading.Right(), part.Width/2)
	back, front := p.Pos.Sub(ahead), p.Pos.Add(ahead)
	corners := [4]Vec{back.Sub(right), back.Add(right), front.Add(right), front.Sub(right)}
	for i, corner := range corners {
		sides[i] = Wall{A: corner, B: corners[(i+1)%4], Texture: part.Texture}
	}
	return sides, 4
}

// Class is a pixel's value in a segmentation image. The numbers are part of the protocol.
type Class uint8

// The segmentation classes.
const (
	ClassCeiling Class = iota
	ClassFloor
	ClassWall
	ClassPole
	ClassCloth
	ClassPillar
	ClassPedestal
	ClassObject
	ClassDisk
	ClassPath
)

// ClassNames names each Class.
var ClassNames = []string{"ceiling", "floor", "wall", "pole", "cloth", "pillar", "pedestal", "object", "disk", "path"}

// Images holds the buffers that a renderer fills, rows first. It skips the nil ones.
type Images struct {
	RGB          []byte // three bytes a pixel
	Depth        []byte // a little-endian float32 a pixel: metres along the view axis
	Segmentation []byte // a Class a pixel
	Features     []byte // a byte a feature
}
