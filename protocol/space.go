package protocol

import (
	"maps"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
)

// DType is the NumPy name of an element type.
type DType string

// The element types that tensors carry.
const (
	Bool    DType = "bool"
	Uint8   DType = "uint8"
	Int32   DType = "int32"
	Int64   DType = "int64"
	Float32 DType = "float32"
	Float64 DType = "float64"
)

// Size is the width of one element in bytes, or 0 for an unknown type.
func (d DType) Size() int {
	switch d {
	case Bool, Uint8:
		return 1
	case Int32, Float32:
		return 4
	case Int64, Float64:
		return 8
	}
	return 0
}

// Bytes is the size of an array of this type and the given shape.
func (d DType) Bytes(shape []int) int {
	size := d.Size()
	for _, n := range shape {
		size *= n
	}
	return size
}

// The values of Space.Type.
const (
	Discrete = "discrete"
	Box      = "box"
	Dict     = "dict"
)

// Space describes the actions or observations of one environment.
// A discrete observation travels as one int64.
type Space struct {
	Type string `msgpack:"type"`

	N int `msgpack:"n"` // discrete

	DType DType   `msgpack:"dtype"` // box
	Shape []int   `msgpack:"shape"`
	Low   float64 `msgpack:"low"`
	High  float64 `msgpack:"high"`

	Spaces map[string]Space `msgpack:"spaces"` // dict
}

// EncodeMsgpack writes only the keys of the space's type.
func (s Space) EncodeMsgpack(enc *msgpack.Encoder) error {
	fields := map[string]any{"type": s.Type}
	switch s.Type {
	case Discrete:
		fields["n"] = s.N
	case Box:
		fields["dtype"], fields["shape"] = s.DType, append([]int{}, s.Shape...)
		fields["low"], fields["high"] = s.Low, s.High
	case Dict:
		spaces := map[string]any{} // the only kind of map that the encoder sorts
		for name, space := range s.Spaces {
			spaces[name] = space
		}
		fields["spaces"] = spaces
	}
	return enc.Encode(fields)
}

// Part is one array of one environment's observation.
type Part struct {
	Name  string // empty unless the space is a dict
	DType DType
	Shape []int
}

// Bytes is the array's size.
func (p Part) Bytes() int { return p.DType.Bytes(p.Shape) }

// Bytes is the size of one environment's observation in this space.
func (s Space) Bytes() (size int) {
	for _, part := range s.Parts() {
		size += part.Bytes()
	}
	return size
}

// Parts lists the arrays of an observation in this space, a dict's in sorted order.
func (s Space) Parts() []Part {
	switch s.Type {
	case Discrete:
		return []Part{{DType: Int64}}
	case Dict:
		var parts []Part
		for _, name := range slices.Sorted(maps.Keys(s.Spaces)) {
			part := s.Spaces[name].Parts()[0]
			part.Name = name
			parts = append(parts, part)
		}
		return parts
	}
	return []Part{{DType: s.DType, Shape: s.Shape}}
}
