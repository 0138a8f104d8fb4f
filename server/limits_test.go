package server

import (
	"bytes"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
)

func TestLimitsOfOneRequest(t *testing.T) {
	limits := Limits{MessageBytes: 1000, Nesting: 4, BatchSize: 3, FramePixels: 10000}
	r := dialRaw(t, start(t, Config{Envs: append(catalog.All(envs.Config{}), toys...), Limits: limits}))
	note := func(value any) fields { return fields{"op": "make", "env": "Toy-v0", "options": fields{"note": value}} }
	padding := 1000 - len(ok(msgpack.Marshal(note("")))(t)) - 2
	frame := func(width int) fields {
		return fields{"op": "make", "env": "BlueThenRed-v0", "options": fields{"width": width, "height": 100}}
	}
	for _, c := range []struct {
		within, past fields
		code         protocol.Code
		words        string
	}{
		{note(strings.Repeat("x", padding)), note(strings.Repeat("x", padding+1)), protocol.OverLimit, "longer than 1000 bytes"},
		{note([][]int{{1}}), note([][][]int{{{1}}}), protocol.OverLimit, "nested"},
		{fields{"op": "make", "env": "Toy-v0", "num_envs": 3}, fields{"op": "make", "env": "Toy-v0", "num_envs": 4}, protocol.OverLimit, "1 to 3"},
		{fields{"op": "reset", "seeds": make([]int, 3)}, fields{"op": "reset", "seeds": make([]int, 4)}, protocol.OverLimit, "seeds"},
		{frame(100), frame(101), protocol.BadOption, "10000 pixels"},
	} {
		wantRefusal(t, failure(r.ask(c.past)), c.code, c.words)
		ok(r.ask(c.within))(t)
	}
}

// frameHead starts a binary message of the given length, masked with zeros.
func frameHead(length uint32) []byte {
	return []byte{0x82, 0xff, 0, 0, 0, 0, byte(length >> 24), byte(length >> 16), byte(length >> 8), byte(length), 0, 0, 0, 0}
}

func TestAHugeFrameIsRefusedUnread(t *testing.T) {
	r := dialRaw(t, start(t, Config{}))
	ok(r.NetConn().Write(frameHead(1<<32 - 1)))(t)
	if _, _, err := r.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseMessageTooBig) {
		t.Errorf("got %v", err)
	}
}

func TestMemoryIsSharedAndGivenBack(t *testing.T) {
	s := start(t, Config{Limits: Limits{MemoryBytes: 1 << 20}})
	most := makeToys(7, protocol.NextStep, fields{"bytes": 100_000})
	first, second := running(t, s, most), running(t, s, makeToys(1, protocol.NextStep, nil))
	wantRefusal(t, failure(second.Make(most)), protocol.OverLimit, "--max-memory")
	wantRefusal(t, failure(second.Restore([][]byte{make([]byte, 600_000)})), protocol.OverLimit, "the message")
	ok(second.Step([]int{wait}))(t)
	ok(first.Make(most))(t) // in place of its own

	first.Close()
	waitForConnections(t, s, 1)
	ok(second.Make(most))(t)
}

func TestALargeReplyCountsAsMemory(t *testing.T) {
	s := start(t, Config{Envs: catalog.All(envs.Config{}), Limits: Limits{MemoryBytes: 4 << 20}})
	room := func(width int) protocol.Make {
		return protocol.Make{Env: "BlueThenRed-v0", NumEnvs: 1, Options: fields{"width": width, "height": 1000, "features": 10}}
	}
	wantRefusal(t, failure(running(t, s, room(1400)).Render(0, "camera")), protocol.OverLimit, "render: needs")
	ok(running(t, s, room(100)).Render(0, "camera"))(t)
}

func TestConnectionsAreLimited(t *testing.T) {
	s := start(t, Config{Limits: Limits{Connections: 1}})
	first := ok(protocol.Dial(t.Context(), s.URL()))(t)
	wantError(t, failure(protocol.Dial(t.Context(), s.URL())), "limit of 1 connections")
	first.Close()
	waitForConnections(t, s, 0)
	ok(protocol.Dial(t.Context(), s.URL()))(t)
}

func TestStalledClientsAreDroppedAndIdleOnesKept(t *testing.T) {
	const stall = time.Second
	s := start(t, Config{Limits: Limits{Stall: stall}})
	idle := running(t, s, makeToys(1, protocol.NextStep, nil))

	halfSent := dialRaw(t, s)
	ok(halfSent.NetConn().Write(append(frameHead(1<<20), make([]byte, 100_000)...)))(t)
	notReading := dialRaw(t, s).start(1, fields{"bytes": 1 << 20})
	for range 100 {
		notReading.send(fields{"op": "step", "actions": []int{wait}})
	}
	vanished := dialRaw(t, s).start(1, nil)
	vanished.Close()

	waitForConnections(t, s, 1)
	ok(idle.Step([]int{wait}))(t)
}

func TestAFloodBlocksNobody(t *testing.T) {
	var flood sync.WaitGroup
	defer flood.Wait()
	s := start(t, Config{})
	flooder := dialRaw(t, s).start(1, fields{"bytes": 100_000})
	defer flooder.Close()
	steps := bytes.Repeat([]byte("\x82\x93\x00\x00\x00\x00\x82\xa2op\xa4step\xa7actions\x91\x00"), 1000)
	flood.Go(func() {
		for failure(flooder.NetConn().Write(steps)) == nil {
		}
	})
	eventually(t, "the flood is served", func() bool { return metric(t, s, "mashgym_steps_total") > 0 })

	c := running(t, s, makeToys(1, protocol.NextStep, nil))
	for range 100 {
		ok(c.Step([]int{wait}))(t)
	}
	ok(0, s.Close())(t) // even while a reply is stuck
}
