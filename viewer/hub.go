// Package viewer lets people look into a running server: follow any environment of any
// client, pause or slow that client, and play. It serves the page that does this in a browser.
//
// A Hub hears of every batch. A Seat is one person's place at it, and taps the one
// environment that they follow. A client's goroutine only copies a state into the tap;
// the Seat's goroutine loads that into an environment of its own and draws it.
package viewer

import (
	"cmp"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

// Hub is a server's Watcher and its Page. It relies on the server to turn strangers away.
type Hub struct {
	http.Handler
	specs  []envs.Spec
	limits envs.Limits
	pages  chan struct{} // one for each open page

	mu      sync.Mutex
	batches []*batch // oldest first
	lastID  int
	changed chan struct{} // closed and replaced when a batch comes or goes
}

// New returns a hub for a server with this table and these limits.
func New(specs []envs.Spec, limits envs.Limits) *Hub {
	h := &Hub{specs: specs, limits: limits, pages: make(chan struct{}, maxPages), changed: make(chan struct{})}
	h.Handler = h.routes()
	return h
}

// Watch implements server.Watcher.
func (h *Hub) Watch(session *server.Session) server.BatchWatcher {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastID++
	b := &batch{hub: h, id: h.lastID, session: session}
	b.taps.Store(new([]*tap))
	h.list(append(slices.Clip(h.batches), b))
	return b
}

func (h *Hub) list(batches []*batch) {
	h.batches = batches
	close(h.changed)
	h.changed = make(chan struct{})
}

// live returns the batches, and a channel that is closed once that list is out of date.
func (h *Hub) live() ([]*batch, <-chan struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.batches, h.changed
}

// batch follows one of the server's. With no taps, a step costs it a counter and two loads.
type batch struct {
	hub     *Hub
	id      int
	session *server.Session
	steps   atomic.Int64
	freed   atomic.Bool
	taps    atomic.Pointer[[]*tap] // replaced under mu, never changed

	mu    sync.Mutex
	notes protocol.Annotation
}

// Stepping holds the client before its step, so that a paused page shows an observation
// together with what the agent said about it.
func (b *batch) Stepping(hold server.Hold) {
	for _, t := range *b.taps.Load() {
		t.admit(hold)
	}
}

func (b *batch) Changed(e *server.Event) {
	b.steps.Add(int64(len(e.Actions)))
	for _, t := range *b.taps.Load() {
		t.record(e)
	}
}

func (b *batch) Annotated(a protocol.Annotation) {
	b.mu.Lock()
	keep(&b.notes.Groups, a.Groups)
	keep(&b.notes.Text, a.Text)
	keep(&b.notes.Active, a.Active)
	keep(&b.notes.Scores, a.Scores)
	b.mu.Unlock()
	b.stir()
}

func keep[T any](last *[]T, given []T) {
	if given != nil {
		*last = given
	}
}

func (b *batch) Freed() {
	b.freed.Store(true)
	b.stir()
	b.hub.mu.Lock()
	defer b.hub.mu.Unlock()
	b.hub.list(without(b.hub.batches, b))
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}

// stir tells every follower to look again.
func (b *batch) stir() {
	for _, t := range *b.taps.Load() {
		t.changed.raise()
	}
}

func (b *batch) attach(t *tap) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.taps.Store(new(append(slices.Clip(*b.taps.Load()), t)))
}

func (b *batch) detach(t *tap) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.taps.Store(new(without(*b.taps.Load(), t)))
}

// Notes is what an agent last said about one environment.
type Notes struct {
	Text   string
	Groups []protocol.Group
	// Active is the group being pursued, or -1.
	Active int
	Scores []float64
}

func (b *batch) notesOn(index int) Notes {
	b.mu.Lock()
	defer b.mu.Unlock()
	n := &b.notes
	return Notes{entry(n.Text, index, ""), n.Groups, entry(n.Active, index, -1), entry(n.Scores, index, nil)}
}

func entry[T any](list []T, i int, absent T) T {
	if i < len(list) {
		return list[i]
	}
	return absent
}

// status says how the batch stands for one of its followers.
func (b *batch) status(own *tap) Status {
	var status Status
	for _, t := range *b.taps.Load() {
		switch {
		case !t.currentPace().Paused:
		case t == own:
			status = Paused
		default:
			status = cmp.Or(status, PausedElsewhere)
		}
	}
	if b.freed.Load() {
		return Left
	}
	return cmp.Or(status, Live)
}

// A signal wakes one goroutine, and never blocks the one that raises it.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}
