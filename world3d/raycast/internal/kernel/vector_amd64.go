//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 {
		Sets = append(Sets, avx2())
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI {
		Sets = append(Sets, avx512())
	}
}

func avx2() *Set {
	return &Set{
		Name:    "AVX2",
		Project: projectAVX2, Flatten: flattenAVX2,
		Ground: groundAVX2, Upright: uprightAVX2,
		SampleGround: sampleGroundAVX2, SamplePatch: samplePatchAVX2, SampleWalls: sampleWallsAVX2,
		SampleFill: sampleFillAVX2,

		// The rest fill callers' outputs, which have no slack. They end with a vector that
		// overlaps the one before, and so need at least one whole vector.
		Transpose: func(strip []byte, width int, plane []byte, stride int) {
			wide(width, 32, transposeAVX2, transpose)(strip, width, plane, stride)
		},
		Colour: func(rgb, texels []byte, p *Palette) {
			wide(len(texels), 32, colourAVX2, colour)(rgb[:3*len(texels)], texels, p)
		},
		Nearer: func(depth []byte, walls []float32, ground float32) {
			wide(len(walls), 8, nearerAVX2, nearer)(depth[:4*len(walls)], walls, ground)
		},
		Lookup: func(values, texels []byte, t *Table) {
			wide(len(texels), 32, lookupAVX2, lookup)(values[:len(texels)], texels, t)
		},
	}
}

// avx512 replaces the kernels that look bytes up in tables.
func avx512() *Set {
	s, narrow := avx2(), avx2()
	s.Name = "AVX-512"
	s.Colour = func(rgb, texels []byte, p *Palette) {
		wide(len(texels), 64, colourAVX512, narrow.Colour)(rgb[:3*len(texels)], texels, p)
	}
	s.Lookup = func(values, texels []byte, t *Table) {
		wide(len(texels), 64, lookupAVX512, narrow.Lookup)(values[:len(texels)], texels, t)
	}
	return s
}

func wide[Kernel any](n, lanes int, vector, narrow Kernel) Kernel {
	if n >= lanes {
		return vector
	}
	return narrow
}

func projectAVX2(f *Face, c *Columns, at, n int)
func flattenAVX2(f *Flat, walls []float32, far, near []int32)
func groundAVX2(v *View, x int, top, bottom []int32, texture uint32)
func uprightAVX2(v *View, x int, c *Columns, at, n int)
func transposeAVX2(strip []byte, width int, plane []byte, stride int)
func colourAVX2(rgb, texels []byte, p *Palette)
func nearerAVX2(depth []byte, walls []float32, ground float32)
func sampleGroundAVX2(v *View, groups []Group, addresses []Addresses)
func samplePatchAVX2(groups []Group, addresses []Addresses, c *Columns, at int, texture uint32)
func sampleWallsAVX2(v *View, groups []Group, addresses []Addresses, c *Columns, texels []byte)
func sampleFillAVX2(groups []Group, top, bottom []int32, values []byte, value byte)
func lookupAVX2(values, texels []byte, t *Table)

func colourAVX512(rgb, texels []byte, p *Palette)
func lookupAVX512(values, texels []byte, t *Table)
