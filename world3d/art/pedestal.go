package art

import (
	"math"

	"github.com/mashgym/mashgym/world3d/scene"
)

// Object is what stands on a pedestal. All are gold, so only the shape tells them apart.
type Object uint8

// The objects.
const (
	Trophy Object = iota
	Ball
	Bottle
	Lamp
	Weight
)

// ObjectNames names each Object.
var ObjectNames = []string{"trophy", "ball", "bottle", "lamp", "weight"}

const (
	lowestPedestal, highestPedestal = 140, 170 // centimetres
	objectSide                      = 0.6
)

// Pedestal is a stone block from 140 to 170 centimetres high with an object on it.
func Pedestal(object Object, centimetres int) *scene.Model {
	return &pedestals[object][centimetres-lowestPedestal]
}

var pedestals = func() (models [Weight + 1][highestPedestal - lowestPedestal + 1]scene.Model) {
	stone := scene.NewTexture("pedestal", 32, 128, marble)
	for object := range models {
		picture := scene.NewTexture(ObjectNames[object], 64, 64, Object(object).paint)
		for i := range models[object] {
			top := float64(lowestPedestal+i) / 100
			models[object][i] = scene.Model{Name: ObjectNames[object], Parts: []scene.Part{
				{Width: 0.5, Depth: 0.5, Top: top, Texture: stone, Cap: scene.Grey.Shade(246), Class: scene.ClassPedestal},
				{Width: objectSide, Bottom: top, Top: top + objectSide, Texture: picture, Class: scene.ClassObject},
			}}
		}
	}
	return models
}()

func marble(u, v int) scene.Texel {
	level := 232 + cloud(u, v, 3, 128)/12
	if v == 8 || v == 116 || (v > 8 && v < 116 && u%8 == 4) {
		level -= 56
	}
	return scene.Grey.Shade(level)
}

// outlines gives an object's half width at every fourth row of its picture, from the top.
// Widths are in half texels, so 64 fills the picture. The ball is a circle and needs none.
var outlines = [...][17]int{
	Trophy: {38, 36, 35, 34, 33, 31, 28, 23, 15, 7, 6, 6, 7, 12, 26, 28, 28},
	Bottle: {7, 7, 6, 6, 6, 7, 12, 18, 19, 19, 19, 19, 19, 19, 19, 19, 18},
	Lamp:   {16, 21, 26, 31, 36, 41, 46, 4, 4, 4, 4, 4, 4, 4, 6, 20, 24},
	Weight: {0, 0, 0, 0, 0, 0, 0, 30, 32, 35, 37, 40, 42, 45, 47, 50, 52},
}

func (o Object) paint(u, v int) scene.Texel {
	x, outline := 2*u-63, &outlines[o]
	half := (outline[v/4]*(4-v%4) + outline[v/4+1]*(v%4)) / 4
	if up := 2*v - 79; o == Ball {
		half = int(math.Sqrt(float64(max(48*48-up*up, 0))))
	}
	ring := func(cx, cv, inner, outer int) bool {
		dx, dy := abs(x)-cx, 2*(v-cv)
		return dx*dx+dy*dy >= inner*inner && dx*dx+dy*dy <= outer*outer
	}
	switch {
	case abs(x) < half:
		// A highlight left of centre makes the sheet look round.
		return scene.Gold.Shade(264 - 96*abs(3*x+half)/(3*half))
	case o == Trophy && ring(42, 14, 11, 20), o == Weight && ring(0, 19, 9, 18):
		return scene.Gold.Shade(200)
	}
	return scene.Clear
}
