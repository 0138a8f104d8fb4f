package server

import (
	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
)

// rows is a batch's observations and info, cut into the buffers that each environment fills.
type rows struct {
	obs  protocol.Observation
	info protocol.Info

	names   []string          // the observation's parts, then Family.Info, then "success"
	columns []protocol.Tensor // one for each name
	parts   int
	cells   [][]byte // for each environment, its row of each column
	success []byte
}

// newRows allocates info. The observations are the caller's to provide, by bind.
func newRows(family *envs.Family, n int) *rows {
	r := &rows{info: protocol.Info{}}
	for _, part := range family.Space.Parts() {
		r.names, r.columns = append(r.names, part.Name), append(r.columns, protocol.Tensor{})
	}
	r.parts = len(r.names)
	for _, field := range infoFields(family) {
		t := newTensor(field.DType, n, field.Shape)
		r.names, r.columns, r.info[field.Name] = append(r.names, field.Name), append(r.columns, t), t
	}
	r.success = r.info["success"].Data
	r.cells = make([][]byte, n*len(r.columns))
	return r
}

func infoFields(family *envs.Family) []envs.Field {
	return append(append([]envs.Field{}, family.Info...), envs.Field{Name: "success", DType: protocol.Bool})
}

func newTensor(dtype protocol.DType, n int, shape []int) protocol.Tensor {
	shape = append([]int{n}, shape...)
	return protocol.Tensor{DType: dtype, Shape: shape, Data: make([]byte, dtype.Bytes(shape))}
}

// bind says where the observations go.
func (r *rows) bind(obs protocol.Observation) {
	r.obs = obs
	for k := range r.columns {
		if k < r.parts {
			r.columns[k] = obs.Part(r.names[k])
		}
		data := r.columns[k].Data
		size := len(data) / len(r.success)
		for i := range r.success {
			r.cells[i*len(r.columns)+k] = data[i*size : (i+1)*size : (i+1)*size]
		}
	}
}

// fill writes row i from an environment.
func (r *rows) fill(i int, env envs.Env) error {
	cells := r.cells[i*len(r.columns):][:len(r.columns)]
	if info := cells[r.parts : len(cells)-1]; len(info) > 0 {
		env.Info(info)
	}
	r.success[i] = 0
	if env.Success() {
		r.success[i] = 1
	}
	return env.Observe(cells[:r.parts])
}

// move copies one row over another.
func (r *rows) move(to, from int) {
	for k := range r.columns {
		copy(r.cells[to*len(r.columns)+k], r.cells[from*len(r.columns)+k])
	}
}

// show makes obs and info hold only the first n rows.
func (r *rows) show(n int) {
	for k, t := range r.columns {
		if t.Shape[0] == n {
			return
		}
		t.Shape[0], t.Data = n, t.Data[:n*len(r.cells[k])]
		if k < r.parts {
			r.obs.Set(r.names[k], t)
		} else {
			r.info[r.names[k]] = t
		}
	}
}
