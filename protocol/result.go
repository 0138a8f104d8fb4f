package protocol

import (
	"encoding/binary"
	"math"
	"slices"
)

// resultDecoder reads replies to reset, step and restore. Its tensors refer to the message,
// and it keeps its maps and lists, so that a batch's steps allocate nothing.
type resultDecoder struct {
	reader
	spec   *Spec
	shared []byte // the server's loan, if any
	names  map[string]string
	kept   Result
	column Tensor
	result Result
}

func (d *resultDecoder) decode(message []byte, spec *Spec, stepped bool) (*Result, error) {
	if d.names == nil {
		d.names = map[string]string{}
	}
	d.reset(message)
	d.spec = spec
	res, kept, n := &d.result, &d.kept, d.spec.NumEnvs
	*res = Result{}
	for left := d.mapLen(); left > 0 && d.err == nil; left-- {
		switch key := d.text(); string(key) {
		case "obs":
			res.Obs = d.observation(&kept.Obs, n)
		case "info":
			res.Info = d.tensors((*map[string]Tensor)(&kept.Info), n)
		case "reward":
			res.Reward = d.floats(&kept.Reward)
		case "terminated":
			res.Terminated = d.bools(&kept.Terminated)
		case "truncated":
			res.Truncated = d.bools(&kept.Truncated)
		case "final_obs":
			res.FinalObs = d.observation(&kept.FinalObs, anyRows)
		case "final_info":
			res.FinalInfo = d.tensors((*map[string]Tensor)(&kept.FinalInfo), anyRows)
		default:
			d.skip()
		}
	}
	if _, ok := res.Info["success"]; !ok || res.Obs.Shape == nil && res.Obs.Dict == nil {
		d.fail(BadRequest, "obs or info.success is missing")
	}
	if stepped && (res.Reward == nil || res.Terminated == nil || res.Truncated == nil) {
		d.fail(BadRequest, "reward, terminated or truncated is missing")
	}
	return res, d.failure()
}

const anyRows = -1

// name takes a string, allocating it only the first time.
func (d *resultDecoder) name() string {
	text := d.text()
	name, ok := d.names[string(text)]
	if !ok {
		name = string(text)
		d.names[name] = name
	}
	return name
}

// tensor overwrites t. Its shape is replaced, never changed, so copies of t keep theirs.
func (d *resultDecoder) tensor(t *Tensor, rows int) {
	var sizes [8]int
	shape := sizes[:0]
	t.DType, t.Data = "", nil
	offset := -1
	for left := d.mapLen(); left > 0 && d.err == nil; left-- {
		switch string(d.text()) {
		case "dtype":
			t.DType = DType(d.name())
		case "shape":
			for range d.listLen() {
				shape = append(shape, d.int())
			}
		case "data":
			t.Data = d.bin()
		case "offset":
			offset = d.int()
		default:
			d.skip()
		}
	}
	if !slices.Equal(t.Shape, shape) {
		t.Shape = append([]int(nil), shape...)
	}
	if size := t.DType.Bytes(shape); offset >= 0 && size >= 0 && size <= len(d.shared)-offset {
		t.Data = d.shared[offset : offset+size : offset+size]
	}
	if !t.Valid() || len(shape) == 0 || rows != anyRows && shape[0] != rows {
		d.fail(BadRequest, "a %q tensor of shape %v has %d bytes, in a batch of %d", t.DType, t.Shape, len(t.Data), d.spec.NumEnvs)
	}
}

func (d *resultDecoder) tensors(kept *map[string]Tensor, rows int) map[string]Tensor {
	n := d.mapLen()
	if *kept == nil || len(*kept) != n {
		*kept = map[string]Tensor{}
	}
	for ; n > 0 && d.err == nil; n-- {
		name := d.name()
		t := (*kept)[name]
		d.tensor(&t, rows)
		(*kept)[name] = t
	}
	return *kept
}

func (d *resultDecoder) observation(kept *Observation, rows int) Observation {
	if d.spec.ObservationSpace.Type == Dict {
		d.tensors(&kept.Dict, rows)
	} else {
		d.tensor(&kept.Tensor, rows)
	}
	return *kept
}

// vector takes a tensor with one element for each environment.
func (d *resultDecoder) vector(dtype DType) []byte {
	d.tensor(&d.column, d.spec.NumEnvs)
	if d.column.DType != dtype || len(d.column.Shape) != 1 {
		d.fail(BadRequest, "got a %q tensor of shape %v, want one %s for each environment", d.column.DType, d.column.Shape, dtype)
	}
	if d.err != nil {
		return nil
	}
	return d.column.Data
}

func (d *resultDecoder) floats(kept *[]float32) []float32 {
	*kept = (*kept)[:0]
	for data := d.vector(Float32); len(data) > 0; data = data[4:] {
		*kept = append(*kept, math.Float32frombits(binary.LittleEndian.Uint32(data)))
	}
	return *kept
}

func (d *resultDecoder) bools(kept *[]bool) []bool {
	*kept = (*kept)[:0]
	for _, b := range d.vector(Bool) {
		*kept = append(*kept, b != 0)
	}
	return *kept
}
