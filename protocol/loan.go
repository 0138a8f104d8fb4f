package protocol

import (
	"net"
)

// Loan is the reply to share: memory for a batch's observations, which a client on the server's machine can map.
type Loan struct {
	// The memory is file descriptor FD of process PID.
	PID int `msgpack:"pid"`
	FD  int `msgpack:"fd"`
	// Name is random, so that a client behind a tunnel or in a container cannot take another file for it.
	Name string `msgpack:"name"`
	Size int    `msgpack:"size"`
}

// Local reports whether a connection's other end may be on this machine.
func Local(c net.Conn) bool {
	address, isTCP := c.RemoteAddr().(*net.TCPAddr)
	return !isTCP || address.IP.IsLoopback()
}

// worthBorrowing is the size of a batch's observations from which a socket is the slower way.
const worthBorrowing = 4 << 10

// borrow maps a loan for the client's batch. Where none is to be had it gives nil, and the socket serves.
func (c *Client) borrow() []byte {
	size := c.spec.NumEnvs * c.spec.ObservationSpace.Bytes()
	var loan Loan
	if !c.local || size < worthBorrowing || c.call(fields{"op": OpShare}, &loan) != nil {
		return nil
	}
	return loan.open()
}
