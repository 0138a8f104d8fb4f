package protocol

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
	Type string

	N int // discrete

	DType     DType // box
	Shape     []int
	Low, High float64

	Spaces map[string]Space // dict
}
