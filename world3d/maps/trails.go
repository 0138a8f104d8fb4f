package maps

import (
	"slices"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/art"
	"github.com/mashgym/mashgym/world3d/scene"
)

// Line is a room with a band on its floor, in the shape of a Z or a U.
var Line = &world3d.Map{
	Name:        "Line",
	Description: "a room of 30 to 40 m by 22 to 32 m, with a striped band 5.8 m wide that bends twice",
	Guided:      true,
	Draw: func(p *world3d.Plan, r *world3d.Random) {
		const (
			half     = 2.9      // of the band's width
			inset    = half + 1 // from a wall to the band's centre line
			shortest = 9.0      // leg, which leaves bare floor inside a U
		)
		size := room(p, r.Float(30, 40), r.Float(22, 32)).High
		span := r.Float(shortest, size[1]-2*inset)
		firstZ := r.Float(inset, size[1]-inset-span)
		lastZ := firstZ + span
		if r.Coin() {
			firstZ, lastZ = lastZ, firstZ
		}
		x := r.Float(inset+shortest, size[0]-inset-shortest)
		points := [...]world3d.Vec{{inset, firstZ}, {x, firstZ}, {x, lastZ}, {world3d.Pick(r, inset, size[0]-inset), lastZ}}
		for i, from := range points[:3] {
			to := points[i+1]
			p.Patches = append(p.Patches, world3d.Box(from[0], from[1], to[0], to[1]).Grow(half).Patch(art.Band, scene.ClassPath))
		}
		p.Gates = append(p.Gates, points[1], points[2])
		p.Start.Add(world3d.Around(points[0], 1))
		p.Goal.Add(world3d.Around(points[3], 1))
		p.Facing = 0
	},
}

// BlobsRoom is a coloured room that a chain of blobs crosses from west to east.
// A few stray blobs lie apart from the chain.
var BlobsRoom = &world3d.Map{
	Name:        "BlobsRoom",
	Description: "a room with sides of 32 to 40 m, with blobs of radius 2 to 4.8 m on a floor of another colour",
	Guided:      true,
	Draw: func(p *world3d.Plan, r *world3d.Random) {
		floor := room(p, r.Float(32, 40), r.Float(32, 40))
		ground, ink := world3d.PickTwo(r, scene.Blue, scene.Red, scene.Yellow)
		p.Ground = art.Paint(ground)

		blob := scene.Patch{Radius: r.Float(4, largestBlob), Texture: art.Paint(ink), Class: scene.ClassPath}
		blob.Centre = world3d.Vec{largestBlob, r.Float(largestBlob, floor.High[1]-largestBlob)}
		p.Patches = append(p.Patches, blob)
		p.Start.Add(world3d.Around(blob.Centre, 0.5))
		// While this much is left to the east, a blob of any size fits there.
		for len(p.Patches) < longestChain && blob.Centre[0]+blob.Radius+2*largestBlob-leastOverlap < floor.High[0] {
			blob = chainBlob(p, r, floor)
		}
		p.Goal.Add(world3d.Around(blob.Centre, 0.5))
		scatterBlobs(p, r, floor)
	},
}

const (
	smallestBlob, largestBlob = 2.0, 4.8
	leastOverlap, mostOverlap = 1.0, 1.8
	longestChain, strayTries  = 12, 8
)

// chainBlob adds a blob that overlaps the last one, somewhere to its east.
func chainBlob(p *world3d.Plan, r *world3d.Random, floor world3d.Rect) scene.Patch {
	last := p.Patches[len(p.Patches)-1]
	blob, overlap, degrees := last, r.Float(leastOverlap, mostOverlap), r.Int(-70, 70)
	blob.Radius = r.Float(smallestBlob, largestBlob)
	gap := last.Radius + blob.Radius - overlap
	heading := scene.Heading(0).Turn(degrees)
	// A blob that would cross the north or south wall goes steeply the other way instead.
	switch z := last.Centre.Add(scene.Scale(heading.Forward(), gap))[1]; {
	case z < blob.Radius:
		heading = scene.Heading(0).Turn(-r.Int(35, 70))
	case z > floor.High[1]-blob.Radius:
		heading = scene.Heading(r.Int(35, 70))
	}
	if len(p.Patches) == 1 {
		p.Facing = heading
	}
	blob.Centre = last.Centre.Add(scene.Scale(heading.Forward(), gap))
	p.Patches = append(p.Patches, blob)
	p.Gates = append(p.Gates, last.Centre.Add(scene.Scale(heading.Forward(), last.Radius-float64(overlap/2))))
	return blob
}

// scatterBlobs adds blobs that are too far from any other to step across.
func scatterBlobs(p *world3d.Plan, r *world3d.Random, floor world3d.Rect) {
	for range strayTries {
		blob := p.Patches[0]
		blob.Radius = r.Float(smallestBlob, largestBlob)
		inside := floor.Grow(-blob.Radius)
		blob.Centre = world3d.Vec{r.Float(inside.Low[0], inside.High[0]), r.Float(inside.Low[1], inside.High[1])}
		if !slices.ContainsFunc(p.Patches, func(other scene.Patch) bool {
			return scene.Length(other.Centre.Sub(blob.Centre)) < other.Radius+blob.Radius+1
		}) {
			p.Patches = append(p.Patches, blob)
		}
	}
}
