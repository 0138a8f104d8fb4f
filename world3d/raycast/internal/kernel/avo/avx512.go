package main

import (
	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// copy512 puts 64 bytes in a new register.
func copy512(from Op) vec {
	v := ZMM()
	VMOVDQU64(from, v)
	return v
}

// bytes512 is bytesOf for 64 bytes, in a register.
func bytes512(value func(i int) int) vec {
	v := ZMM()
	VBROADCASTI64X4(bytesOf(value), v)
	VINSERTI64X4(U8(1), bytesOf(func(i int) int { return value(32 + i) }), v, v)
	return v
}

func highBits(v vec) reg.OpmaskVirtual {
	mask := K()
	VPMOVB2M(v, mask)
	return mask
}

// table512 holds 256 bytes in registers.
type table512 [4]vec

func loadTable(from Mem) (t table512) {
	for i := range t {
		t[i] = copy512(from.Offset(64 * i))
	}
	return t
}

// lookup permutes each half of the table, and chooses between them by the texels' high bits.
func (t table512) lookup(texels vec, inked reg.OpmaskVirtual) vec {
	low, high := copy512(texels), copy512(texels)
	VPERMI2B(t[1], t[0], low)
	VPERMI2B(t[3], t[2], high)
	VMOVDQU8(high, inked, low)
	return low
}

func lookup512() {
	function("lookup", "values, texels []byte, t *byte")
	values, texels := Mem{Base: base("values")}, Mem{Base: base("texels")}
	table := loadTable(pointerTo[kernel.Table](argument("t")).field("Values"))
	cover("blocks", length("texels"), 64, func(i reg.GPVirtual) {
		block := copy512(texels.Idx(i, 1))
		VMOVDQU64(table.lookup(block, highBits(block)), values.Idx(i, 1))
	})
	done()
}

func colour512() {
	function("colour", "rgb, texels []byte, p *byte")
	rgb, source, p := base("rgb"), Mem{Base: base("texels")}, pointerTo[kernel.Palette](argument("p"))
	tinted := notWhite(p)
	var channels [3]table512
	// Each byte of a weave is its pixel, with bit 6 set for green and bit 7 for blue.
	var weaves [3]vec
	var blues [3]reg.OpmaskVirtual
	for n := range 3 {
		channels[n] = loadTable(p.field("Channels").Offset(256 * n))
		weaves[n] = bytes512(func(i int) int { return (64*n+i)/3 + (64*n+i)%3*64 })
		blues[n] = highBits(weaves[n])
	}
	cover("blocks", length("texels"), 64, func(i reg.GPVirtual) {
		to, mask := GP64(), GP64()
		LEAQ(Mem{Base: i, Index: i, Scale: 2}, to)
		out, texels := Mem{Base: rgb, Index: to, Scale: 1}, copy512(source.Idx(i, 1))
		inked := highBits(texels)
		KMOVQ(inked, mask)
		ORQ(tinted, mask)
		JNZ(LabelRef("coloured"))
		VPADDB(texels, texels, texels)
		for part, weave := range weaves {
			grey := ZMM()
			VPERMB(texels, weave, grey)
			VMOVDQU64(grey, out.Offset(64*part))
		}
		JMP(LabelRef("blocks_next"))
		Label("coloured")
		red, green, blue := channels[0].lookup(texels, inked), channels[1].lookup(texels, inked), channels[2].lookup(texels, inked)
		for part, weave := range weaves {
			woven := copy512(weave)
			VPERMI2B(green, red, woven)
			VPERMB(blue, weave, blues[part], woven)
			VMOVDQU64(woven, out.Offset(64*part))
		}
	})
	done()
}
