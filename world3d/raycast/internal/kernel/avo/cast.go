package main

import (
	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const greaterThan = U8(0x1e) // VCMPPS's predicate

func laneNumbers() vec { return op(VMOVDQU, intsOf(func(i int) int { return i })) }

// lineAt is kernel.Line.at.
func lineAt(line Mem, i vec) vec {
	return op(VADDPS, op(VMULPS, splat(line.Offset(4)), i), splat(line))
}

func clamp(x vec, low, high Op) vec { return op(VMINPS, high, op(VMAXPS, low, x)) }

// edgeAt is the first half of kernel.Screen.row, and rowOf the second.
func edgeAt(f record, drop string, invDepth vec) vec {
	return op(VADDPS, op(VMULPS, splat(f.field(drop)), invDepth), splat(f.field("Middle")))
}

func rowOf(f record, edge vec) vec {
	return op(VCVTTPS2DQ, clamp(edge, allFloats(0), splat(f.field("Height"))))
}

func project() {
	function("project", "f, c *byte, at, n int")
	f, c := pointerTo[kernel.Face](argument("f")), pointerTo[kernel.Columns](argument("c"))
	at, n := argument("at"), argument("n")
	arrays := map[string]Mem{}
	for _, name := range []string{"InvDepth", "Top", "Bottom", "Base", "V", "Step"} {
		arrays[name] = c.load(name)
		LEAQ(arrays[name].Idx(at, 4), arrays[name].Base)
	}
	lanes, limit := laneNumbers(), splatRegister(VPBROADCASTD, n.(reg.GPVirtual).As32())
	count("columns", n, 8, func(i reg.GPVirtual) {
		index, wanted := op(VCVTDQ2PS, lanes), op(VPCMPGTD, lanes, limit)
		VPADDD(allInts(8), lanes, lanes)
		invDepth := clamp(lineAt(f.field("InvDepth"), index), allFloats(kernel.MinInvDepth), allFloats(kernel.MaxInvDepth))
		VPAND(op(VCMPPS, greaterThan, arrays["InvDepth"].Idx(i, 4), invDepth), wanted, wanted)
		VTESTPS(wanted, wanted)
		JZ(LabelRef("columns_next"))
		store := func(name string, value vec) {
			to := arrays[name].Idx(i, 4)
			VMOVUPS(op(VBLENDVPS, wanted, value, op(VMOVUPS, to)), to)
		}
		store("InvDepth", invDepth)
		store("Bottom", rowOf(f, edgeAt(f, "BottomDrop", invDepth)))
		edge := edgeAt(f, "TopDrop", invDepth)
		top := rowOf(f, edge)
		store("Top", top)

		depth := op(VDIVPS, invDepth, op(VMOVUPS, allFloats(1)))
		down := op(VMULPS, splat(f.field("Down")), depth)
		across := op(VMULPS, splat(f.field("Across")), op(VMULPS, depth, depth))
		exponent := op(VPSRLD, U8(23), op(VPMAXUD, down, across))
		mip := op(VPMINSD, allInts(kernel.MaxMip), op(VPSUBUSW, allInts(126), exponent))
		scale := op(VCVTDQ2PS, op(VPSRLVD, mip, op(VMOVDQU, allInts(1<<16))))
		step := clamp(op(VMULPS, scale, down), allFloats(0), allFloats(kernel.MaxStep))
		wholeStep := op(VCVTTPS2DQ, step)
		store("Step", wholeStep)
		inside := op(VSUBPS, edge, op(VCVTDQ2PS, op(VPADDD, allInts(1), top)))
		store("V", op(VPSUBD, op(VPMULLD, top, wholeStep), op(VCVTTPS2DQ, op(VMULPS, step, inside))))

		u := clamp(op(VMULPS, depth, lineAt(f.field("UOverDepth"), index)), allFloats(0), allFloats(kernel.MaxU))
		column := op(VPSRLVD, mip, op(VPAND, splat(f.field("UMask")), op(VCVTTPS2DQ, u)))
		twice := op(VPSLLD, U8(1), splat(f.field("Texels")))
		level := op(VPADDD, op(VPADDD, mip, mip), op(VPSUBD, op(VPSRLVD, mip, twice), twice))
		start := op(VPADDD, splat(f.field("Texture")), op(VPMULLD, splat(f.field("Stride")), column))
		store("Base", op(VPADDD, level, start))
	})
	done()
}

func flatten() {
	function("flatten", "f *byte, walls []float32, far, near []int32")
	f, n := pointerTo[kernel.Flat](argument("f")), length("far")
	walls, far, near := Mem{Base: base("walls")}, Mem{Base: base("far")}, Mem{Base: base("near")}
	lanes := laneNumbers()
	sweep := func(name string, bounds func(index vec) (low, high vec)) {
		count(name, n, 8, func(i reg.GPVirtual) {
			low, high := bounds(op(VCVTDQ2PS, lanes))
			VPADDD(allInts(8), lanes, lanes)
			VMOVDQU(rowOf(f, edgeAt(f, "Drop", op(VMAXPS, walls.Idx(i, 4), low))), far.Idx(i, 4))
			VMOVDQU(rowOf(f, edgeAt(f, "Drop", op(VMINPS, splat(f.field("Nearest")), high))), near.Idx(i, 4))
		})
		done()
	}
	CMPB(f.field("Disc"), U8(0))
	JNE(LabelRef("is_disc"))
	sweep("rectangle", func(index vec) (low, high vec) {
		edge := func(name string, i int) vec { return lineAt(f.field(name).Offset(8*i), index) }
		low = op(VMAXPS, op(VMAXPS, edge("Far", 3), edge("Far", 2)), op(VMAXPS, edge("Far", 1), edge("Far", 0)))
		return low, op(VMINPS, edge("Near", 1), edge("Near", 0))
	})
	Label("is_disc")
	sweep("disc", func(index vec) (low, high vec) {
		slope, b := lineAt(f.field("Slope"), index), lineAt(f.field("Towards"), index)
		a := op(VADDPS, allFloats(1), op(VMULPS, slope, slope))
		square := op(VSUBPS, op(VMULPS, splat(f.field("Outside")), a), op(VMULPS, b, b))
		root := op(VSQRTPS, op(VMAXPS, allFloats(0), square))
		sum := op(VMAXPS, allFloats(kernel.MinInvDepth), op(VADDPS, root, b))
		return op(VDIVPS, sum, a), op(VMULPS, splat(f.field("InvOutside")), sum)
	})
}
