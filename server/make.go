package server

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
)

// NewBatch makes a batch in this process, within DefaultLimits. Close it when done.
func NewBatch(table []envs.Spec, m protocol.Make) (*Batch, error) {
	return DefaultLimits.NewBatch(table, m)
}

// NewBatch makes a batch in this process, within these limits.
func (l Limits) NewBatch(table []envs.Spec, m protocol.Make) (*Batch, error) {
	plan, err := planBatch(table, m, l.orDefault())
	if err != nil {
		return nil, err
	}
	return plan.build(), nil
}

// A plan is a batch that has passed its checks, and whose memory is known but not yet allocated.
type plan struct {
	spec     protocol.Spec
	family   *envs.Family
	defaults map[string]any

	obsBytes, infoBytes int // of one environment
	bytes               int // of the whole batch
}

// slotBytes is about what a batch keeps for each environment beside its rows.
const slotBytes = 256

func planBatch(table []envs.Spec, m protocol.Make, limits Limits) (*plan, error) {
	m.NumEnvs, m.Autoreset = cmp.Or(m.NumEnvs, 1), cmp.Or(m.Autoreset, protocol.NextStep)
	row, err := FindEnv(table, m.Env)
	if err != nil {
		return nil, err
	}
	switch {
	case m.NumEnvs < 1:
		return nil, protocol.Errorf(protocol.BadRequest, "num_envs: got %d, want 1 to %d", m.NumEnvs, limits.BatchSize)
	case m.NumEnvs > limits.BatchSize:
		return nil, protocol.Errorf(protocol.OverLimit, "num_envs: got %d, want 1 to %d (--max-batch)", m.NumEnvs, limits.BatchSize)
	case !slices.Contains([]protocol.Autoreset{protocol.NextStep, protocol.SameStep, protocol.Disabled}, m.Autoreset):
		return nil, protocol.Errorf(protocol.BadRequest, "autoreset: got %.40q, want %s, %s or %s",
			m.Autoreset, protocol.NextStep, protocol.SameStep, protocol.Disabled)
	}

	options := maps.Clone(m.Options)
	maps.DeleteFunc(options, func(_ string, value any) bool { return value == nil })
	family, err := row.Open(options, limits.Env())
	if err != nil {
		return nil, blame(protocol.BadOption, "options", err)
	}
	m.Options = family.Options
	p := &plan{family: family, defaults: row.Defaults, spec: protocol.Spec{
		Make:             m,
		ActionSpace:      protocol.Space{Type: protocol.Discrete, N: len(family.Actions)},
		ObservationSpace: family.Space,
		Layout:           family.Layout,
	}}
	p.measure()
	if most := min(limits.MemoryBytes, math.MaxUint32); p.bytes > limits.MemoryBytes || m.NumEnvs*p.obsBytes > most {
		p.abandon()
		return nil, protocol.Errorf(protocol.OverLimit, "num_envs: %d of these need %d bytes, but the limit is %d (--max-memory), and 4 GiB for one reply",
			m.NumEnvs, p.bytes, limits.MemoryBytes)
	}
	return p, nil
}

// FindEnv is the table's row with this id. Its error lists the ids.
func FindEnv(table []envs.Spec, id string) (envs.Spec, error) {
	var ids []string
	for _, row := range table {
		if row.ID == id {
			return row, nil
		}
		ids = append(ids, row.ID)
	}
	return envs.Spec{}, protocol.Errorf(protocol.UnknownEnv, "env: got %.60q, want one of %s", id, strings.Join(ids, ", "))
}

// blame names the field behind an environment's error, and gives it a code if it has none.
func blame(code protocol.Code, field string, err error) error {
	if refusal, ok := errors.AsType[*protocol.Error](err); ok {
		code = refusal.Code
	}
	return &protocol.Error{Code: code, Message: fmt.Sprintf("%s: %v", field, err)}
}

func (p *plan) measure() {
	p.obsBytes = p.family.Space.Bytes()
	for _, field := range infoFields(p.family) {
		p.infoBytes += field.DType.Bytes(field.Shape)
	}
	each := slotBytes + p.family.EnvBytes + p.obsBytes + p.infoBytes + p.tailBytes()
	if p.spec.Autoreset == protocol.SameStep {
		each += p.obsBytes + p.infoBytes
	}
	p.bytes = p.family.SharedBytes + p.spec.NumEnvs*each
}

// tailBytes is the most that a reply holds for one environment after the observation.
func (p *plan) tailBytes() int {
	const outcome = 4 + 1 + 1
	if p.spec.Autoreset == protocol.SameStep {
		return outcome + 2*p.infoBytes + p.obsBytes
	}
	return outcome + p.infoBytes
}

func (p *plan) abandon() {
	if p.family.Close != nil {
		p.family.Close()
	}
}

func (p *plan) build() *Batch {
	n := p.spec.NumEnvs
	b := &Batch{
		plan:    *p,
		slots:   make([]slot, n),
		frame:   protocol.NewFrame(p.family.Space, n, n*p.tailBytes()),
		now:     newRows(p.family, n),
		crew:    newCrew(n),
		stepped: protocol.Result{Reward: make([]float32, n), Terminated: make([]bool, n), Truncated: make([]bool, n)},
	}
	b.now.bind(b.frame.Obs)
	if p.spec.Autoreset == protocol.SameStep {
		var obs protocol.Observation
		for _, part := range p.family.Space.Parts() {
			obs.Set(part.Name, newTensor(part.DType, n, part.Shape))
		}
		b.final = newRows(p.family, n)
		b.final.bind(obs)
	}
	for i := range b.slots {
		b.slots[i] = slot{env: p.family.New(), entropy: rand.Uint64()}
	}
	guess := time.Duration(n*p.obsBytes) * time.Nanosecond / 2 // until a job has been timed
	b.stepAll = job{do: b.stepOne, cost: guess}
	b.beginAll = job{do: b.beginOne, cost: guess}
	b.observeAll = job{do: b.observeOne, cost: guess}
	return b
}
