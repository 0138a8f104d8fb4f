package raycast

import (
	"math/rand/v2"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/art"
	"github.com/mashgym/mashgym/world3d/scene"
	"github.com/mashgym/mashgym/world3d/tasks"
	"pgregory.net/rapid"
)

// shot is a scene and a camera in it.
type shot struct {
	scene  *scene.Scene
	camera scene.Camera
}

// shots draws from every task and map and from clutter, with the camera anywhere: often inside
// a prop or against a wall.
var shots = rapid.Custom(func(t *rapid.T) shot {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1))
	var s shot
	if random.IntN(3) == 0 {
		s = clutter(random)
	} else {
		task := tasks.All[random.IntN(len(tasks.All))]
		w := world3d.New(task, task.Maps[random.IntN(len(task.Maps))], random.Uint64())
		s = shot{w.Scene(), w.Camera()}
	}
	s.camera.Heading = scene.Heading(random.IntN(360))
	switch place := random.IntN(4); {
	case place == 0 && len(s.scene.Props) > 0:
		offset := scene.Vec{random.Float64() - 0.5, random.Float64() - 0.5}
		s.camera.Pos = s.scene.Props[random.IntN(len(s.scene.Props))].Pos.Add(offset.Mul(random.Float64()))
	case place == 1:
		w := s.scene.Walls[random.IntN(len(s.scene.Walls))]
		along := w.B.Sub(w.A)
		s.camera.Pos = w.A.Add(along.Mul(0.1 + 0.8*random.Float64())).Add(scene.Vec{-along[1], along[0]}.Normalize().Mul(0.25))
	}
	return s
})

// lantern hangs above eye level, so its underside shows.
var lantern = &scene.Model{Parts: []scene.Part{
	{Width: 0.8, Depth: 0.5, Bottom: 2.2, Top: 2.5, Texture: art.Band, Cap: scene.Cyan.Shade(200), Class: scene.ClassObject},
	{Width: 0.4, Depth: 0.4, Bottom: 2.5, Top: 3, Texture: art.Wall, Cap: scene.Grey.Shade(90), Class: scene.ClassPole},
}}

// clutter is a hall with slanting blocks, props and paint on a lattice.
func clutter(random *rand.Rand) shot {
	const cells, pitch = 8, 3.0
	ink := func() scene.Ink { return scene.Ink(random.IntN(len(scene.InkNames))) }
	s := &scene.Scene{Floor: art.Floor, Ceiling: art.Ceiling}
	s.Light = []scene.Light{scene.WhiteLight, scene.WhiteLight, scene.RedLight, {byte(random.Uint32()), 200, 255}}[random.IntN(4)]
	corners := []scene.Vec{{0, 0}, {cells * pitch, 0}, {cells * pitch, cells * pitch}, {0, cells * pitch}}
	for i, a := range corners {
		s.Walls = append(s.Walls, scene.Wall{A: a, B: corners[(i+1)%4], Texture: art.Wall, Offset: -random.Float64()})
	}
	for i := range cells * cells {
		prop := scene.Prop{Pos: scene.Vec{(float64(i%cells) + 0.5) * pitch, (float64(i/cells) + 0.5) * pitch}, Heading: scene.Heading(random.IntN(360))}
		models := []*scene.Model{art.Flag(ink()), art.Pillar(scene.Red, art.Squares), art.Pedestal(art.Trophy, 140+random.IntN(31)), lantern}
		switch kind := random.IntN(12); kind {
		case 0, 1, 2, 3:
			prop.Model = models[kind]
			s.Props = append(s.Props, prop)
		case 4, 5:
			sides, _ := prop.Sides(&scene.Part{Width: 2, Depth: 0.6, Texture: []*scene.Texture{art.Wall, art.Wall, art.WallPaint(scene.Blue)}[i%3]}, 0)
			s.Walls = append(s.Walls, sides[:]...)
		case 6:
			s.Patches = append(s.Patches, scene.Patch{Centre: prop.Pos, Radius: 0.1 + 5*random.Float64(), Texture: art.Paint(ink()), Class: scene.ClassDisk})
		case 7:
			s.Patches = append(s.Patches, scene.Patch{Centre: prop.Pos, Half: scene.Vec{1.5, 6 * random.Float64()}, Texture: art.Band, Class: scene.ClassPath})
		}
	}
	if random.IntN(2) == 0 {
		s.Grid = scene.NewWallGrid(s.Walls)
	}
	return shot{s, scene.Camera{Pos: scene.Vec{pitch * float64(1+random.IntN(cells-1)), pitch * float64(1+random.IntN(cells-1))}}}
}
