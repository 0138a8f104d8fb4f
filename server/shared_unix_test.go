//go:build unix

package server

import (
	"bytes"
	"math"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/mashgym/mashgym/protocol"
)

func TestSharedMemoryHoldsWhatWouldBeSent(t *testing.T) {
	memory := ok(os.Create(filepath.Join(t.TempDir(), "memory")))(t)
	defer memory.Close()
	ours, theirs := net.Pipe()
	s := start(t, Config{Private: theirs, SharedMemory: memory, Token: "not for the parent"})
	dialer := websocket.Dialer{NetDial: func(string, string) (net.Conn, error) { return ours, nil }}
	socket, response, err := dialer.Dial("ws://localhost"+protocol.Path, nil)
	ok(0, err)(t)
	response.Body.Close()
	defer socket.Close()

	options := fields{"dict": true, "bytes": 50}
	parent, plain := raw{socket, t}.start(2, options), dialRaw(t, start(t, Config{})).start(2, options)
	step := fields{"op": "step", "actions": []int{wait, win}}
	masked := fields{"op": "reset", "mask": []bool{false, true}}
	at := func(offset any, request fields) fields {
		return fields{"op": request["op"], "actions": request["actions"], "shared_offset": offset}
	}
	const size = 128 + 100
	ok(0, memory.Truncate(size))(t)
	for _, offset := range []int{1, math.MaxInt} {
		wantRefusal(t, failure(parent.ask(at(offset, step))), protocol.BadRequest, "pass the end")
	}
	wantRefusal(t, failure(plain.ask(at(0, step))), protocol.Unsupported, "shared_offset")

	for _, turn := range []struct {
		request fields
		offset  any
	}{{step, 0}, {masked, 8192}, {masked, 8192}, {step, 0}, {masked, nil}, {step, nil}} {
		turn.request["shared_offset"] = nil
		want := ok(plain.ask(turn.request))(t)
		// The parent may do as it likes with the memory between requests.
		if offset, shared := turn.offset.(int); shared {
			ok(memory.WriteAt(bytes.Repeat([]byte{0xff}, size), int64(offset)))(t)
		}
		turn.request["shared_offset"] = turn.offset
		got := ok(parent.ask(turn.request))(t)
		for k, name := range []string{"a", "b"} {
			tensor := got["obs"].(fields)[name].(fields)
			if offset, shared := turn.offset.(int); shared {
				if said := reflect.ValueOf(tensor["offset"]).Convert(reflect.TypeFor[int]()).Int(); int(said) != offset+128*k || tensor["data"] != nil {
					t.Fatalf("%s is %v", name, tensor)
				}
				data := make([]byte, 100)
				ok(memory.ReadAt(data, int64(offset+128*k)))(t)
				tensor["data"] = data
				delete(tensor, "offset")
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("%v gave %v, want %v", turn.request, got, want)
		}
	}
	wantError(t, failure(protocol.Dial(t.Context(), s.URL())), "needs its token")
}
