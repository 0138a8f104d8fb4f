package server

import (
	"cmp"
	"sync"
	"time"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
)

// Limits bounds what clients may ask of a server. A zero field takes its value from DefaultLimits.
type Limits struct {
	MessageBytes int // of one request
	Nesting      int // of the lists and maps in one request
	BatchSize    int // environments in one batch
	FramePixels  int // width times height
	Connections  int
	MemoryBytes  int // of all batches and large messages together
	// Stall is how long a client may leave a request half sent or a reply unread.
	Stall time.Duration
}

// DefaultLimits are roomy enough that only a mistake should meet them.
var DefaultLimits = Limits{
	MessageBytes: 32 << 20,
	Nesting:      16,
	BatchSize:    16384,
	FramePixels:  4096 * 4096,
	Connections:  1024,
	MemoryBytes:  4 << 30,
	Stall:        2 * time.Hour,
}

func (l Limits) orDefault() Limits {
	d := DefaultLimits
	return Limits{
		MessageBytes: cmp.Or(l.MessageBytes, d.MessageBytes),
		Nesting:      cmp.Or(l.Nesting, d.Nesting),
		BatchSize:    cmp.Or(l.BatchSize, d.BatchSize),
		FramePixels:  cmp.Or(l.FramePixels, d.FramePixels),
		Connections:  cmp.Or(l.Connections, d.Connections),
		MemoryBytes:  cmp.Or(l.MemoryBytes, d.MemoryBytes),
		Stall:        cmp.Or(l.Stall, d.Stall),
	}
}

// Env is the part of the limits that an environment checks for itself.
func (l Limits) Env() envs.Limits {
	l = l.orDefault()
	return envs.Limits{FramePixels: l.FramePixels, Bytes: l.MemoryBytes}
}

// budget is the memory that a server may still promise.
type budget struct {
	mu          sync.Mutex
	used, limit int
}

// change takes more bytes or, if negative, gives some back.
func (b *budget) change(bytes int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if free := b.limit - b.used; bytes > free {
		return protocol.Errorf(protocol.OverLimit, "needs %d more bytes of memory, but only %d of the server's %d are free (--max-memory)",
			bytes, free, b.limit)
	}
	b.used += bytes
	return nil
}

func (b *budget) release(bytes int) { _ = b.change(-bytes) } // giving back cannot fail

func (b *budget) inUse() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.used
}
