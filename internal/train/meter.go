package train

import (
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

// meter is the batch that the stages use. It counts every step of every environment, and notes
// each episode, whether it ends or is given up.
type meter struct {
	protocol.Batch
	steps    int
	curve    []Point
	progress func()
	episodes []play.Outcome
	idle     []bool
}

func newMeter(batch protocol.Batch, progress func()) *meter {
	n := batch.Spec().NumEnvs
	return &meter{Batch: batch, progress: progress, episodes: make([]play.Outcome, n), idle: make([]bool, n)}
}

func (m *meter) note(i int) {
	if m.episodes[i].Length > 0 && !m.idle[i] {
		m.curve = append(m.curve, Point{m.steps, m.episodes[i]})
	}
	m.episodes[i] = play.Outcome{}
}

func (m *meter) Reset(request protocol.Reset) (*protocol.Result, error) {
	for i, reset := range request.Mask {
		if reset {
			m.note(i)
			m.idle[i] = *request.Seeds[i] == play.IdleSeed
		}
	}
	return m.Batch.Reset(request)
}

func (m *meter) Step(actions []int) (*protocol.Result, error) {
	result, err := m.Batch.Step(actions)
	if err != nil {
		return nil, err
	}
	m.steps += len(actions)
	for i := range m.episodes {
		if m.episodes[i].Add(result, i) {
			m.note(i)
		}
	}
	m.progress()
	return result, nil
}
