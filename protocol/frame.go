package protocol

import (
	"maps"
	"slices"
)

// Frame is the reply to a reset, step or restore, laid out once for a batch so that
// environments write their observations straight into the bytes that are sent.
type Frame struct {
	// Obs is where the observations go.
	Obs Observation

	partNames []string
	infoNames []string
	inline    []Tensor // in head
	head      []byte   // the reply up to the end of obs, with room for the rest
	offset    int      // of Obs in shared memory, or -1
	scratch   []byte   // the reply when Obs is shared
	w         writer
}

const (
	cacheLine  = 64
	headerRoom = 256 // for one tensor's key, type and shape
)

func roundUp(n int) int { return (n + cacheLine - 1) / cacheLine * cacheLine }

// SharedBytes is the shared memory that the observations take, with each tensor's start rounded up to a cache line.
func (f *Frame) SharedBytes() (size int) {
	for _, t := range f.inline {
		size = roundUp(size) + t.DType.Bytes(t.Shape)
	}
	return size
}

// NewFrame lays out replies for n environments. Encode copies the
// observations if the tensors that follow them take more than spare bytes.
func NewFrame(space Space, n, spare int) *Frame {
	f := &Frame{}
	for _, part := range space.Parts() {
		f.partNames = append(f.partNames, part.Name)
		f.inline = append(f.inline, Tensor{DType: part.DType, Shape: append([]int{n}, part.Shape...)})
	}
	f.w.reset(make([]byte, 0, f.SharedBytes()+(2*len(f.inline)+16)*headerRoom+spare))
	f.writeHead(func(t *Tensor) {
		f.w.tensorHead(t.DType, t.Shape)
		// Take the bytes without touching them: pages cost nothing until they are written.
		start := f.w.buf.Len()
		end := start + t.DType.Bytes(t.Shape)
		taken := f.w.buf.Bytes()[:end]
		t.Data = taken[start:end:end]
		f.w.reset(taken)
	})
	f.head = f.w.buf.Bytes()
	f.Share(nil, -1)
	return f
}

// Share points Obs at memory of SharedBytes that the client finds at offset,
// or back into the reply if offset is -1. It copies nothing.
func (f *Frame) Share(memory []byte, offset int) {
	f.offset = offset
	start := 0
	for i, t := range f.inline {
		if offset >= 0 {
			end := start + len(t.Data)
			t.Data, start = memory[start:end:end], roundUp(end)
		}
		f.Obs.Set(f.partNames[i], t)
	}
}

// writeHead starts a reply, calling tensor to write each of the observation's.
func (f *Frame) writeHead(tensor func(*Tensor)) {
	f.w.mapLen(0)
	f.w.text("obs")
	if f.partNames[0] != "" {
		f.w.mapLen(len(f.partNames))
	}
	for i, name := range f.partNames {
		if name != "" {
			f.w.text(name)
		}
		tensor(&f.inline[i])
	}
}

// Encode completes the reply for a result whose observations are f.Obs. It holds until the next call.
func (f *Frame) Encode(id ID, result *Result) []byte {
	if f.offset < 0 {
		f.w.reset(f.head)
		return f.writeTail(id, result)
	}
	f.w.reset(f.scratch[:0])
	used := 0
	f.writeHead(func(t *Tensor) {
		f.w.tensorType(t.DType, t.Shape)
		f.w.text("offset")
		f.w.int(f.offset + used)
		used += roundUp(len(t.Data))
	})
	f.scratch = f.writeTail(id, result)
	return f.scratch
}

func (f *Frame) writeTail(id ID, result *Result) []byte {
	if f.infoNames == nil {
		f.infoNames = slices.Sorted(maps.Keys(result.Info))
	}
	w := &f.w
	w.setKeys(1)
	w.addKey("info")
	w.tensors(f.infoNames, result.Info)
	if result.Reward != nil {
		w.addKey("reward")
		w.floats(result.Reward)
		w.addKey("terminated")
		w.bools(result.Terminated)
		w.addKey("truncated")
		w.bools(result.Truncated)
	}
	if result.FinalInfo != nil {
		w.addKey("final_obs")
		if result.FinalObs.Dict == nil {
			w.tensor(result.FinalObs.Tensor)
		} else {
			w.tensors(f.partNames, result.FinalObs.Dict)
		}
		w.addKey("final_info")
		w.tensors(f.infoNames, result.FinalInfo)
	}
	return w.echo(id)
}
