package server

import (
	"net"
	"runtime"
	"syscall"
	"time"
)

const (
	// eagerFor covers waking the parent and one turn of a bare Python loop.
	eagerFor = 100 * time.Microsecond
	// rest is how many requests go by without a spin after one that was in vain.
	rest = 32
)

// eager spins briefly for a private connection's next request. A parent that steps in a tight
// loop sends it sooner than a core can fall asleep and be woken. One that thinks between steps,
// or that needs this core, makes the spin fail, and then it is rarely tried.
type eager struct {
	socket  syscall.RawConn
	poll    func(fd uintptr) // bound once, so that waiting allocates nothing
	resting int
}

// newEager returns nil, which never spins, where spinning cannot help.
func newEager(c net.Conn) *eager {
	file, ok := c.(syscall.Conn)
	if !ok || runtime.NumCPU() < 2 {
		return nil
	}
	socket, err := file.SyscallConn()
	if err != nil {
		return nil
	}
	e := &eager{socket: socket}
	e.poll = func(fd uintptr) {
		if !spin(eagerFor, func() bool { return readable(fd) }) {
			e.resting = rest
		}
	}
	return e
}

func (e *eager) wait() {
	switch {
	case e == nil:
	case e.resting > 0:
		e.resting--
	default:
		_ = e.socket.Control(e.poll) // it fails on a closed socket, which the read reports
	}
}
