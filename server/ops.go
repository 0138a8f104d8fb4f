package server

import (
	"cmp"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/internal/version"
	"github.com/mashgym/mashgym/protocol"
)

// dispatch serves a well-formed request and encodes its reply.
func (c *conn) dispatch(q *protocol.Request) ([]byte, error) {
	var body any
	var err error
	switch {
	case q.Op == protocol.OpList:
		body = List(c.server.config.Envs)
	case q.Op == protocol.OpMake:
		body, err = c.make(q.Make)
	case c.session == nil:
		err = protocol.Errorf(protocol.OutOfOrder, "%s: the connection has no batch yet: send make first", q.Op)
	case q.Op == protocol.OpStep, q.Op == protocol.OpReset, q.Op == protocol.OpRestore:
		return c.change(q)
	case q.Op == protocol.OpShare:
		body, err = c.share()
	case q.Op == protocol.OpAnnotate:
		body, err = struct{}{}, c.annotate(q.Annotation)
	default:
		return c.show(q)
	}
	if err != nil {
		return nil, err
	}
	return protocol.EncodeReply(q.ID, body)
}

// List is the reply that a server with this table gives to list.
func List(table []envs.Spec) protocol.Listing {
	listing := protocol.Listing{Envs: []protocol.EnvInfo{}, Version: version.String()}
	for _, row := range table {
		listing.Envs = append(listing.Envs, protocol.EnvInfo{
			ID: row.ID, Description: row.Description, Maps: append([]string{}, row.Maps...), Options: row.Defaults,
		})
	}
	return listing
}

func (c *conn) make(m protocol.Make) (*protocol.Made, error) {
	plan, err := c.plan(m)
	if err != nil {
		return nil, err
	}
	c.free()
	spec := plan.spec
	c.session = &Session{Conn: c.id, Remote: c.remote, Spec: spec, Family: plan.family, batch: plan.build()}
	c.server.metrics.envs.Add(float64(spec.NumEnvs))
	c.log.Info("made", "env", spec.Env, "num_envs", spec.NumEnvs, "autoreset", spec.Autoreset, "bytes", plan.bytes)
	for _, watcher := range c.server.config.Watchers {
		if w := watcher.Watch(c.session); w != nil {
			c.watchers = append(c.watchers, w)
		}
	}
	return &protocol.Made{
		ActionSpace: spec.ActionSpace, ObservationSpace: spec.ObservationSpace, Options: spec.Options, Layout: spec.Layout,
		NumEnvs: spec.NumEnvs, Autoreset: spec.Autoreset, ActionNames: plan.family.Actions, Views: c.session.batch.views(),
	}, nil
}

// plan checks a make, and reserves its memory in place of the present batch's.
func (c *conn) plan(m protocol.Make) (*plan, error) {
	s := c.server
	// A family is built before it can be charged, so only a few may be under way.
	s.opening <- struct{}{}
	defer func() { <-s.opening }()
	plan, err := planBatch(s.config.Envs, m, s.limits)
	if err != nil {
		return nil, err
	}
	if err := s.budget.change(plan.bytes - c.reserved); err != nil {
		plan.abandon()
		return nil, blame(protocol.OverLimit, "num_envs", err)
	}
	c.reserved = plan.bytes
	return plan, nil
}

// change serves a reset, step or restore.
func (c *conn) change(q *protocol.Request) ([]byte, error) {
	if q.Op == protocol.OpStep {
		for _, w := range c.watchers {
			w.Stepping(c.hold)
		}
	}
	c.session.mu.Lock()
	defer c.session.mu.Unlock()
	result, err := c.apply(q)
	if err != nil {
		return nil, err
	}
	if q.Op == protocol.OpStep {
		c.server.metrics.steps.Add(float64(len(q.Actions)))
	}
	c.event = Event{Op: q.Op, Actions: q.Actions, Result: result, Batch: c.session.batch}
	for _, w := range c.watchers {
		w.Changed(&c.event)
	}
	return c.session.batch.frame.Encode(q.ID, result), nil
}

func (c *conn) apply(q *protocol.Request) (*protocol.Result, error) {
	b := c.session.batch
	if q.SharedOffset >= 0 {
		memory, err := c.shared.region(q.SharedOffset, b.frame.SharedBytes())
		if err != nil {
			return nil, blame(protocol.BadRequest, "shared_offset", err)
		}
		b.share(memory, q.SharedOffset)
	} else if c.sharing {
		b.share(nil, -1)
	}
	c.sharing = q.SharedOffset >= 0

	switch q.Op {
	case protocol.OpStep:
		return b.Step(q.Actions)
	case protocol.OpReset:
		return b.Reset(q.Reset)
	default:
		return b.Restore(q.States)
	}
}

// show serves the ops that only read a batch. Their replies are charged, as a client may leave them unread.
func (c *conn) show(q *protocol.Request) (reply []byte, err error) {
	var body any
	if c.session.Inspect(func(b *Batch) { body, err = look(b, q) }); err != nil {
		return nil, err
	}
	if reply, err = protocol.EncodeReply(q.ID, body); err != nil || len(reply) <= smallMessage {
		return reply, err
	}
	if err := c.server.budget.change(len(reply)); err != nil {
		return nil, blame(protocol.OverLimit, q.Op, err)
	}
	c.charged += len(reply)
	return reply, nil
}

func look(b *Batch, q *protocol.Request) (any, error) {
	switch q.Op {
	case protocol.OpDescribe:
		return b.Describe()
	case protocol.OpSnapshot:
		states, err := b.Snapshot()
		return protocol.Snapshots{States: states}, err
	default:
		picture, err := b.Render(q.Index, cmp.Or(q.View, envs.CameraView))
		if err != nil {
			return nil, err
		}
		return protocol.Rendered{Image: protocol.ImageTensor(picture)}, nil
	}
}

func (c *conn) annotate(a protocol.Annotation) error {
	if err := c.session.batch.checkAnnotation(a, c.groups); err != nil {
		return err
	}
	if a.Groups != nil {
		c.groups = len(a.Groups)
	}
	for _, w := range c.watchers {
		w.Annotated(a)
	}
	return nil
}
