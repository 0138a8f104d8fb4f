package viewer

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"github.com/gorilla/websocket"

	"github.com/mashgym/mashgym/protocol"
)

const (
	frameTime = time.Second / 30
	// A client that steps faster than busyRate a second is taken to want the CPU. The page then
	// rests restFactor times as long as its last frame took, which keeps it to a tenth of a core.
	busyRate   = 100
	restFactor = 9
	// A page is sent the batches and a ping at each heartbeat. One that stays silent for too
	// long, as when its laptop sleeps, is dropped, and so releases its client.
	heartbeat  = time.Second
	maxSilence = 30 * time.Second
	// maxCommand leaves room for a level file.
	maxCommand = 4 << 20
)

// page serves one open page. Only listen runs on another goroutine.
type page struct {
	socket *websocket.Conn
	hub    *Hub
	seat   *Seat
	lost   bool

	// ready is set once the page has painted the last frame, and rest runs until the next is due.
	ready bool
	rest  <-chan time.Time

	// What the page was last sent.
	subject *Subject
	groups  []protocol.Group
	// When the last frame was begun, and how many steps the client had taken.
	drawn time.Time
	steps int64
}

func (p *page) serve(ctx context.Context) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	commands := make(chan []byte)
	go p.listen(ctx, commands)
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()

	p.send(message{Tasks: describeTasks(p.hub.specs)})
	outdated := p.sendBatches()
	for !p.lost {
		var changed signal
		if p.ready && p.rest == nil {
			changed = p.seat.changed
		}
		select {
		case <-ctx.Done():
			return
		case text, open := <-commands:
			if !open {
				return
			}
			p.report(p.obey(text))
		case <-outdated:
			outdated = p.sendBatches()
		case <-beat.C:
			outdated = p.sendBatches()
			_ = p.socket.WriteControl(websocket.PingMessage, nil, time.Now().Add(maxSilence)) // listen notices a failure
		case <-p.rest:
			p.rest = nil
		case <-changed:
			p.report(p.sendFrame())
		}
		p.sendSubject()
	}
}

func (p *page) listen(ctx context.Context, commands chan<- []byte) {
	defer close(commands)
	heard := func(string) error { return p.socket.SetReadDeadline(time.Now().Add(maxSilence)) }
	p.socket.SetReadLimit(maxCommand)
	p.socket.SetPongHandler(heard)
	for heard("") == nil {
		_, text, err := p.socket.ReadMessage()
		if err != nil {
			return
		}
		select {
		case commands <- text:
		case <-ctx.Done():
			return
		}
	}
}

func (p *page) obey(text []byte) error {
	var c command
	if err := json.Unmarshal(text, &c); err != nil {
		return err
	}
	switch c.Op {
	case "next":
		p.ready = true
	case "follow":
		return p.seat.Follow(c.Batch, c.Index)
	case "pace":
		p.seat.SetPace(c.Pace)
	case "step":
		p.seat.Step()
	case "play":
		options := map[string]any{}
		if c.Level != nil {
			options["level"] = c.Level
		} else if c.Map != "" {
			options["map"] = c.Map
		}
		return p.seat.Play(protocol.Make{Env: c.Env, Options: options}, c.Seed)
	case "fork":
		return p.seat.Fork()
	case "restart":
		p.seat.Restart()
	case "act":
		p.seat.Act(c.Action)
	default:
		return fmt.Errorf("unknown op %.40q", c.Op)
	}
	return nil
}

func (p *page) send(m message) {
	p.lost = p.lost || p.socket.SetWriteDeadline(time.Now().Add(maxSilence)) != nil || p.socket.WriteJSON(m) != nil
}

func (p *page) report(err error) {
	if err != nil {
		p.send(message{Error: err.Error()})
	}
}

func (p *page) sendBatches() (outdated <-chan struct{}) {
	batches, outdated := p.hub.live()
	p.send(message{Batches: describeBatches(batches)})
	p.seat.FollowNewest()
	p.sendSubject()
	return outdated
}

func (p *page) sendSubject() {
	if subject := p.seat.Subject(); subject != p.subject {
		p.subject, p.groups = subject, nil
		p.send(message{Subject: describeSubject(subject, p.seat.Pace())})
	}
}

func (p *page) clientIsBusy(now time.Time) bool {
	if p.seat.tap == nil {
		return false
	}
	before, since := p.steps, now.Sub(p.drawn)
	p.steps, p.drawn = p.seat.tap.batch.steps.Load(), now
	return float64(p.steps-before)/float64(p.subject.Of) > busyRate*since.Seconds()
}

func (p *page) sendFrame() error {
	start := time.Now()
	p.rest = time.After(frameTime)
	moment, err := p.seat.Look()
	if moment == nil {
		return err
	}
	f := describeMoment(moment)
	if f.pictures, err = draw(p.subject, moment.Trail); err != nil {
		return err
	}
	if !reflect.DeepEqual(moment.Groups, p.groups) {
		p.groups, f.Groups = moment.Groups, describeGroups(moment.Groups)
	}
	if p.clientIsBusy(start) {
		p.rest = time.After(max(frameTime, restFactor*time.Since(start)))
	}
	p.ready = false
	p.send(message{Frame: f})
	return nil
}
