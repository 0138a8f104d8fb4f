package raycast

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/mashgym/mashgym/world3d/scene"
	"pgregory.net/rapid"
)

// hit is what a ray meets first. Texel is unlit and from the full-size texture.
type hit struct {
	depth float64
	class scene.Class
	texel scene.Texel
}

// trace follows one pixel's ray past every surface. It shares no method with the ray caster.
func trace(s shot, width, height, x, y int) hit {
	scale := 2 * math.Tan(mgl64.DegToRad(scene.FieldOfView/2)) / float64(height)
	ray := s.camera.Heading.Forward().Add(s.camera.Heading.Right().Mul((float64(x) + 0.5 - float64(width)/2) * scale))
	rise := (float64(height)/2 - float64(y) - 0.5) * scale
	at := func(depth float64) scene.Vec { return s.camera.Pos.Add(ray.Mul(depth)) }
	texel := func(t *scene.Texture, u, v float64) scene.Texel {
		return t.Texels()[int((u-math.Floor(u))*float64(t.Width))%t.Width*t.Height+int((v-math.Floor(v))*float64(t.Height))%t.Height]
	}

	best, ground := hit{depth: (scene.RoomHeight - scene.EyeHeight) / rise, class: scene.ClassCeiling}, s.scene.Ceiling
	if rise < 0 {
		best, ground = hit{depth: -scene.EyeHeight / rise, class: scene.ClassFloor}, s.scene.Floor
		for _, p := range s.scene.Patches {
			if d := at(best.depth).Sub(p.Centre); d.Len() < p.Radius || math.Abs(d[0]) < p.Half[0] && math.Abs(d[1]) < p.Half[1] {
				best.class, ground = p.Class, p.Texture
			}
		}
	}
	best.texel = texel(ground, at(best.depth)[0]/scene.GroundPeriod, at(best.depth)[1]/scene.GroundPeriod)

	upright := func(w scene.Wall, period, bottom, top, near float64, class scene.Class) {
		along, from := w.B.Sub(w.A), w.A.Sub(s.camera.Pos)
		depth, share := scene.Cross(from, along)/scene.Cross(ray, along), scene.Cross(from, ray)/scene.Cross(ray, along)
		v := (top - scene.EyeHeight - depth*rise) / (top - bottom)
		if scene.Cross(from, along) > 0 && depth > near && depth < best.depth && share >= 0 && share <= 1 && v >= 0 && v < 1 {
			if t := texel(w.Texture, (w.Offset+share*along.Len())/period, v); t != scene.Clear {
				best = hit{depth, class, w.Facing().Lit(t)}
			}
		}
	}
	for _, w := range s.scene.Walls {
		upright(w, scene.WallPeriod, 0, scene.RoomHeight, 0, scene.ClassWall)
	}
	for _, prop := range s.scene.Props {
		for _, part := range prop.Model.Parts {
			sides, n := prop.Sides(&part, s.camera.Heading)
			for _, w := range sides[:n] {
				upright(w, w.B.Sub(w.A).Len(), part.Bottom, part.Top, scene.NearPlane, part.Class)
			}
			depth := (mgl64.Clamp(scene.EyeHeight, part.Bottom, part.Top) - scene.EyeHeight) / rise
			d := at(depth).Sub(prop.Pos)
			if depth > scene.NearPlane && depth < best.depth &&
				math.Abs(d.Dot(prop.Heading.Forward())) < part.Depth/2 && math.Abs(d.Dot(prop.Heading.Right())) < part.Width/2 {
				best = hit{depth, part.Class, part.Cap}
			}
		}
	}
	return best
}

func TestFramesAgreeWithARayTracer(t *testing.T) {
	const width, height, skip = 320, 240, 47
	r := must(New(width, height, nil))
	rapid.Check(t, func(t *rapid.T) {
		s := shots.Draw(t, "shot")
		out := draw(t, r, s)
		var pixels, misplaced, near, miscoloured int
		for i := 0; i < width*height; i += skip {
			want, class := trace(s, width, height, i%width, i/width), scene.Class(out.Segmentation[i])
			depth := float64(math.Float32frombits(binary.LittleEndian.Uint32(out.Depth[4*i:])))
			pixels++
			// A billboard's outline is coarser far away, where it comes from a mip level.
			if outline := class != want.class && max(class, want.class) == scene.ClassObject; outline && max(depth, want.depth) > 2 {
				continue
			}
			if class != want.class || math.Abs(depth/want.depth-1) > 1e-3 {
				misplaced++
			}
			// Close up, and unless seen edge on, a wall shows its full-size texture.
			if class == scene.ClassWall && depth < 2.5 && math.Abs(trace(s, width, height, i%width+1, i/width).depth-depth) < 0.01 {
				near++
				if scene.RGB(out.RGB[3*i:]) != s.scene.Light.Colour(want.texel) {
					miscoloured++
				}
			}
		}
		// The allowances are for rays that pass within rounding of an edge: a column or so.
		if misplaced > pixels/200 || miscoloured > near/50+pixels/200 {
			t.Errorf("of %d pixels %d have the wrong class or depth, and %d of %d near ones the wrong colour", pixels, misplaced, miscoloured, near)
		}
	})
}

func TestGroundTextureIsFixedToTheFloor(t *testing.T) {
	// In so tall a frame the nearest rows of floor and ceiling show their full-size textures.
	const width, height = 64, 2048
	r := must(New(width, height, nil))
	var pixels, wrong int
	for seed := range 40 {
		s := shots.Example(seed)
		out := draw(t, r, s)
		for _, y := range []int{0, 100, height - 100, height - 1} {
			for x := range width {
				if want := trace(s, width, height, x, y); want.class <= scene.ClassFloor || want.class >= scene.ClassDisk {
					pixels++
					if scene.RGB(out.RGB[3*(y*width+x):]) != s.scene.Light.Colour(want.texel) {
						wrong++
					}
				}
			}
		}
	}
	// Depth is rounded to a quarter of a texel, so some pixels show the next one.
	if pixels < 1000 || wrong > pixels/6 {
		t.Errorf("%d of %d ground pixels have the wrong colour", wrong, pixels)
	}
}
