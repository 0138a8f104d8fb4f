package protocol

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

// Observation is one tensor or, for a dict space, a map of them.
type Observation struct {
	Tensor
	Dict map[string]Tensor
}

// Info is what a reply says beside the observation. It always has "success".
type Info map[string]Tensor
