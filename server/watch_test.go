package server

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/mashgym/mashgym/protocol"
)

// spy follows a single connection.
type spy struct {
	session      atomic.Pointer[Session]
	heard        []string
	paused       atomic.Bool
	held, resume chan bool
}

func newSpy() *spy { return &spy{held: make(chan bool, 1), resume: make(chan bool)} }

func (w *spy) hear(a ...any)                   { w.heard = append(w.heard, fmt.Sprint(a...)) }
func (w *spy) Annotated(a protocol.Annotation) { w.hear(a.Text) }
func (w *spy) Freed()                          { w.hear("freed") }
func (w *spy) Changed(e *Event)                { w.hear(e.Op, e.Actions, e.Batch.Began(0), e.Batch.Began(1)) }

func (w *spy) Watch(s *Session) BatchWatcher {
	w.session.Store(s)
	w.hear("made ", s.Spec.NumEnvs)
	return w
}

func (w *spy) Stepping(hold Hold) {
	if w.paused.Load() {
		gone := hold()
		w.held <- true
		select {
		case <-gone:
		case <-w.resume:
		}
	}
}

func TestAWatcherHearsEverythingButFailures(t *testing.T) {
	w := newSpy()
	s := start(t, Config{Watchers: []Watcher{w}})
	c := running(t, s, makeToys(2, protocol.SameStep, nil))
	first := w.session.Load()
	ok(c.Step([]int{wait, win}))(t)
	wantRefusal(t, failure(c.Step([]int{wait})), protocol.BadRequest, "actions")
	ok(0, c.Annotate(protocol.Annotation{Text: []string{"a", "b"}}))(t)
	ok(c.Restore([][]byte{ok(c.Snapshot())(t)[0], nil}))(t)

	var steps uint64
	first.Inspect(func(b *Batch) { steps = b.Env(0).(*toy).state.Steps })
	ok(c.Make(makeToys(3, protocol.SameStep, nil)))(t)
	if steps != 1 || first.Inspect(func(*Batch) { t.Error("a freed batch was inspected") }) {
		t.Errorf("Inspect saw %d steps", steps)
	}
	ok(0, s.Close())(t)
	want := []string{"made 2", "reset[] true true", "step[0 1] false true", "[a b]", "restore[] true false", "freed", "made 3", "freed"}
	if !slices.Equal(w.heard, want) {
		t.Errorf("the watcher heard %q", w.heard)
	}
}

func TestAHeldClientGetsPongsAndLosesNoRequest(t *testing.T) {
	w := newSpy()
	r := dialRaw(t, start(t, Config{Watchers: []Watcher{w}})).start(2, nil)
	w.paused.Store(true)
	const ahead = 5
	for id := range ahead {
		r.send(fields{"op": "step", "actions": []int{wait, wait}, "id": id})
	}
	<-w.held
	if !w.session.Load().Inspect(func(*Batch) {}) {
		t.Error("a held batch cannot be inspected")
	}
	r.SetPongHandler(func(string) error {
		w.paused.Store(false)
		w.resume <- true
		return nil
	})
	ok(0, r.WriteControl(websocket.PingMessage, nil, time.Time{}))(t)
	for id := range 2 * ahead {
		if id >= ahead {
			r.send(fields{"op": "step", "actions": []int{wait, wait}, "id": id})
		}
		if reply := ok(r.receive())(t); fmt.Sprint(reply["id"]) != fmt.Sprint(id) {
			t.Fatalf("reply %d has the id %v", id, reply["id"])
		}
	}
}

func TestAHoldEndsWithTheClientOrTheServer(t *testing.T) {
	for _, clientLeaves := range []bool{true, false} {
		w := newSpy()
		s := start(t, Config{Watchers: []Watcher{w}})
		r := dialRaw(t, s).start(2, nil)
		w.paused.Store(true)
		r.send(fields{"op": "step", "actions": []int{wait, wait}})
		r.send(fields{"op": "restore", "states": [][]byte{make([]byte, 2*smallMessage), nil}})
		<-w.held
		if clientLeaves {
			r.Close()
		} else {
			ok(0, s.Close())(t)
		}
		waitForConnections(t, s, 0)
	}
}
