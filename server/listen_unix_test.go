//go:build unix

package server

import (
	"errors"
	"net"
	"syscall"
	"testing"
)

// Nothing else finds a client whose machine has vanished, since idle ones are kept.
func TestConnectionsHaveKeepalive(t *testing.T) {
	listener := ok(listen(Config{}))(t)
	defer listener.Close()
	defer ok(net.Dial("tcp", listener.Addr().String()))(t).Close()
	accepted := ok(listener.Accept())(t).(*net.TCPConn)
	defer accepted.Close()

	var on int
	var err error
	controlErr := ok(accepted.SyscallConn())(t).Control(func(fd uintptr) {
		on, err = syscall.GetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_KEEPALIVE)
	})
	if err = errors.Join(err, controlErr); on == 0 || err != nil {
		t.Errorf("keepalive is %d: %v", on, err)
	}
}
