package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
)

func TestAPanicEndsOnlyItsConnection(t *testing.T) {
	s := start(t, Config{})
	bystander := running(t, s, makeToys(1, protocol.NextStep, nil))
	for _, n := range []int{1, 16} { // on the connection's goroutine, and on any core
		c := running(t, s, makeToys(n, protocol.NextStep, fields{"micros": 50, "bytes": 10000}))
		wantError(t, failure(c.Step(slices.Repeat([]int{explode}, n))), "the toy exploded")
	}
	waitForConnections(t, s, 1)
	ok(bystander.Step([]int{wait}))(t)
	if n := metric(t, s, "mashgym_panics_total"); n != 2 {
		t.Errorf("%v panics were counted", n)
	}
}

func TestAStoppedServerIsAnErrorAtOnce(t *testing.T) {
	s := start(t, Config{})
	c := running(t, s, makeToys(1, protocol.NextStep, nil))
	ok(0, s.Close())(t)
	for range 2 {
		wantError(t, failure(c.Step([]int{wait})), "lost the connection to the server at "+s.URL())
	}
}

func TestAContextInterruptsTheClient(t *testing.T) {
	w := newSpy()
	s := start(t, Config{Watchers: []Watcher{w}})
	ctx, cancel := context.WithCancel(t.Context())
	c := ok(protocol.Dial(ctx, s.URL()))(t)
	ok(c.Make(makeToys(1, protocol.NextStep, nil)))(t)
	w.paused.Store(true)
	go func() { <-w.held; cancel() }()
	if _, err := c.Step([]int{wait}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFamiliesAreClosed(t *testing.T) {
	open := 0
	row := toys[0]
	row.Open = func(options map[string]any, limits envs.Limits) (*envs.Family, error) {
		family, err := toys[0].Open(options, limits)
		open++
		family.Close = func() { open-- }
		return family, err
	}
	s := start(t, Config{Envs: []envs.Spec{row}, Limits: Limits{MemoryBytes: 1 << 20}})
	c := running(t, s, makeToys(1, protocol.NextStep, nil))
	ok(c.Make(makeToys(2, protocol.NextStep, nil)))(t)
	wantRefusal(t, failure(c.Make(makeToys(2, protocol.NextStep, fields{"bytes": 1 << 20}))), protocol.OverLimit, "--max-memory")
	if ok(0, s.Close())(t); open != 0 {
		t.Errorf("%d families are left open", open)
	}
}

func TestATextMessageIsRefused(t *testing.T) {
	r := dialRaw(t, start(t, Config{}))
	ok(0, r.WriteMessage(websocket.TextMessage, []byte(`{"op": "list"}`)))(t)
	wantRefusal(t, failure(r.receive()), protocol.BadRequest, "want a binary one")
	ok(r.ask(fields{"op": "list"}))(t)
}

func TestMetricsAndLogs(t *testing.T) {
	var log bytes.Buffer
	s := start(t, Config{Logger: slog.New(slog.NewJSONHandler(&log, nil))})
	c := running(t, s, makeToys(3, protocol.NextStep, nil))
	ok(c.Step([]int{0, 0, 0}))(t)
	ok(c.Step([]int{0, 0, 0}))(t)
	wantRefusal(t, failure(c.Describe()), protocol.Unsupported, "no sampled features")
	wantRefusal(t, failure(c.Render(0, "camera")), protocol.Unsupported, "no picture")

	status, page := get(t, s.PageURL()+"metrics")
	for _, line := range []string{
		"mashgym_steps_total 6", `mashgym_requests_total{op="step"} 2`, `mashgym_requests_total{op="make"} 1`,
		`mashgym_errors_total{code="unsupported"} 2`, "mashgym_connections 1", "mashgym_envs 3",
	} {
		if status != http.StatusOK || !strings.Contains(page, line+"\n") {
			t.Errorf("the metrics lack %s", line)
		}
	}
	c.Close()
	waitForConnections(t, s, 0)
	if held := metric(t, s, "mashgym_envs") + metric(t, s, "mashgym_reserved_bytes"); held != 0 {
		t.Error("a closed connection's batch is still counted")
	}

	ok(0, s.Close())(t)
	type entry struct {
		Msg, Env, Cause string
		Conn            int
	}
	var got []entry
	for line := range bytes.Lines(log.Bytes()) {
		var e entry
		ok(0, json.Unmarshal(line, &e))(t)
		got = append(got, e)
	}
	if want := []entry{{Msg: "connected", Conn: 1}, {Msg: "made", Env: "Toy-v0", Conn: 1}, {Msg: "disconnected", Conn: 1}}; !slices.Equal(got, want) {
		t.Errorf("the log is %+v", got)
	}
}

// FuzzRequest sends one message to a running batch of the real environments.
func FuzzRequest(f *testing.F) {
	small := fields{"width": 16, "height": 12, "features": 50, "debug": true, "max_steps": 2}
	first := ok(msgpack.Marshal(fields{"op": "make", "env": "BlueThenRed-v0", "num_envs": 2, "autoreset": "same_step", "options": small}))(f)
	reset := ok(msgpack.Marshal(fields{"op": "reset", "seeds": []int{1, 2}}))(f)
	f.Add(first)
	for _, request := range []fields{
		{"op": "list", "id": 3},
		{"op": "make", "env": "Gridworld-v0", "options": fields{"level": "S.E", "noise": 0.5}},
		{"op": "make", "env": "Letters-v0", "options": fields{"words": []string{"cat"}}},
		{"op": "reset", "seeds": []any{1, nil}, "mask": []bool{true, false}, "poses": []any{[]float64{2, 2, 1}, nil}},
		{"op": "step", "actions": []int{0, 3}, "shared_offset": nil},
		{"op": "describe"},
		{"op": "render", "index": 1, "view": "camera"},
		{"op": "snapshot"},
		{"op": "restore", "states": []any{[]byte("MGSN"), nil}},
		{"op": "annotate", "text": []any{"a", nil}, "active": []int{0, -1}, "scores": []any{[]int{1, 2, 3, 4}, nil},
			"groups": []fields{{"name": "g", "features": []int{1}}}},
	} {
		f.Add(ok(msgpack.Marshal(request))(f))
	}
	s := start(f, Config{Envs: catalog.All(envs.Config{}), Limits: Limits{BatchSize: 4, FramePixels: 1000, MemoryBytes: 16 << 20}})
	f.Fuzz(func(t *testing.T, request []byte) {
		c := &conn{server: s, log: s.log, decoder: protocol.RequestDecoder{MaxEnvs: 4, MaxNesting: 8}}
		defer func() { c.settle(); c.free(); s.budget.release(c.reserved) }()
		c.answer(message{data: first})
		c.answer(message{data: reset})
		before := ok(c.session.batch.Snapshot())(t)

		var reply fields
		ok(0, msgpack.Unmarshal(c.answer(message{data: request}), &reply))(t)
		if failed, is := reply["error"].(fields); is {
			if failed["code"] == "internal" || !reflect.DeepEqual(ok(c.session.batch.Snapshot())(t), before) {
				t.Fatalf("the failure %v is the server's, or changed the batch", failed)
			}
		}
	})
}
