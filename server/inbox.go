package server

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/mashgym/mashgym/protocol"
)

const (
	// smallMessage is the most that a connection keeps between requests, outside the budget.
	smallMessage = 32 << 10
	// maxAhead is how many requests are read ahead of a client that is being held.
	maxAhead = 256
)

// A message is one request's bytes, or the reason why there are none.
type message struct {
	data    []byte
	charged int   // to the budget
	refused error // to be sent as the reply
	lost    error // the connection is over
}

// An inbox reads a connection's requests. It does so on the connection's own goroutine, as a
// hand-over costs more than a step, except while a watcher holds that goroutine.
type inbox struct {
	socket *websocket.Conn
	limit  int
	stall  time.Duration // zero for none
	budget *budget
	life   context.Context
	end    context.CancelFunc
	buffer []byte

	mu               sync.Mutex
	arrived          sync.Cond
	ahead            []message
	holding, reading bool
}

// next waits for a request. The caller releases what it is charged.
func (in *inbox) next() message {
	in.mu.Lock()
	in.holding = false
	for in.reading && len(in.ahead) == 0 {
		in.arrived.Wait()
	}
	if len(in.ahead) > 0 {
		defer in.mu.Unlock()
		m := in.ahead[0]
		in.ahead[0], in.ahead = message{}, in.ahead[1:]
		return m
	}
	in.mu.Unlock()

	m := in.read(in.buffer[:0])
	if m.data != nil && m.charged == 0 {
		in.buffer = m.data
	}
	return m
}

func (in *inbox) hold() <-chan struct{} {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.holding = true
	if !in.reading && len(in.ahead) < maxAhead && in.life.Err() == nil {
		in.reading = true
		go in.readAhead()
	}
	return in.life.Done()
}

func (in *inbox) readAhead() {
	for more := true; more; {
		m := in.read(nil)
		if m.lost != nil {
			in.end()
		}
		in.mu.Lock()
		in.ahead = append(in.ahead, m)
		more = in.holding && m.lost == nil && len(in.ahead) < maxAhead
		in.reading = more
		in.arrived.Signal()
		in.mu.Unlock()
	}
}

// drain gives back what was read ahead. The socket must be closed.
func (in *inbox) drain() {
	in.mu.Lock()
	defer in.mu.Unlock()
	for in.reading {
		in.arrived.Wait()
	}
	for _, m := range in.ahead {
		in.budget.release(m.charged)
	}
}

// read appends one message to data, which grows with what arrives and not with what is promised.
func (in *inbox) read(data []byte) (m message) {
	kind, r, err := in.socket.NextReader()
	if err != nil {
		return message{lost: err}
	}
	if kind != websocket.BinaryMessage {
		m.refused = protocol.Errorf(protocol.BadRequest, "got a text message, want a binary one holding a msgpack map")
	}
	// A deadline only fails to be set on a closed socket, which the read reports.
	_ = in.socket.SetReadDeadline(deadline(in.stall))
	for err == nil && m.refused == nil {
		if len(data) == cap(data) {
			data = in.grow(data, &m)
			continue
		}
		var n int
		n, err = r.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		if len(data) > in.limit {
			m.refused = protocol.Errorf(protocol.OverLimit, "the message is longer than %d bytes (--max-message)", in.limit)
		}
	}
	if m.refused != nil {
		data = nil
		_, err = io.Copy(io.Discard, r)
	}
	_ = in.socket.SetReadDeadline(time.Time{})
	if m.data = data; err != nil && !errors.Is(err, io.EOF) {
		m.lost = err
	}
	return m
}

func (in *inbox) grow(data []byte, m *message) []byte {
	size := min(max(4*cap(data), 512), in.limit+1)
	if size > smallMessage {
		if err := in.budget.change(size - m.charged); err != nil {
			m.refused = blame(protocol.OverLimit, "the message", err)
			return nil
		}
		m.charged = size
	}
	return append(make([]byte, 0, size), data...)
}

func deadline(stall time.Duration) time.Time {
	if stall == 0 {
		return time.Time{}
	}
	return time.Now().Add(stall)
}
