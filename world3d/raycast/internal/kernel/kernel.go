// Package kernel holds the ray caster's inner loops. Each is written in plain Go, which says
// what it does, and as generated assembly that gives the same bytes.
//
// Float products are converted explicitly so that no compiler fuses them into a sum.
package kernel

//go:generate go run -C avo -tags purego . -set AVX2 -out ../avx2_amd64.s
//go:generate go run -C avo -tags purego . -set AVX512 -out ../avx512_amd64.s

// Slack is how many elements past its end a vector kernel may touch in any slice that is
// not a caller's output.
const Slack = 32

// Set is one implementation of every kernel.
type Set struct {
	Name string

	Project func(f *Face, c *Columns, at, n int)
	Flatten func(f *Flat, walls []float32, far, near []int32)

	Ground    func(v *View, x int, top, bottom []int32, texture uint32)
	Upright   func(v *View, x int, c *Columns, at, n int)
	Transpose func(strip []byte, width int, plane []byte, stride int)
	Colour    func(rgb, texels []byte, p *Palette)
	Nearer    func(depth []byte, walls []float32, ground float32)

	SampleGround func(v *View, groups []Group, addresses []Addresses)
	SamplePatch  func(groups []Group, addresses []Addresses, c *Columns, at int, texture uint32)
	SampleWalls  func(v *View, groups []Group, addresses []Addresses, c *Columns, texels []byte)
	SampleFill   func(groups []Group, top, bottom []int32, values []byte, value byte)
	Lookup       func(values, texels []byte, t *Table)
}

// Plain runs anywhere.
var Plain = &Set{
	Name:    "plain Go",
	Project: project, Flatten: flatten,
	Ground: ground, Upright: upright, Transpose: transpose, Colour: colour, Nearer: nearer,
	SampleGround: sampleGround, SamplePatch: samplePatch, SampleWalls: sampleWalls,
	SampleFill: sampleFill, Lookup: lookup,
}

// Sets are those that this CPU runs, slowest first. The purego build tag leaves only Plain.
var Sets = []*Set{Plain}

// Best is the fastest of Sets.
func Best() *Set { return Sets[len(Sets)-1] }
