package viewer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

// Status says in a word or two what the environment in view is doing.
type Status string

// The statuses: first of a client that is followed, then of a game.
const (
	Live            Status = "live"
	Paused          Status = "paused"
	PausedElsewhere Status = "paused by another viewer"
	Left            Status = "client left"

	Playing   Status = "playing"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
)

// Seat is one person's place at a hub, where they follow a client or play. It is for one goroutine.
type Seat struct {
	hub     *Hub
	changed signal
	subject *Subject
	tap     *tap  // nil in play
	game    Trace // in play
}

// Subject is the environment in view. Each choice of one makes a new Subject.
type Subject struct {
	ID string
	// Batch numbers the client's batch from 1, and is zero in play. The environment is at Index of Of.
	Batch, Index, Of int
	Family           *envs.Family
	// Env is the seat's own. Look brings it up to date.
	Env envs.Env

	defaults map[string]any
}

func (s Subject) at(batch, index, of int) *Subject {
	s.Batch, s.Index, s.Of = batch, index, of
	return &s
}

// Moment is all there is to show beside the Subject's state.
type Moment struct {
	Trace
	Notes
	Status Status
}

// Sit takes a seat, which must be closed.
func (h *Hub) Sit() *Seat { return &Seat{hub: h, changed: newSignal()} }

// Subject is nil until something has been followed or played.
func (s *Seat) Subject() *Subject { return s.subject }

// Close releases the client that was followed.
func (s *Seat) Close() {
	if s.tap != nil {
		s.tap.batch.detach(s.tap)
		s.tap.setPace(Pace{}, 0)
	}
	if s.subject != nil {
		closeFamily(s.subject.Family)
	}
	s.subject, s.tap = nil, nil
}

func closeFamily(f *envs.Family) {
	if f.Close != nil {
		f.Close()
	}
}

// open makes a family for the seat alone, so that its picture outlasts the client's batch.
func (h *Hub) open(id string, options map[string]any) (*Subject, error) {
	spec, err := server.FindEnv(h.specs, id)
	if err != nil {
		return nil, err
	}
	family, err := spec.Open(options, h.limits)
	if err != nil {
		return nil, err
	}
	return &Subject{ID: id, Of: 1, Family: family, Env: family.New(), defaults: spec.Defaults}, nil
}

// Follow turns to one environment of a batch. The pace lasts for as long as the batch is the same.
func (s *Seat) Follow(id, index int) error {
	batches, _ := s.hub.live()
	i := slices.IndexFunc(batches, func(b *batch) bool { return b.id == id })
	if i < 0 {
		return errors.New("that client has left")
	}
	b, spec := batches[i], batches[i].session.Spec
	if index < 0 || index >= spec.NumEnvs {
		return fmt.Errorf("the environment must be from 0 to %d, not %d", spec.NumEnvs-1, index)
	}
	if s.tap == nil || s.tap.batch != b {
		subject, err := s.hub.open(spec.Env, spec.Options)
		if err != nil {
			return err
		}
		s.Close()
		s.subject, s.tap = subject, &tap{batch: b, changed: s.changed, eased: newSignal()}
		b.attach(s.tap)
	}
	s.subject = s.subject.at(id, index, spec.NumEnvs)
	s.tap.point(index)
	return nil
}

// FollowNewest turns to the newest batch, unless the seat is in play or follows a live one.
func (s *Seat) FollowNewest() {
	batches, _ := s.hub.live()
	if len(batches) > 0 && (s.subject == nil || s.tap != nil && s.tap.batch.freed.Load()) {
		_ = s.Follow(batches[len(batches)-1].id, 0) // it fails if that client has just left too
	}
}

// FollowNext turns to the next batch, and from the newest to the oldest.
func (s *Seat) FollowNext() {
	if batches, _ := s.hub.live(); len(batches) > 0 && s.subject != nil {
		next := slices.IndexFunc(batches, func(b *batch) bool { return b.id > s.subject.Batch })
		_ = s.Follow(batches[max(next, 0)].id, 0) // as in FollowNewest
	}
}

// Pace is how fast this seat lets the client step.
func (s *Seat) Pace() Pace {
	if s.tap == nil {
		return Pace{}
	}
	return s.tap.currentPace()
}

// SetPace pauses, slows or releases the client, with its whole batch.
func (s *Seat) SetPace(pace Pace) {
	if s.tap != nil {
		s.tap.setPace(pace, 0)
	}
}

// Step pauses the client, and lets it take one step.
func (s *Seat) Step() {
	if s.tap != nil {
		s.tap.setPace(Pace{Paused: true, Rate: s.Pace().Rate}, 1)
	}
}

// Play starts a game in an environment that no client shares.
func (s *Seat) Play(m protocol.Make, seed uint64) error {
	subject, err := s.hub.open(m.Env, m.Options)
	if err != nil {
		return err
	}
	subject.Env.Seed(seed)
	s.Close()
	s.subject, s.game = subject, Trace{}
	s.Restart()
	return nil
}

// Fork releases the client, and starts a game from the state in view.
func (s *Seat) Fork() error {
	moment, err := s.Look()
	if moment == nil {
		return err
	}
	subject := s.subject.at(0, 0, 1)
	s.subject = nil // so that the family stays open
	s.Close()
	s.subject, s.game = subject, moment.Trace
	s.game.Episodes = nil
	s.changed.raise()
	return nil
}

func (s *Seat) playing() bool { return s.subject != nil && s.tap == nil }

// Restart starts a game's next episode.
func (s *Seat) Restart() {
	if s.playing() {
		s.subject.Env.Reset()
		s.game.begin(false)
		s.game.visit(s.subject.Env)
		s.changed.raise()
	}
}

// Act takes an action in a game. It ignores one that the game lacks, and all after the episode's end.
func (s *Seat) Act(action int) {
	if s.playing() && !s.game.Ended && action >= 0 && action < len(s.subject.Family.Actions) {
		env := s.subject.Env
		outcome := env.Step(action)
		s.game.step(action, outcome, env.Success())
		s.game.visit(env)
		s.changed.raise()
	}
}

// Look brings the Subject's Env up to date. It returns nil while there is nothing to see.
func (s *Seat) Look() (*Moment, error) {
	if s.playing() {
		status := Playing
		if s.game.Ended {
			status = map[bool]Status{true: Succeeded, false: Failed}[s.game.Success]
		}
		return &Moment{s.game.clone(), Notes{Active: -1}, status}, nil
	}
	if s.tap == nil {
		return nil, nil
	}
	state, trace := s.tap.read()
	if state == nil {
		return nil, nil
	}
	if err := s.subject.Env.SetState(state); err != nil {
		return nil, fmt.Errorf("%s cannot load its own state: %w", s.subject.ID, err)
	}
	return &Moment{trace, s.tap.batch.notesOn(s.subject.Index), s.tap.batch.status(s.tap)}, nil
}
