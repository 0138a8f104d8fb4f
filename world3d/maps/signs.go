package maps

import (
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/art"
)

// byWall is how far from its wall something stands, at most, when it stands by one.
const byWall = world3d.WallMargin + 0.5

// TCorridor is a stem that leads north to a bar, where an arrow points to the Goal.
var TCorridor = &world3d.Map{
	Name:        "TCorridor",
	Description: "a bar 8 to 20 m long on a stem 8 to 17 m long, each 3 to 5 m wide, with an arrow where they meet",
	Guided:      true,
	Draw: func(p *world3d.Plan, r *world3d.Random) {
		const north = 90
		bar := world3d.Box(0, 0, r.Float(8, 20), r.Float(3, 5))
		length, depth, middle := bar.High[0], bar.High[1], bar.Centre()[0]
		half, foot := r.Float(1.5, 2.5), depth+r.Float(8, 17)
		stem := world3d.Box(middle-half, depth, middle+half, foot)
		p.Carve(bar, stem)
		p.Floor.Add(bar, stem)
		p.Start.Add(world3d.Box(middle-half, foot-byWall, middle+half, foot))
		p.Facing = north

		goal, decoy, arrow := world3d.Box(0, 0, byWall, depth), world3d.Box(length-byWall, 0, length, depth), art.ArrowLeft
		if r.Coin() {
			goal, decoy, arrow = decoy, goal, art.ArrowRight
		}
		p.Goal.Add(goal)
		p.Decoy.Add(decoy)
		p.Hang(world3d.Vec{middle, 0}, arrow)
	},
}

// WallFlagRoom is a room whose Goal runs along the walls and whose Decoy is its centre.
var WallFlagRoom = &world3d.Map{
	Name:        "WallFlagRoom",
	Description: "a room with sides of 10 to 20 m",
	Guided:      true,
	Draw: func(p *world3d.Plan, r *world3d.Random) {
		floor := room(p, r.Float(10, 20), r.Float(10, 20))
		outer, inner := floor.Grow(-world3d.WallMargin), floor.Grow(-byWall)
		p.Goal.Add(
			world3d.Box(outer.Low[0], outer.Low[1], inner.High[0], inner.Low[1]),
			world3d.Box(inner.High[0], outer.Low[1], outer.High[0], inner.High[1]),
			world3d.Box(inner.Low[0], inner.High[1], outer.High[0], outer.High[1]),
			world3d.Box(outer.Low[0], inner.Low[1], inner.Low[0], outer.High[1]))
		p.Decoy.Add(world3d.Around(floor.Centre(), 0))
	},
}
