package server

import (
	"sync"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
)

// A Watcher follows a server's batches, as the viewer and the recorder do.
type Watcher interface {
	// Watch is told of each new batch, from any connection's goroutine. It may return nil.
	Watch(*Session) BatchWatcher
}

// A BatchWatcher follows one batch. It is called on that connection's goroutine.
type BatchWatcher interface {
	// Stepping comes before each step, and may block to pause the client.
	Stepping(Hold)
	// Changed follows each reset, step and restore. It has the batch to itself, so it must not call Inspect.
	Changed(*Event)
	// Annotated gets an annotation that fits the batch, and may keep it.
	Annotated(protocol.Annotation)
	// Freed is the last call. Once it returns, the Family is closed.
	Freed()
}

// Session is one batch of one connection.
type Session struct {
	Conn   int // numbers the server's connections from 1
	Remote string
	Spec   protocol.Spec
	Family *envs.Family

	mu    sync.Mutex // held while the batch is in use
	batch *Batch     // nil once freed
}

// Inspect lets any goroutine read the batch between requests. It reports
// whether it called look, which it does not once the batch is freed.
func (s *Session) Inspect(look func(*Batch)) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.batch != nil {
		look(s.batch)
	}
	return s.batch != nil
}

// Event is a change to a batch. It holds only until Changed returns.
type Event struct {
	Op      string // protocol.OpReset, OpStep or OpRestore
	Actions []int  // of a step
	Result  *protocol.Result
	// Batch is there to be read, by Env, Began and AppendSnapshot.
	Batch *Batch
}

// Hold must be called by a watcher that is about to block. Until the reply goes out the server then
// answers the client's pings, and closes the channel if the client leaves or the server stops.
type Hold func() <-chan struct{}
