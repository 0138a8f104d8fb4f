package protocol

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
)

// Tensor is an array in little-endian C order.
type Tensor struct {
	DType DType  `msgpack:"dtype"`
	Shape []int  `msgpack:"shape"`
	Data  []byte `msgpack:"data"`
}

// Row is the bytes at index i of the first axis: one environment's share of a batch.
func (t Tensor) Row(i int) []byte {
	size := t.DType.Bytes(t.Shape[1:])
	return t.Data[i*size : (i+1)*size]
}

// Valid reports whether the type is known and the data is as long as the shape says.
func (t Tensor) Valid() bool {
	size := float64(t.DType.Size()) // a float cannot wrap round
	for _, n := range t.Shape {
		if n < 0 {
			return false
		}
		size *= float64(n)
	}
	return t.DType.Size() > 0 && size == float64(len(t.Data))
}

// Len is the number of elements.
func (t Tensor) Len() int { return len(t.Data) / max(t.DType.Size(), 1) }

// Bool is element i, counted in C order, of a tensor of any type.
func (t Tensor) Bool(i int) bool { return t.Float(i) != 0 }

// Int is element i, counted in C order, of a tensor of any type.
func (t Tensor) Int(i int) int {
	switch t.DType {
	case Int32:
		return int(int32(binary.LittleEndian.Uint32(t.Data[4*i:])))
	case Int64:
		return int(binary.LittleEndian.Uint64(t.Data[8*i:]))
	case Float32, Float64:
		return int(t.Float(i))
	}
	return int(t.Data[i])
}

// Float is element i, counted in C order, of a tensor of any type.
func (t Tensor) Float(i int) float64 {
	switch t.DType {
	case Float32:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(t.Data[4*i:])))
	case Float64:
		return math.Float64frombits(binary.LittleEndian.Uint64(t.Data[8*i:]))
	}
	return float64(t.Int(i))
}

// Ints copies every element.
func (t Tensor) Ints() []int {
	ints := make([]int, t.Len())
	for i := range ints {
		ints[i] = t.Int(i)
	}
	return ints
}

// ImageTensor copies a picture into a uint8 tensor of height x width x 3.
func ImageTensor(picture *image.RGBA) Tensor {
	box := picture.Bounds()
	data := make([]byte, 0, box.Dx()*box.Dy()*3)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := picture.Pix[picture.PixOffset(box.Min.X, y):][:4*box.Dx()]
		for ; len(row) > 0; row = row[4:] {
			data = append(data, row[0], row[1], row[2])
		}
	}
	return Tensor{DType: Uint8, Shape: []int{box.Dy(), box.Dx(), 3}, Data: data}
}

// Image copies a uint8 tensor of height x width x 3 into a picture. It is nil for any other.
func (t Tensor) Image() *image.RGBA {
	if !t.Valid() || t.DType != Uint8 || len(t.Shape) != 3 || t.Shape[2] != 3 {
		return nil
	}
	height, width := t.Shape[0], t.Shape[1]
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		picture.SetRGBA(i%width, i/width, color.RGBA{R: t.Data[3*i], G: t.Data[3*i+1], B: t.Data[3*i+2], A: 255})
	}
	return picture
}

// Observation is one tensor or, for a dict space, a map of them.
type Observation struct {
	Tensor
	Dict map[string]Tensor
}

// Part is the tensor with the name that Space.Parts gives it.
func (o Observation) Part(name string) Tensor {
	if name == "" {
		return o.Tensor
	}
	return o.Dict[name]
}

// Set replaces the tensor that Part returns.
func (o *Observation) Set(name string, t Tensor) {
	if name == "" {
		o.Tensor = t
		return
	}
	if o.Dict == nil {
		o.Dict = map[string]Tensor{}
	}
	o.Dict[name] = t
}

// Info is what a reply says beside the observation. It always has "success".
type Info map[string]Tensor

// Success reports whether the episode in row i has succeeded.
func (info Info) Success(i int) bool { return info["success"].Bool(i) }
