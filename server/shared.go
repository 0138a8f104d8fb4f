package server

import (
	"fmt"
	"os"

	"github.com/mashgym/mashgym/protocol"
)

// sharedMemory maps the file that a private server's parent handed over, as the parent grows it.
type sharedMemory struct {
	file   *os.File
	mapped []byte
}

// region is part of the file. It holds until the next call.
func (m *sharedMemory) region(offset, size int) ([]byte, error) {
	if m == nil {
		return nil, protocol.Errorf(protocol.Unsupported, "only a private server's own connection has shared memory")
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
