package main

import (
	"runtime"
	"time"

	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

func footprintTargets(t *table) {
	var times []float64
	for range 2*t.Repeats + 1 {
		elapsed, err := t.startUp()
		if t.failed(err) {
			return
		}
		times = append(times, 1000*elapsed.Seconds())
	}
	t.atMost("server start to first observation", median(times), 50, " ms")

	const more = 1024
	one, err := heapOf(usual)
	many, errMany := heapOf(usual.batch(1 + more))
	if !t.failed(err) && !t.failed(errMany) {
		t.atMost("each further environment, beyond its observation", ((many-one)/more-float64(usual.bytes()))/1000, 16, " kB")
	}
}

func (s *settings) startUp() (time.Duration, error) {
	began := time.Now()
	client, stop, err := s.connect(usual)
	if err != nil {
		return 0, err
	}
	defer stop()
	_, err = client.Reset(protocol.Reset{})
	return time.Since(began), err
}

// heapOf is the live heap while a batch that has taken a step exists.
func heapOf(t trial) (float64, error) {
	batch, err := server.NewBatch(catalog.All(config), t.make())
	if err != nil {
		return 0, err
	}
	defer batch.Close()
	if _, err = batch.Reset(protocol.Reset{}); err == nil {
		_, err = batch.Step(make([]int, t.Batch))
	}
	// The second collection empties the pools.
	runtime.GC()
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc), err
}
