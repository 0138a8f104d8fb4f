package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"

	"github.com/gorilla/websocket"

	"github.com/mashgym/mashgym/protocol"
)

// serveEcho answers each message with as many bytes as it asks for, and does nothing else.
// That is the most that any server could do over the same socket.
func serveEcho() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("listening on ws://%s\n", listener.Addr())
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer socket.Close()
		var reply []byte
		for request := make([]byte, 8); receive(socket, request) == nil; {
			if reply == nil {
				reply = make([]byte, binary.LittleEndian.Uint64(request))
				// Untouched memory is one shared page, which would be copied from cache.
				for i := range reply {
					reply[i] = byte(i)
				}
			}
			if socket.WriteMessage(websocket.BinaryMessage, reply) != nil {
				return
			}
		}
	}))
}

func receive(socket *websocket.Conn, into []byte) error {
	_, message, err := socket.NextReader()
	if err == nil {
		_, err = io.ReadFull(message, into)
	}
	return err
}

// echo is the best of three servers. One can settle at a third of the usual rate, which would flatter us.
func (s *settings) echo(t trial) (best []float64, err error) {
	for range 3 {
		rates, err := s.echoOnce(t)
		if err != nil {
			return nil, err
		}
		if best == nil || median(rates) > median(best) {
			best = rates
		}
	}
	return best, nil
}

func (s *settings) echoOnce(t trial) ([]float64, error) {
	url, stop, err := start(os.Args[0], "--echo")
	if err != nil {
		return nil, err
	}
	defer stop()
	socket, err := protocol.DialSocket(context.Background(), url)
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	request, reply := binary.LittleEndian.AppendUint64(nil, uint64(t.bytes())), make([]byte, t.bytes())
	return s.repeat(t, func() error {
		if err := socket.WriteMessage(websocket.BinaryMessage, request); err != nil {
			return err
		}
		return receive(socket, reply)
	})
}
