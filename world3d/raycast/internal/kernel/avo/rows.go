package main

import (
	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transpose turns 32 columns at a time. Each vector has column i in its low half and column
// i+16 in its high half. Sixteen vectors leave no register spare, so half wait on the stack.
// The registers are chosen here, because avo would take more than AVX2 has.
func transpose() {
	function("transpose", "strip []byte, width int, plane []byte, stride int")
	strip, width, plane, stride := base("strip"), argument("width"), base("plane"), argument("stride")
	far, waiting := GP64(), AllocLocal(8*32)
	MOVQ(stride, far)
	SHLQ(U8(4), far)

	type vectors = []reg.VecPhysical
	free := vectors{reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7, reg.Y8, reg.Y9}
	take := func() (v reg.VecPhysical) {
		v, free = free[0], free[1:]
		return v
	}
	interleave := func(low, high func(...Op), a, b vectors) (out vectors) {
		for i := range a {
			first := take()
			low(b[i], a[i], first)
			high(b[i], a[i], a[i])
			out, free = append(out, first, a[i]), append(free, b[i])
		}
		return out
	}
	store := func(v reg.VecPhysical, to Mem) {
		VMOVDQU(v, to)
		free = append(free, v)
	}

	cover("blocks", width, 32, func(x reg.GPVirtual) {
		from, to := GP64(), GP64()
		MOVQ(x, from)
		IMULQ(stride, from)
		ADDQ(plane, from)
		LEAQ(Mem{Base: strip, Index: x, Scale: 1}, to)
		column := func() vectors {
			v := take()
			VMOVDQU(Mem{Base: from}, v.AsX())
			VINSERTI128(U8(1), Mem{Base: from, Index: far, Scale: 1}, v, v)
			ADDQ(stride, from)
			return vectors{v}
		}
		two := func() vectors { return interleave(VPUNPCKLBW, VPUNPCKHBW, column(), column()) }
		four := func() vectors { return interleave(VPUNPCKLWD, VPUNPCKHWD, two(), two()) }
		eight := func() vectors { return interleave(VPUNPCKLDQ, VPUNPCKHDQ, four(), four()) }
		for i, v := range eight() {
			store(v, waiting.Offset(32*i))
		}
		for i, right := range eight() {
			left := take()
			VMOVDQU(waiting.Offset(32*i), left)
			for _, row := range interleave(VPUNPCKLQDQ, VPUNPCKHQDQ, vectors{left}, vectors{right}) {
				store(row, Mem{Base: to})
				ADDQ(width, to)
			}
		}
	})
	done()
}

// notWhite has bits set when a palette's light is not white, like the mask of a block that is not grey.
func notWhite(p record) reg.GPVirtual {
	tinted := GP64()
	MOVBLZX(p.field("White"), tinted.As32())
	DECL(tinted.As32())
	return tinted
}

func colour() {
	function("colour", "rgb, texels []byte, p *byte")
	rgb, source, p := base("rgb"), Mem{Base: base("texels")}, pointerTo[kernel.Palette](argument("p"))
	tinted := notWhite(p)
	var triple [3]vec
	for part := range triple {
		triple[part] = op(VMOVDQU, bytesOf(func(i int) int { return (32*part+i)/3 - 8*part }))
	}
	cover("blocks", length("texels"), 32, func(i reg.GPVirtual) {
		from, to, mask := source.Idx(i, 1), GP64(), GP32()
		LEAQ(Mem{Base: i, Index: i, Scale: 2}, to)
		out := Mem{Base: rgb, Index: to, Scale: 1}
		texels := op(VMOVDQU, from)
		VPMOVMSKB(texels, mask)
		ORL(tinted.As32(), mask)
		JNZ(LabelRef("coloured"))
		for part, shuffle := range triple {
			grey := op(VPSHUFB, shuffle, op(VBROADCASTI128, from.Offset(8*part)))
			VMOVDQU(op(VPADDB, grey, grey), out.Offset(32*part))
		}
		JMP(LabelRef("blocks_next"))
		Label("coloured")
		storeRGB(channels(p, texels), out)
	})
	done()
}

// channels gives the red, green and blue of 32 texels.
func channels(p record, texels vec) (colours [3]vec) {
	inked := op(VPSHUFB, op(VPAND, allBytes(15), texels), op(VBROADCASTI128, p.field("Levels")))
	level := op(VPBLENDVB, texels, inked, op(VPADDB, texels, texels))
	ink := op(VPAND, allBytes(15), op(VPSRLW, U8(4), texels))
	nothing := zero()
	levels := []vec{op(VPUNPCKLBW, level, nothing), op(VPUNPCKHBW, level, nothing)}
	for channel := range colours {
		tint := op(VPSHUFB, ink, op(VBROADCASTI128, p.field("Tints").Offset(16*channel)))
		words := []vec{op(VPUNPCKLBW, nothing, tint), op(VPUNPCKHBW, nothing, tint)}
		for half, word := range words {
			words[half] = op(VPMULHUW, levels[half], op(VPADDW, allWords(1), word))
		}
		colours[channel] = op(VPACKUSWB, words[1], words[0])
	}
	return colours
}

// storeRGB weaves three channels together. Each half of a vector makes 48 bytes.
func storeRGB(colours [3]vec, out Mem) {
	for part := range 3 {
		var picked [3]vec
		for channel := range colours {
			picked[channel] = op(VPSHUFB, bytesOf(func(i int) int {
				if at := 16*part + i%16; at%3 == channel {
					return at / 3
				}
				return 0x80
			}), colours[channel])
		}
		woven := op(VPOR, picked[2], op(VPOR, picked[1], picked[0]))
		VMOVDQU(woven.AsX(), out.Offset(16*part))
		VEXTRACTI128(U8(1), woven, out.Offset(48+16*part))
	}
}

func nearer() {
	function("nearer", "depth []byte, walls []float32, ground float32")
	depth, walls := Mem{Base: base("depth")}, Mem{Base: base("walls")}
	ground := op(VBROADCASTSS, Load(Param("ground"), XMM()))
	cover("columns", length("walls"), 8, func(i reg.GPVirtual) {
		VMOVUPS(op(VMINPS, walls.Idx(i, 4), ground), depth.Idx(i, 4))
	})
	done()
}
