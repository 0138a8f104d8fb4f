package main

import (
	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// groundOffset is kernel.GroundOffset for eight pixels.
func groundOffset(eye, ray [2]vec, distance Op, shift vec) vec {
	var texel [2]vec
	for axis := range texel {
		texel[axis] = op(VPSRLVD, shift, op(VPADDD, eye[axis], op(VPMULLD, distance, ray[axis])))
	}
	bits := op(VPSUBD, shift, op(VMOVDQU, allInts(32)))
	side := op(VPSLLVD, bits, op(VMOVDQU, allInts(1)))
	return op(VPADDD, texel[1], op(VPSLLVD, bits, op(VPADDD, side, texel[0])))
}

func splatPair(m Mem) [2]vec { return [2]vec{splat(m), splat(m.Offset(4))} }

// rays is kernel.View.ray.
func rays(first, step [2]vec, x vec) (ray [2]vec) {
	for axis := range ray {
		ray[axis] = op(VPADDD, first[axis], op(VPMULLD, step[axis], x))
	}
	return ray
}

// fetch stores the eight bytes at some offsets from a base.
func fetch(from reg.Register, offsets vec, to Mem) {
	texels, all := zero(), YMM()
	VPCMPEQD(all, all, all)
	VPGATHERDD(all, Mem{Base: from, Index: offsets, Scale: 1}, texels)
	VMOVQ(lowBytes(texels), to)
}

// lowBytes packs the low bytes of eight lanes together.
func lowBytes(lanes vec) vec {
	// Each half moves its four low bytes to their place among the eight.
	packed := op(VPSHUFB, bytesOf(func(i int) int {
		if i%16/4 == i/16 {
			return i % 4 * 4
		}
		return 0x80
	}), lanes)
	high := XMM()
	VEXTRACTI128(U8(1), packed, high)
	VPOR(packed.AsX(), high, high)
	return high
}

// eachRun calls paint for each of n columns with rows to paint. Paint goes in whole vectors and
// advances y to bottom or beyond, and the bytes that it overran are then put back.
func eachRun(v record, n Op, top, bottom Mem, paint func(i, y reg.GPVirtual, column Mem) (again func())) {
	column := v.load("Plane")
	offset := argument("x")
	IMULQ(v.field("Stride"), offset)
	ADDQ(offset, column.Base)
	count("columns", n, 1, func(i reg.GPVirtual) {
		y, end := GP64(), GP64()
		MOVL(top.Idx(i, 4), y.As32())
		MOVL(bottom.Idx(i, 4), end.As32())
		CMPQ(y, end)
		JGE(LabelRef("painted"))
		saved := op(VMOVDQU, column.Idx(end, 1))
		rows := paint(i, y, column)
		Label("rows")
		rows()
		CMPQ(y, end)
		JLT(LabelRef("rows"))
		VMOVDQU(saved, column.Idx(end, 1))
		Label("painted")
		ADDQ(v.field("Stride"), column.Base)
	})
	done()
}

func ground() {
	function("ground", "v *byte, x int, top, bottom []int32, texture uint32")
	v := pointerTo[kernel.View](argument("v"))
	texture := GP64()
	Load(Param("texture"), texture.As32())
	ADDQ(v.field("Atlas"), texture)
	distance, shift := v.load("Distance"), v.load("Shift")
	eye, step := splatPair(v.field("Eye")), splatPair(v.field("RayStep"))
	first := rays(splatPair(v.field("Ray")), step, splatRegister(VPBROADCASTD, argument("x").(reg.GPVirtual).As32()))
	eachRun(v, length("top"), Mem{Base: base("top")}, Mem{Base: base("bottom")}, func(i, y reg.GPVirtual, column Mem) func() {
		ray := rays(first, step, splatRegister(VPBROADCASTD, i.As32()))
		return func() {
			fetch(texture, groundOffset(eye, ray, distance.Idx(y, 4), op(VMOVDQU, shift.Idx(y, 4))), column.Idx(y, 1))
			ADDQ(U8(8), y)
		}
	})
}

// upright needs no gather. A step is under one texel, so 16 rows show at most 16 texels in
// a row: one load and one shuffle. Row k of them takes texel (fraction + k*step)>>16, which
// is the product's high word, plus one if adding the fraction to its low word carries.
func upright() {
	function("upright", "v *byte, x int, c *byte, at, n int")
	v, c := pointerTo[kernel.View](argument("v")), pointerTo[kernel.Columns](argument("c"))
	at := argument("at")
	array := func(name string) Mem {
		m := c.load(name)
		LEAQ(m.Idx(at, 4), m.Base)
		return m
	}
	top, bottom, bases, starts, steps := array("Top"), array("Bottom"), array("Base"), array("V"), array("Step")
	n := AllocLocal(8)
	MOVQ(argument("n"), n)
	eachRun(v, n, top, bottom, func(i, y reg.GPVirtual, column Mem) func() {
		step := op(VPBROADCASTW, steps.Idx(i, 4))
		var high, low [2]vec
		for half := range 2 {
			k := wordsOf(func(i int) int { return i%8 + 8*half })
			// Flipping the sign bit lets a signed comparison find the carry.
			high[half], low[half] = op(VPMULHUW, k, step), op(VPXOR, allWords(0x8000), op(VPMULLW, k, step))
		}
		whole := op(VPACKUSWB, high[1], high[0])

		// position ends up as the texel's address, which fits in 48 bits, above a 16-bit fraction.
		position, chunk, scratch := GP64(), GP64(), GP64()
		MOVL(steps.Idx(i, 4), chunk.As32())
		MOVL(chunk.As32(), position.As32())
		IMULL(y.As32(), position.As32())
		ADDL(starts.Idx(i, 4), position.As32())
		SHLL(U8(4), chunk.As32())
		fraction := op(VPADDW, splatRegister(VPBROADCASTW, position.As32()), op(VPMULLW, wordsOf(func(i int) int { return i / 8 * 16 }), step))
		room, advance := op(VPXOR, allWords(0x7fff), fraction), op(VPSLLW, U8(5), step)
		MOVL(bases.Idx(i, 4), scratch.As32())
		ADDQ(v.field("Atlas"), scratch)
		SHLQ(U8(16), scratch)
		ADDQ(scratch, position)
		return func() {
			texels := YMM()
			for half := range 2 {
				MOVQ(position, scratch)
				SHRQ(U8(16), scratch)
				ADDQ(chunk, position)
				if half == 0 {
					VMOVDQU(Mem{Base: scratch}, texels.AsX())
				} else {
					VINSERTI128(U8(1), Mem{Base: scratch}, texels, texels)
				}
			}
			carries := op(VPACKSSWB, op(VPCMPGTW, room, low[1]), op(VPCMPGTW, room, low[0]))
			VMOVDQU(op(VPSHUFB, op(VPSUBB, carries, whole), texels), column.Idx(y, 1))
			VPSUBW(advance, room, room)
			ADDQ(U8(32), y)
		}
	})
}
