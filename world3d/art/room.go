package art

import "github.com/mashgym/mashgym/world3d/scene"

const (
	wallSize = 256
	ground   = scene.GroundSize
)

// The textures of a room. The arrows are for a wall segment one scene.WallPeriod long.
var (
	Wall       = WallPaint(scene.Grey)
	ArrowLeft  = scene.NewTexture("left arrow", wallSize, wallSize, arrow(-1))
	ArrowRight = scene.NewTexture("right arrow", wallSize, wallSize, arrow(1))
	Floor      = Paint(scene.Grey)
	Ceiling    = scene.NewTexture("ceiling", ground, ground, ceiling)
	Band       = scene.NewTexture("band", ground, ground, band)
	Disk       = scene.NewTexture("disk", ground, ground, func(u, v int) scene.Texel {
		return scene.Grey.Shade(12 + cloud(u, v, 3, ground)/24)
	})
)

// WallPaint is the wall texture in an ink.
func WallPaint(ink scene.Ink) *scene.Texture { return walls[ink] }

// Paint is the floor texture in an ink.
func Paint(ink scene.Ink) *scene.Texture { return floors[ink] }

var (
	walls = eachInk(func(ink scene.Ink) *scene.Texture {
		return scene.NewTexture(scene.InkNames[ink]+" wall", wallSize, wallSize, func(u, v int) scene.Texel {
			return ink.Shade(masonry(u, v))
		})
	})
	floors = eachInk(func(ink scene.Ink) *scene.Texture {
		return scene.NewTexture(scene.InkNames[ink]+" floor", ground, ground, func(u, v int) scene.Texel {
			if ink == scene.Grey {
				return ink.Shade(tiles(u, v))
			}
			return ink.Shade(tiles(u, v) + 96)
		})
	})
)

func eachInk[T any](build func(scene.Ink) T) (all [scene.Grey + 1]T) {
	for ink := range all {
		all[ink] = build(scene.Ink(ink))
	}
	return all
}

// masonry is the brightness of a block wall between a cornice and a skirting board.
func masonry(u, v int) int {
	const cornice, skirting, blockWidth, blockHeight = 8, 242, 64, 26
	rough := grain(u, v, 0)/32 + cloud(u, v, 2, wallSize)/16
	switch {
	case v < cornice:
		return 214 - 6*abs(v-3) + rough/4
	case v >= skirting:
		return 104 + max(40-16*(v-skirting), skirting-v) + rough/2
	}
	course, down := (v-cornice)/blockHeight, (v-cornice)%blockHeight
	along := (u + course%2*blockWidth/2) % wallSize
	level := 184 + grain(along/blockWidth, course, 1)/10 + cloud(u, v, 4, wallSize)/14 + rough
	switch across := along % blockWidth; {
	case down < 2 || across < 2:
		level = 140 + rough
	case down == 2 || across == 2:
		level += 14
	case down == blockHeight-1 || across == blockWidth-1:
		level -= 14
	}
	// Less light reaches the angles with the ceiling and the floor.
	return level - max(48-v, 0)/2 - max(v-180, 0)/3
}

// tiles is the brightness of a floor of chequered slabs, a metre wide.
func tiles(u, v int) int {
	const tile = ground / 2
	if u%tile < 2 || v%tile < 2 {
		return 76
	}
	return 104 + (u/tile+v/tile)%2*18 + cloud(u, v, 4, ground)/14 + cloud(u, v, 2, ground)/20 + grain(u, v, 2)/40
}

// ceiling is a grid of panels, one in four of them with a lamp.
func ceiling(u, v int) scene.Texel {
	const panel = ground / 2
	fromLamp := max(abs(2*u-panel-1), abs(2*v-panel-1)) / 2
	switch {
	case u%panel < 2 || v%panel < 2:
		return scene.Grey.Shade(168)
	case fromLamp < 16:
		return scene.Grey.Shade(254)
	case fromLamp < 18:
		return scene.Grey.Shade(176)
	}
	return scene.Grey.Shade(206 + cloud(u, v, 3, ground)/32 + grain(u, v, 3)/24)
}

// band has slanting stripes, which look the same along either axis.
func band(u, v int) scene.Texel {
	if (u+v)%ground < ground/2 {
		return scene.Yellow.Shade(224 + cloud(u, v, 3, ground)/8)
	}
	return scene.Grey.Shade(48 + cloud(u, v, 3, ground)/16)
}

// arrow paints a black arrow on a white board. It points right for a direction of 1 and left for -1.
func arrow(direction int) func(u, v int) scene.Texel {
	return func(u, v int) scene.Texel {
		along, across := direction*(2*u+1-wallSize)/2, abs(v-112)
		head := along >= 16 && along+across*4/3 <= 88
		shaft := along >= -88 && along < 16 && across <= 18
		switch {
		case abs(along) > 108 || across > 72:
			return scene.Grey.Shade(masonry(u, v))
		case head || shaft:
			return scene.Grey.Shade(12)
		case abs(along) > 104 || across > 68:
			return scene.Grey.Shade(96)
		}
		return scene.Grey.Shade(250)
	}
}
