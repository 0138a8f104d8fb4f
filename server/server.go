// Package server serves any table of environments over the protocol: connections,
// batches, autoreset, limits and metrics. Batch can also be used with no server.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
)

// Config sets up a server. Only Envs is needed.
type Config struct {
	Envs []envs.Spec
	// Listen is HOST:PORT or unix:PATH. Empty means a free loopback port.
	Listen string
	// Token, if set, must be presented by every client. It is required beyond loopback.
	Token  string
	TLS    *tls.Config
	Limits Limits
	// Logger is silent if nil.
	Logger *slog.Logger

	Watchers []Watcher
	// Page serves every path but the server's own, behind the same checks as the protocol.
	Page http.Handler

	// Private is a connection from the process that started this one. It needs
	// no token, and it alone may have observations written to SharedMemory.
	Private      net.Conn
	SharedMemory *os.File
}

// Server is a running server.
type Server struct {
	config   Config
	limits   Limits
	log      *slog.Logger
	metrics  *metrics
	listener net.Listener
	web      *http.Server

	life    context.Context
	stop    context.CancelCauseFunc
	mu      sync.Mutex // orders running.Add before running.Wait
	running sync.WaitGroup

	budget  budget
	seats   chan struct{} // one for each connection
	opening chan struct{} // one for each family being opened
	connIDs atomic.Int64
}

// Start listens, and serves in the background until Close.
func Start(config Config) (*Server, error) {
	listener, err := listen(config)
	if err != nil {
		return nil, err
	}
	limits := config.Limits.orDefault()
	s := &Server{
		config: config, limits: limits, listener: listener,
		log:     cmp.Or(config.Logger, slog.New(slog.DiscardHandler)),
		budget:  budget{limit: limits.MemoryBytes},
		seats:   make(chan struct{}, limits.Connections),
		opening: make(chan struct{}, 2*runtime.GOMAXPROCS(0)),
	}
	s.life, s.stop = context.WithCancelCause(context.Background())
	s.metrics = newMetrics(s)
	s.web = &http.Server{
		Handler:           s.routes(),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		BaseContext: func(l net.Listener) context.Context {
			if _, private := l.(*oneConn); private {
				return context.WithValue(s.life, privateKey{}, true)
			}
			return s.life
		},
	}
	s.running.Go(func() { s.stop(s.web.Serve(listener)) })
	if config.Private != nil {
		s.running.Go(func() { _ = s.web.Serve(&oneConn{conn: config.Private}) }) // it returns once that is accepted
	}
	return s, nil
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.Handle("/metrics", s.guard(s.metrics.handler))
	mux.Handle(protocol.Path, s.guard(http.HandlerFunc(s.accept)))
	if s.config.Page != nil {
		mux.Handle("/", s.guard(s.config.Page))
	}
	return mux
}

// socketBuffer lets a Unix socket, which does not size itself as TCP does, take a reply in few writes.
const socketBuffer = 4 << 20

func (s *Server) accept(w http.ResponseWriter, r *http.Request) {
	if !s.enter() {
		http.Error(w, "the server is stopping", http.StatusServiceUnavailable)
		return
	}
	defer s.running.Done()
	select {
	case s.seats <- struct{}{}:
		defer func() { <-s.seats }()
	default:
		s.turnAway(w, r, http.StatusServiceUnavailable, fmt.Sprintf("the server is at its limit of %d connections (--max-connections)", cap(s.seats)))
		return
	}
	upgrader := websocket.Upgrader{HandshakeTimeout: 10 * time.Second}
	socket, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has replied
	}
	remote := r.RemoteAddr
	if unix, ok := socket.NetConn().(*net.UnixConn); ok {
		remote = "local socket"
		_ = unix.SetWriteBuffer(socketBuffer) // only speed depends on it
	}
	s.newConn(socket, remote, isPrivate(r)).serve()
}

// enter counts a connection in, unless the server is stopping.
func (s *Server) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return false
	}
	s.running.Add(1)
	return true
}

// Done is closed when the server stops, by Close or because its listener failed.
func (s *Server) Done() <-chan struct{} { return s.life.Done() }

// Close ends every connection and waits until their batches are freed.
// It returns the listener's failure, if that stopped the server first.
func (s *Server) Close() error {
	s.mu.Lock()
	s.stop(http.ErrServerClosed)
	s.mu.Unlock()
	s.web.Close()
	s.running.Wait()
	if cause := context.Cause(s.life); !errors.Is(cause, http.ErrServerClosed) {
		return cause
	}
	return nil
}
