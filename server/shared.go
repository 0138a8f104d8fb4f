package server

import (
	"fmt"
	"os"

	"github.com/mashgym/mashgym/protocol"
)

// sharedMemory maps a file that the client maps too: a loan, or the one that a private server's
// parent handed over, and may grow.
type sharedMemory struct {
	file   *os.File
	mapped []byte
	loan   *protocol.Loan // nil for a parent's file
}

// share lends the client memory for its batch's observations, until the batch is freed.
func (c *conn) share() (*protocol.Loan, error) {
	switch {
	case c.shared != nil && c.shared.loan != nil:
		return c.shared.loan, nil
	case c.shared != nil:
		return nil, protocol.Errorf(protocol.Unsupported, "share: this connection has its parent's shared memory already")
	case !protocol.Local(c.socket.NetConn()):
		return nil, protocol.Errorf(protocol.Unsupported, "share: only for a client on the server's machine")
	}
	size := c.session.batch.frame.SharedBytes()
	if err := c.server.budget.change(size); err != nil {
		return nil, blame(protocol.OverLimit, "share", err)
	}
	file, loan, err := protocol.Lend(size)
	if err != nil {
		c.server.budget.release(size)
		return nil, blame(protocol.Unsupported, "share", err)
	}
	c.reserved += size
	c.shared = &sharedMemory{file: file, loan: &loan}
	return &loan, nil
}

// endLoan takes back what share lent.
func (c *conn) endLoan() {
	if m := c.shared; m != nil && m.loan != nil {
		m.unmap()
		m.file.Close()
		c.shared = nil
	}
}

// region is part of the file. It holds until the next call.
func (m *sharedMemory) region(offset, size int) ([]byte, error) {
	if m == nil {
		return nil, protocol.Errorf(protocol.Unsupported, "the connection has no shared memory: send share first")
	}
	if offset > len(m.mapped)-size {
		info, err := m.file.Stat()
		if err != nil {
			return nil, err
		}
		if int64(offset) > info.Size()-int64(size) {
			return nil, fmt.Errorf("%d bytes at %d pass the end of the shared memory, at %d", size, offset, info.Size())
		}
		mapped, err := mapFile(m.file, int(info.Size()))
		if err != nil {
			return nil, err
		}
		m.unmap()
		m.mapped = mapped
	}
	return m.mapped[offset : offset+size], nil
}

func (m *sharedMemory) unmap() {
	if m != nil && m.mapped != nil {
		unmapFile(m.mapped)
		m.mapped = nil
	}
}
