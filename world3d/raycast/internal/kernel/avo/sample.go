package main

import (
	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// eachGroup walks the groups.
func eachGroup(body func(g record, y, dx vec)) {
	g := pointerTo[kernel.Group](base("groups"))
	count("groups", length("groups"), 1, func(reg.GPVirtual) {
		body(g, op(VPMOVZXWD, g.field("Y")), op(VPMOVZXBD, g.field("DX")))
		ADDQ(U8(g.layout.Size()), g.pointer)
	})
	done()
}

// eachAddressed walks the groups and their addresses together.
func eachAddressed(body func(g record, y, dx vec, addresses Mem)) {
	addresses := base("addresses")
	eachGroup(func(g record, y, dx vec) {
		body(g, y, dx, Mem{Base: addresses})
		ADDQ(U8(4*kernel.Lanes), addresses)
	})
}

// output is where a group's bytes go.
func output(g record, bytes Mem) Mem {
	out := GP64()
	MOVL(g.field("Out"), out.As32())
	return bytes.Idx(out, 1)
}

// byColumn returns a function that gives each lane of a group its column's entry of an array.
func byColumn(g record, dx vec) func(array Mem) vec {
	x := GP64()
	MOVL(g.field("X"), x.As32())
	return func(array Mem) vec { return op(VPERMILPS, dx, op(VBROADCASTF128, array.Idx(x, 4))) }
}

func between(y, top, bottom vec) vec {
	return op(VPANDN, op(VPCMPGTD, y, bottom), op(VPCMPGTD, y, top))
}

func sampleGround() {
	function("sampleGround", "v *byte, groups, addresses []byte")
	v := pointerTo[kernel.View](argument("v"))
	eye, first, step := splatPair(v.field("Eye")), splatPair(v.field("Ray")), splatPair(v.field("RayStep"))
	horizon, ceiling, floor := splat(v.field("Horizon")), splat(v.field("Ceiling")), splat(v.field("Floor"))
	eachAddressed(func(g record, y, dx vec, addresses Mem) {
		texture := op(VBLENDVPS, op(VPCMPGTD, y, horizon), ceiling, floor)
		ray := rays(first, step, op(VPADDD, dx, splat(g.field("X"))))
		offset := groundOffset(eye, ray, g.field("Distance"), op(VPMOVZXBD, g.field("Shift")))
		VMOVDQU(op(VPADDD, texture, offset), addresses)
	})
}

func samplePatch() {
	function("samplePatch", "groups, addresses []byte, c *byte, at int, texture uint32")
	c, at := pointerTo[kernel.Columns](argument("c")), argument("at")
	top, bottom := c.load("Top"), c.load("Bottom")
	LEAQ(top.Idx(at, 4), top.Base)
	LEAQ(bottom.Idx(at, 4), bottom.Base)
	texture := splatRegister(VPBROADCASTD, Load(Param("texture"), GP32()))
	eachAddressed(func(g record, y, dx vec, addresses Mem) {
		of, old := byColumn(g, dx), op(VMOVDQU, addresses)
		moved := op(VPADDD, texture, op(VPAND, allInts(kernel.GroundBytes-1), old))
		VMOVDQU(op(VBLENDVPS, between(y, of(top), of(bottom)), moved, old), addresses)
	})
}

func sampleWalls() {
	function("sampleWalls", "v *byte, groups, addresses []byte, c *byte, texels []byte")
	atlas, c := pointerTo[kernel.View](argument("v")).load("Atlas"), pointerTo[kernel.Columns](argument("c"))
	top, bottom, bases, starts, steps := c.load("Top"), c.load("Bottom"), c.load("Base"), c.load("V"), c.load("Step")
	texels := Mem{Base: base("texels")}
	eachAddressed(func(g record, y, dx vec, addresses Mem) {
		of := byColumn(g, dx)
		wall := op(VPADDD, of(bases), op(VPSRAD, U8(16), op(VPADDD, of(starts), op(VPMULLD, y, of(steps)))))
		chosen := op(VBLENDVPS, between(y, of(top), of(bottom)), wall, op(VMOVDQU, addresses))
		fetch(atlas.Base, chosen, output(g, texels))
	})
}

func sampleFill() {
	function("sampleFill", "groups []byte, top, bottom []int32, values []byte, value byte")
	top, bottom, values := Mem{Base: base("top")}, Mem{Base: base("bottom")}, Mem{Base: base("values")}
	value := splatRegister(VPBROADCASTB, Load(Param("value"), GP32()))
	eachGroup(func(g record, y, dx vec) {
		of, out, old := byColumn(g, dx), output(g, values), XMM()
		inside := lowBytes(between(y, of(top), of(bottom)))
		VMOVQ(out, old)
		VPBLENDVB(inside, value.AsX(), old, old)
		VMOVQ(old, out)
	})
}

// lookup takes 16 off each index for each run of kernel.Table.Changes. A shuffle gives zero for
// a negative index, so the runs up to a texel's own are summed, and no others.
func lookup() {
	function("lookup", "values, texels []byte, t *byte")
	values, texels := Mem{Base: base("values")}, Mem{Base: base("texels")}
	changes, sixteen := pointerTo[kernel.Table](argument("t")).field("Changes"), op(VMOVDQU, allBytes(16))
	cover("blocks", length("texels"), 32, func(i reg.GPVirtual) {
		block, sum := op(VMOVDQU, texels.Idx(i, 1)), zero()
		half := func(index vec, table Mem) {
			for run := range 8 {
				if run > 0 {
					index = op(VPSUBSB, sixteen, index)
				}
				VPXOR(op(VPSHUFB, index, op(VBROADCASTI128, table.Offset(16*run))), sum, sum)
			}
		}
		half(block, changes)
		inked := GP32()
		VPMOVMSKB(block, inked)
		TESTL(inked, inked)
		JZ(LabelRef("found"))
		half(op(VPXOR, allBytes(0x80), block), changes.Offset(128))
		Label("found")
		VMOVDQU(sum, values.Idx(i, 1))
	})
	done()
}
