package raycast

import (
	"slices"

	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	"github.com/mashgym/mashgym/world3d/scene"
)

// frame is the scratch space of one draw.
type frame struct {
	*Renderer
	err error

	eye, right, forward scene.Vec
	heading             scene.Heading
	view                kernel.View
	palette             *palette

	// columns has the nearest wall of each screen column, and then those of the other layers.
	columns kernel.Columns
	used    int
	// patches and props are in painting order.
	patches, props []layer
	// room is all that the ceiling and the walls in view can show.
	room, floor texelSet

	// Kernel arguments live here so that they do not escape to the heap on each call.
	face kernel.Face
	flat kernel.Flat

	sheets   map[sheetKey]*sheet
	lastKey  sheetKey
	last     *sheet
	palettes []*palette
	walk     gridWalk
	inView   []propInView
	pixels   pixelScratch
	samples  sampleScratch
}

// layer is a surface that covers one run of rows in each screen column from x0 up to x1.
type layer struct {
	x0, x1 int
	at     int // screen column x is at index at+x of frame.columns
	texels texelSet
	class  scene.Class
	// texture is a patch's address.
	texture uint32
	// drop is set for the cap of a box, whose depth changes with the row: see lens.drop.
	drop float32
}

func newFrame(r *Renderer) *frame {
	f := &frame{Renderer: r, sheets: map[sheetKey]*sheet{}}
	f.view = kernel.View{Atlas: atlas.bytes[:], Distance: r.distance, Shift: r.shift, Horizon: uint32(r.height / 2)}
	f.reserve(4 * r.width)
	return f
}

// cast turns a scene into layers.
func (f *frame) cast(s *scene.Scene, camera scene.Camera) error {
	f.eye, f.heading, f.right, f.forward = camera.Pos, camera.Heading, camera.Heading.Right(), camera.Heading.Forward()
	f.err, f.used, f.patches, f.props = nil, 0, f.patches[:0], f.props[:0]
	f.light(s.Light)
	f.castGround(s)
	f.castWalls(s)
	for i := range s.Patches {
		f.castPatch(&s.Patches[i])
	}
	f.castProps(s.Props)
	return f.err
}

func (f *frame) castGround(s *scene.Scene) {
	ceiling, floor := f.sheet(s.Ceiling, true), f.sheet(s.Floor, true)
	f.view.Ceiling, f.view.Floor = uint32(ceiling.address[0]), uint32(floor.address[0])
	f.room, f.floor = ceiling.texels, floor.texels

	const metre = 1 << 32 / scene.GroundPeriod
	for axis := range 2 {
		step := int64(f.right[axis] / f.focal * (metre / distanceUnit))
		f.view.Eye[axis] = uint32(int64(f.eye[axis] * metre))
		f.view.Ray[axis] = uint32(int64(f.forward[axis]*(metre/distanceUnit)) - step*int64(f.width-1)/2)
		f.view.RayStep[axis] = uint32(step)
	}
}

// toCamera gives a point's distances to the right of the camera and ahead of it.
func (f *frame) toCamera(p scene.Vec) scene.Vec {
	p = p.Sub(f.eye)
	return scene.Vec{scene.Dot(p, f.right), scene.Dot(p, f.forward)}
}

// sheet finds a texture without taking the atlas's lock. On failure the draw will end in f.err.
func (f *frame) sheet(t *scene.Texture, ground bool) *sheet {
	key := sheetKey{t, ground}
	if key == f.lastKey {
		return f.last
	}
	s, ok := f.sheets[key]
	if !ok {
		var err error
		if s, err = load(key); err != nil {
			f.err = err
			return &sheet{}
		}
		f.sheets[key] = s
	}
	f.lastKey, f.last = key, s
	return s
}

// reserve makes room for n more columns and returns the index of the first.
func (f *frame) reserve(n int) int {
	first := f.used
	f.used += n
	if c := &f.columns; f.used+kernel.Slack > len(c.Top) {
		size := 2*f.used + kernel.Slack
		c.InvDepth = grown(c.InvDepth, size)
		for _, field := range []*[]int32{&c.Top, &c.Bottom, &c.Base, &c.V, &c.Step} {
			*field = grown(*field, size)
		}
	}
	return first
}

// grown returns s with at least n elements, keeping those it has.
func grown[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	return slices.Grow(s, n-len(s))[:n]
}

// fill sets every element, at the speed of copy.
func fill[T any](s []T, value T) {
	head := s[:min(len(s), 16)]
	for i := range head {
		head[i] = value
	}
	for done := len(head); done < len(s); done *= 2 {
		copy(s[done:], s[:done])
	}
}
