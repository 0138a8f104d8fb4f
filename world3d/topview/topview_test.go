package topview

import (
	"image"
	"image/color"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/mashgym/mashgym/world3d/scene"
)

func plain(ink scene.Ink, level int) *scene.Texture {
	return scene.NewTexture("plain", 1, 1, func(int, int) scene.Texel { return ink.Shade(level) })
}

// corridor is an L whose missing corner is the north-east one.
func corridor() *scene.Scene {
	s := &scene.Scene{Floor: plain(scene.Grey, 120), Light: scene.WhiteLight}
	stone := plain(scene.Grey, 180)
	for _, e := range polygon(scene.Vec{0, 0}, scene.Vec{4, 0}, scene.Vec{4, 6}, scene.Vec{14, 6}, scene.Vec{14, 10}, scene.Vec{0, 10}) {
		s.Walls = append(s.Walls, scene.Wall{A: e[0], B: e[1], Texture: stone})
	}
	flag := &scene.Model{Parts: []scene.Part{{Width: 0.5, Depth: 0.1, Texture: plain(scene.Blue, 255)}}}
	s.Props = []scene.Prop{{Pos: scene.Vec{12, 8}, Model: flag}}
	s.Patches = []scene.Patch{{Centre: scene.Vec{8, 8}, Radius: 1, Texture: plain(scene.Green, 255)}}
	return s
}

func TestEverythingIsDrawnWhereTheMappingSays(t *testing.T) {
	s, camera := corridor(), scene.Camera{Pos: scene.Vec{2, 5}, Heading: 90}
	// The rasteriser changes its arithmetic above 512 pixels.
	for _, size := range []image.Point{{320, 240}, {1000, 750}} {
		picture, mapping := Draw(s, camera, size), Fit(s, size)
		at := func(p scene.Vec) color.NRGBA {
			p = mapping.Pixel(p)
			return color.NRGBA(picture.RGBAAt(int(p[0]), int(p[1])))
		}
		floor := dimmed(colourOf(s.Floor, s.Light))
		for name, c := range map[string]struct {
			at   scene.Vec
			want color.NRGBA
		}{
			"avatar":           {camera.Pos, avatar},
			"flag":             {s.Props[0].Pos, color.NRGBA{36, 72, 244, 255}},
			"disc":             {s.Patches[0].Centre, color.NRGBA{32, 204, 52, 255}},
			"wall":             {scene.Vec{7, 10}, wall},
			"floor behind":     {scene.Vec{2, 8}, floor},
			"beyond the walls": {scene.Vec{9, 3}, outside},
		} {
			if got := at(c.at); got != c.want {
				t.Errorf("%v: %s is %v, want %v", size, name, got, c.want)
			}
		}
		if seen := at(scene.Vec{2, 2}); seen.R <= floor.R {
			t.Errorf("%v: the floor ahead is %v, no brighter than %v behind", size, seen, floor)
		}
	}
}

func TestSightEndsAtTheFirstWall(t *testing.T) {
	s := corridor()
	rapid.Check(t, func(t *rapid.T) {
		camera := scene.Camera{
			Pos:     scene.Vec{rapid.Float64Range(0.25, 3.75).Draw(t, "x"), rapid.Float64Range(0.25, 9.75).Draw(t, "z")},
			Heading: scene.Heading(rapid.IntRange(0, 359).Draw(t, "heading")),
		}
		outline := Sight(s, camera, 4.0/3)
		if len(outline) != coneRays+2 {
			t.Fatalf("%d rays met no wall", coneRays+2-len(outline))
		}
		for _, end := range outline[1:] {
			for share := 0.05; share < 1; share += 0.05 {
				p := camera.Pos.Add(end.Sub(camera.Pos).Mul(share))
				if min(p[0]-4, 6-p[1]) > 1e-6 || math.Abs(p[0]-7) > 7 || math.Abs(p[1]-5) > 5 {
					t.Fatalf("the ray to %v leaves the room at %v", end, p)
				}
			}
		}
	})
}

func TestAnySizeIsDrawn(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {1, 300}, {300, 2}} {
		if got := Draw(corridor(), scene.Camera{Pos: scene.Vec{2, 5}}, size).Rect.Size(); got != size {
			t.Errorf("asked for %v, got %v", size, got)
		}
	}
}
