// Package maps holds the built-in families of floor plans.
package maps

import (
	"github.com/mashgym/mashgym/world3d"
)

// Rooms lists the maps that suit any task about targets, the default first.
var Rooms = []*world3d.Map{SingleRoom, MediumRoom, HugeRoom, TwoRooms, LCorridor}

// All lists every built-in map.
var All = append(Rooms[:len(Rooms):len(Rooms)], LightRoom, TCorridor, Line, BlobsRoom, WallFlagRoom)

// The maps that are one bare room.
var (
	SingleRoom = &world3d.Map{Name: "SingleRoom", Description: "a room with sides of 6 to 20 m", Draw: bareRoom(6, 20)}
	MediumRoom = &world3d.Map{Name: "MediumRoom", Description: "a room with sides of 10 to 16 m", Draw: bareRoom(10, 16)}
	HugeRoom   = &world3d.Map{Name: "HugeRoom", Description: "a room with sides of 30 to 40 m", Draw: bareRoom(30, 40)}
	LightRoom  = &world3d.Map{Name: "LightRoom", Description: "a room with sides of 6 to 20 m", Draw: bareRoom(6, 20)}
)

func bareRoom(shortest, longest float64) func(*world3d.Plan, *world3d.Random) {
	return func(p *world3d.Plan, r *world3d.Random) {
		room(p, r.Float(shortest, longest), r.Float(shortest, longest))
	}
}

// room makes the plan one rectangle.
func room(p *world3d.Plan, width, depth float64) world3d.Rect {
	floor := world3d.Box(0, 0, width, depth)
	p.Carve(floor)
	p.Floor.Add(floor.Grow(-world3d.WallMargin))
	return floor
}

// TwoRooms is a west and an east room with a door between them.
var TwoRooms = &world3d.Map{
	Name:        "TwoRooms",
	Description: "two rooms, each 6 to 10 m by 6 to 20 m, joined by a door 1.8 m wide",
	Draw: func(p *world3d.Plan, r *world3d.Random) {
		const doorWidth, doorInset, partition = 1.8, 0.5, 0.3
		westDepth, eastDepth := r.Float(6, 20), r.Float(6, 20)
		// The shorter room lies somewhere along the longer one.
		shared := min(westDepth, eastDepth)
		from := r.Float(0, max(westDepth, eastDepth)-shared)
		westZ, eastZ := from, 0.0
		if eastDepth < westDepth {
			westZ, eastZ = 0, from
		}
		x := r.Float(6, 10)
		west := world3d.Box(0, westZ, x, westZ+westDepth)
		east := world3d.Box(x+partition, eastZ, x+partition+r.Float(6, 10), eastZ+eastDepth)
		door := from + r.Float(doorInset, shared-doorInset-doorWidth)
		p.Carve(west, east, world3d.Box(x, door, x+partition, door+doorWidth))
		// Nothing stands in the doorway, where a wrong target would bar the only way.
		p.Floor.Add(west.Grow(-world3d.WallMargin), east.Grow(-world3d.WallMargin))
	},
}

// LCorridor is a hall from west to east, and a second that leaves one of its ends southwards.
var LCorridor = &world3d.Map{
	Name:        "LCorridor",
	Description: "two halls at a right angle, each 3 to 5 m wide and 5 to 20 m long",
	Draw: func(p *world3d.Plan, r *world3d.Random) {
		first := world3d.Box(0, 0, r.Float(5, 20), r.Float(3, 5))
		length, z, width := first.High[0], first.High[1], r.Float(3, 5)
		second := world3d.Box(0, z, width, z+r.Float(5, 20))
		if r.Coin() {
			second.Low[0], second.High[0] = length-width, length
		}
		p.Carve(first, second)
		p.Floor.Add(first, second)
	},
}
