package protocol

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// writer builds a message in memory, where writing cannot fail.
type writer struct {
	buf bytes.Buffer
	enc *msgpack.Encoder
}

// reset continues after prefix, in its spare capacity.
func (w *writer) reset(prefix []byte) {
	w.buf = *bytes.NewBuffer(prefix)
	if w.enc == nil {
		w.enc = msgpack.NewEncoder(&w.buf)
		w.enc.SetSortMapKeys(true)
		w.enc.UseCompactInts(true)
	}
}

func (w *writer) mapLen(n int)  { _ = w.enc.EncodeMapLen(n) }
func (w *writer) text(s string) { _ = w.enc.EncodeString(s) }
func (w *writer) int(n int)     { _ = w.enc.EncodeInt(int64(n)) }

func (w *writer) ints(list []int) {
	_ = w.enc.EncodeArrayLen(len(list))
	for _, n := range list {
		w.int(n)
	}
}

// tensorType starts a tensor. One more key and its value must follow.
func (w *writer) tensorType(dtype DType, shape []int) {
	w.mapLen(3)
	w.text("dtype")
	w.text(string(dtype))
	w.text("shape")
	w.ints(shape)
}

// tensorHead writes all of a tensor but its bytes.
func (w *writer) tensorHead(dtype DType, shape []int) {
	w.tensorType(dtype, shape)
	w.text("data")
	_ = w.enc.EncodeBytesLen(dtype.Bytes(shape))
}

func (w *writer) tensor(t Tensor) {
	w.tensorHead(t.DType, t.Shape)
	w.buf.Write(t.Data)
}

// tensors writes a map. The names give its order, so that equal results are equal bytes.
func (w *writer) tensors(names []string, tensors map[string]Tensor) {
	w.mapLen(len(names))
	for _, name := range names {
		w.text(name)
		w.tensor(tensors[name])
	}
}

func (w *writer) floats(values []float32) {
	w.tensorHead(Float32, []int{len(values)})
	data := w.buf.AvailableBuffer()
	for _, v := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
	}
	w.buf.Write(data)
}

func (w *writer) bools(values []bool) {
	w.tensorHead(Bool, []int{len(values)})
	for _, v := range values {
		if v {
			w.buf.WriteByte(1)
		} else {
			w.buf.WriteByte(0)
		}
	}
}

// setKeys and addKey recount the message's own map. It has at most 15 keys, so its first byte counts them.
func (w *writer) setKeys(n byte) { w.buf.Bytes()[0] = msgpcode.FixedMapLow | n }

func (w *writer) addKey(key string) {
	w.buf.Bytes()[0]++
	w.text(key)
}

// echo adds a request's id, if it had one, to the message and returns the whole.
func (w *writer) echo(id ID) []byte {
	if id != nil {
		w.addKey("id")
		w.buf.Write(id)
	}
	return w.buf.Bytes()
}
