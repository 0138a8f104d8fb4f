// Command avo writes the vector kernels. Each function here mirrors the plain kernel of the
// same name. As in Go assembly, an instruction's destination comes last.
package main

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"reflect"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var set = flag.String("set", "AVX2", "the instruction set to write")

var kernels = map[string][]func(){
	"AVX2": {project, flatten, ground, upright, transpose, colour, nearer, sampleGround, samplePatch, sampleWalls, sampleFill, lookup},
	// Only these gain from it. A wider gather is no faster.
	"AVX512": {colour512, lookup512},
}

func main() {
	flag.Parse()
	ConstraintExpr("!purego")
	for _, write := range kernels[*set] {
		write()
	}
	Generate()
}

type vec = reg.VecVirtual

// function starts a kernel. Only the sizes of its parameters matter here.
func function(name, parameters string) { TEXT(name+*set, NOSPLIT, "func("+parameters+")") }

func done() {
	VZEROUPPER()
	RET()
}

func argument(name string) reg.Register { return Load(Param(name), GP64()) }
func base(name string) reg.Register     { return Load(Param(name).Base(), GP64()) }
func length(name string) reg.Register   { return Load(Param(name).Len(), GP64()) }

// record is a pointer to one of the kernel package's structs.
type record struct {
	pointer reg.Register
	layout  reflect.Type
}

func pointerTo[T any](pointer reg.Register) record { return record{pointer, reflect.TypeFor[T]()} }

// field addresses a field such as "InvDepth.Step".
func (r record) field(path string) Mem {
	at, layout := Mem{Base: r.pointer}, r.layout
	for name := range strings.SplitSeq(path, ".") {
		found, ok := layout.FieldByName(name)
		if !ok {
			panic("no field " + path)
		}
		for _, i := range found.Index {
			at, layout = at.Offset(int(layout.Field(i).Offset)), layout.Field(i).Type
		}
	}
	return at
}

// load reads an int field, or the address of a slice field's elements.
func (r record) load(path string) Mem {
	value := GP64()
	MOVQ(r.field(path), value)
	return Mem{Base: value}
}

// op emits an instruction into a new register.
func op(instruction any, operands ...Op) vec {
	result := YMM()
	var arguments []reflect.Value
	for _, o := range append(operands, result) {
		arguments = append(arguments, reflect.ValueOf(o))
	}
	reflect.ValueOf(instruction).Call(arguments)
	return result
}

func splat(m Mem) vec { return op(VPBROADCASTD, m) }

// splatRegister spreads a register's low 32 bits with one of the broadcast instructions.
func splatRegister(broadcast any, r reg.Register) vec {
	low := XMM()
	VMOVD(r, low)
	return op(broadcast, low)
}

func zero() vec {
	z := YMM()
	VPXOR(z, z, z)
	return z
}

var constants = map[[32]byte]Mem{}

// bytesOf is a constant vector, given byte by byte.
func bytesOf(value func(i int) int) Mem {
	var data [32]byte
	for i := range data {
		data[i] = byte(value(i))
	}
	if _, ok := constants[data]; !ok {
		constants[data] = GLOBL(fmt.Sprint("constant", len(constants)), RODATA|NOPTR)
		for i := 0; i < len(data); i += 8 {
			DATA(i, U64(binary.LittleEndian.Uint64(data[i:])))
		}
	}
	return constants[data]
}

func wordsOf(value func(i int) int) Mem {
	return bytesOf(func(i int) int { return value(i/2) >> (i % 2 * 8) })
}

func intsOf(value func(i int) int) Mem {
	return bytesOf(func(i int) int { return value(i/4) >> (i % 4 * 8) })
}

func allBytes(n int) Mem      { return bytesOf(func(int) int { return n }) }
func allWords(n int) Mem      { return wordsOf(func(int) int { return n }) }
func allInts(n int) Mem       { return intsOf(func(int) int { return n }) }
func allFloats(x float32) Mem { return allInts(int(math.Float32bits(x))) }

// count runs body for i = 0, step, 2*step ... below n.
func count(name string, n Op, step int, body func(i reg.GPVirtual)) {
	i := GP64()
	XORL(i.As32(), i.As32())
	JMP(LabelRef(name + "_test"))
	Label(name)
	body(i)
	Label(name + "_next")
	ADDQ(U32(step), i)
	Label(name + "_test")
	CMPQ(i, n)
	JLT(LabelRef(name))
}

// cover is count for n >= step, with the last round moved back so that it ends at n.
func cover(name string, n reg.Register, step int, body func(i reg.GPVirtual)) {
	last := GP64()
	LEAQ(Mem{Base: n, Disp: -step}, last)
	count(name, n, step, func(i reg.GPVirtual) {
		CMPQ(i, last)
		CMOVQGT(last, i)
		body(i)
	})
}
