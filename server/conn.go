package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/mashgym/mashgym/protocol"
)

// A conn is one client. Its goroutine reads a request, serves it and writes the reply.
type conn struct {
	server  *Server
	socket  *websocket.Conn
	id      int
	remote  string
	log     *slog.Logger
	inbox   inbox
	decoder protocol.RequestDecoder
	shared  *sharedMemory
	eager   *eager // only on the private connection

	session  *Session // nil before make
	watchers []BatchWatcher
	event    Event
	hold     Hold
	reserved int // of the budget, for the batch
	charged  int // to the budget, for the request being served
	groups   int // that annotations have named
	sharing  bool
}

// oversize is how many times the limit a message may be and still get a reply
// rather than a closed connection. Only the limit's worth is ever kept.
const oversize = 4

func (s *Server) newConn(socket *websocket.Conn, remote string, private bool) *conn {
	c := &conn{server: s, socket: socket, id: int(s.connIDs.Add(1)), remote: remote}
	c.log = s.log.With("conn", c.id)
	c.decoder = protocol.RequestDecoder{MaxEnvs: s.limits.BatchSize, MaxNesting: s.limits.Nesting}
	in := &c.inbox
	in.socket, in.limit, in.stall, in.budget = socket, s.limits.MessageBytes, s.limits.Stall, &s.budget
	in.life, in.end = context.WithCancel(s.life)
	in.arrived.L, c.hold = &in.mu, in.hold
	socket.SetReadLimit(oversize * int64(in.limit))
	if private {
		in.stall = 0 // the parent may sit in a debugger for as long as it likes
		c.eager = newEager(socket.NetConn())
		if s.config.SharedMemory != nil {
			c.shared = &sharedMemory{file: s.config.SharedMemory}
		}
	}
	return c
}

func (c *conn) serve() {
	c.log.Info("connected", "remote", c.remote)
	hungUp := make(chan struct{})
	context.AfterFunc(c.inbox.life, func() {
		if c.server.life.Err() != nil {
			c.sayGoodbye(websocket.CloseGoingAway, "the server is stopping")
		}
		c.socket.Close()
		close(hungUp)
	})
	defer func() {
		c.inbox.end()
		<-hungUp
		c.inbox.drain()
		c.shared.unmap()
		c.server.budget.release(c.reserved)
	}()
	defer c.survive()
	defer c.free()
	defer c.survive()

	var err error
	for err == nil {
		err = c.exchange()
	}
	if websocket.IsCloseError(err, websocket.CloseNormalClosure, websocket.CloseNoStatusReceived) || c.server.life.Err() != nil {
		c.log.Info("disconnected")
	} else {
		c.log.Info("disconnected", "cause", err)
	}
}

// survive confines a panic to this connection.
func (c *conn) survive() {
	if cause := recover(); cause != nil {
		c.server.metrics.panics.Inc()
		c.log.Error("panic", "cause", cause, "stack", string(debug.Stack()))
		summary, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
		c.sayGoodbye(websocket.CloseInternalServerErr, fmt.Sprintf("panic: %.100q", summary))
	}
}

func (c *conn) sayGoodbye(code int, reason string) {
	const room = 123 // in a close frame
	goodbye := websocket.FormatCloseMessage(code, strings.ToValidUTF8(reason[:min(len(reason), room)], ""))
	// A client that is not reading must not delay the end.
	_ = c.socket.WriteControl(websocket.CloseMessage, goodbye, time.Now().Add(100*time.Millisecond))
}

// exchange serves one request. An error ends the connection.
func (c *conn) exchange() error {
	c.eager.wait()
	m := c.inbox.next()
	c.charged = m.charged
	defer c.settle()
	if m.lost != nil {
		return m.lost
	}
	reply := c.answer(m)
	_ = c.socket.SetWriteDeadline(deadline(c.inbox.stall)) // it only notes the time
	c.server.metrics.sent.Add(float64(len(reply)))
	return c.socket.WriteMessage(websocket.BinaryMessage, reply)
}

// settle lets go of a large request or reply.
func (c *conn) settle() {
	if c.charged > 0 {
		c.decoder.Forget()
		c.server.budget.release(c.charged)
		c.charged = 0
	}
}

func (c *conn) answer(m message) []byte {
	if m.refused != nil {
		return c.refuse(nil, m.refused)
	}
	request, err := c.decoder.Decode(m.data)
	if err != nil {
		return c.refuse(request.ID, err)
	}
	reply, err := c.dispatch(request)
	if err != nil {
		return c.refuse(request.ID, err)
	}
	c.server.metrics.served(request.Op)
	return reply
}

func (c *conn) refuse(id protocol.ID, err error) []byte {
	// The client is told, and a flood of bad requests must not fill the log.
	code, level := protocol.Internal, slog.LevelError
	if refusal, ok := errors.AsType[*protocol.Error](err); ok {
		code, level = refusal.Code, slog.LevelDebug
	}
	c.server.metrics.refusals.WithLabelValues(string(code)).Inc()
	c.log.Log(c.inbox.life, level, "request failed", "code", code, "message", err)
	return protocol.EncodeError(id, err)
}

// free ends the connection's batch, if it has one.
func (c *conn) free() {
	s, watchers := c.session, c.watchers
	if s == nil {
		return
	}
	c.session, c.watchers, c.event, c.groups, c.sharing = nil, nil, Event{}, 0, false
	s.mu.Lock()
	batch := s.batch
	s.batch = nil
	s.mu.Unlock()
	c.server.metrics.envs.Sub(float64(s.Spec.NumEnvs))
	defer c.endLoan()
	defer batch.Close()
	for _, w := range watchers {
		w.Freed()
	}
}
