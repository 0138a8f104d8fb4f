package protocol

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"net"
	"time"

	"github.com/gorilla/websocket"
)

// Client is a connection to a server, and the Batch that its last Make made.
// A Result holds until the next Reset, Step or Restore. A refused request returns an *Error.
// Only Close may be called during another call.
type Client struct {
	address string
	socket  *websocket.Conn
	life    context.Context
	end     context.CancelCauseFunc
	lost    error

	spec    Spec
	request writer
	reply   bytes.Buffer
	results resultDecoder
	local   bool // the server may be able to lend memory
}

// Dial connects to a server at a ws, wss or ws+unix URL, or at HOST:PORT.
// When ctx ends the client closes, which interrupts any call.
func Dial(ctx context.Context, address string, options ...DialOption) (*Client, error) {
	d := newDialer(options)
	socket, err := d.dial(ctx, address)
	if err != nil {
		return nil, err
	}
	c := &Client{address: withoutToken(address), socket: socket, local: !d.socketOnly && Local(socket.NetConn())}
	c.life, c.end = context.WithCancelCause(ctx)
	context.AfterFunc(c.life, func() { socket.Close() })
	return c, nil
}

// Close ends the connection, which frees the batch.
func (c *Client) Close() error {
	goodbye := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "")
	_ = c.socket.WriteControl(websocket.CloseMessage, goodbye, time.Now().Add(time.Second)) // a courtesy
	c.end(net.ErrClosed)
	return nil
}

// List returns the server's environments.
func (c *Client) List() ([]EnvInfo, error) {
	var listing Listing
	err := c.call(fields{"op": OpList}, &listing)
	return listing.Envs, err
}

// Make replaces the connection's batch. The Batch it returns is the client itself.
func (c *Client) Make(m Make) (Batch, error) {
	m.NumEnvs, m.Autoreset = cmp.Or(m.NumEnvs, 1), cmp.Or(m.Autoreset, NextStep)
	var made Made
	request := fields{"op": OpMake, "env": m.Env, "num_envs": m.NumEnvs, "autoreset": m.Autoreset, "options": m.Options}
	if err := c.call(request, &made); err != nil {
		return nil, err
	}
	m.Options = made.Options
	c.spec = Spec{Make: m, ActionSpace: made.ActionSpace, ObservationSpace: made.ObservationSpace, Layout: made.Layout}
	c.results = resultDecoder{shared: c.borrow()}
	if c.lost != nil {
		return nil, c.lost
	}
	return c, nil
}

// Spec describes the batch.
func (c *Client) Spec() Spec { return c.spec }

// Reset starts episodes.
func (c *Client) Reset(r Reset) (*Result, error) {
	request := fields{"op": OpReset}
	if len(r.Seeds) > 0 {
		request["seeds"] = r.Seeds
	}
	if len(r.Mask) > 0 {
		request["mask"] = r.Mask
	}
	if len(r.Poses) > 0 {
		poses := make([][]float64, len(r.Poses))
		for i, p := range r.Poses {
			if p != nil {
				poses[i] = []float64{p.X, p.Z, p.Heading}
			}
		}
		request["poses"] = poses
	}
	if err := c.encode(request); err != nil {
		return nil, err
	}
	return c.result(false)
}

// Step takes one action in each environment.
func (c *Client) Step(actions []int) (*Result, error) {
	w := &c.request
	w.reset(w.buf.Bytes()[:0])
	w.mapLen(2)
	w.text("op")
	w.text(OpStep)
	w.text("actions")
	w.ints(actions)
	return c.result(true)
}

// Describe says what each feature is.
func (c *Client) Describe() (*Description, error) {
	var d Description
	if err := c.call(fields{"op": OpDescribe}, &d); err != nil {
		return nil, err
	}
	return &d, nil
}

// Render pictures one environment. The view is "camera" or "top".
func (c *Client) Render(index int, view string) (*image.RGBA, error) {
	var rendered Rendered
	if err := c.call(fields{"op": OpRender, "index": index, "view": view}, &rendered); err != nil {
		return nil, err
	}
	if picture := rendered.Image.Image(); picture != nil {
		return picture, nil
	}
	return nil, c.malformed(fmt.Errorf("an image of shape %v", rendered.Image.Shape))
}

// Snapshot returns the state of each environment.
func (c *Client) Snapshot() ([][]byte, error) {
	var snapshots Snapshots
	err := c.call(fields{"op": OpSnapshot}, &snapshots)
	return snapshots.States, err
}

// Restore puts environments back in states that Snapshot gave. A nil state leaves that one alone.
func (c *Client) Restore(states [][]byte) (*Result, error) {
	if err := c.encode(fields{"op": OpRestore, "states": states}); err != nil {
		return nil, err
	}
	return c.result(false)
}

// Annotate tells whoever watches the batch what the agent is thinking.
func (c *Client) Annotate(a Annotation) error {
	request := fields{"op": OpAnnotate, "groups": a.Groups, "text": a.Text, "active": a.Active, "scores": a.Scores}
	return c.call(request, &struct{}{})
}

type fields = map[string]any

func (c *Client) encode(request fields) error {
	c.request.reset(c.request.buf.Bytes()[:0])
	return c.request.enc.Encode(request)
}

// call makes any request but those that return a Result.
func (c *Client) call(request fields, reply any) error {
	if err := c.encode(request); err != nil {
		return err
	}
	var message bytes.Buffer
	if err := c.exchange(&message); err != nil {
		return err
	}
	if err := refusal(message.Bytes()); err != nil {
		return err
	}
	return c.malformed(Unmarshal(message.Bytes(), reply))
}

func (c *Client) result(stepped bool) (*Result, error) {
	if c.results.shared != nil {
		c.request.addKey("shared_offset")
		c.request.int(0)
	}
	if err := c.exchange(&c.reply); err != nil {
		return nil, err
	}
	result, err := c.results.decode(c.reply.Bytes(), &c.spec, stepped)
	if err != nil {
		return nil, cmp.Or(refusal(c.reply.Bytes()), c.malformed(err))
	}
	return result, nil
}

// exchange sends the request that has been encoded and reads its reply.
func (c *Client) exchange(reply *bytes.Buffer) error {
	if c.lost != nil {
		return c.lost
	}
	if err := c.socket.WriteMessage(websocket.BinaryMessage, c.request.buf.Bytes()); err != nil {
		return c.lose(err)
	}
	_, message, err := c.socket.NextReader()
	if err != nil {
		return c.lose(err)
	}
	reply.Reset()
	if _, err := reply.ReadFrom(message); err != nil {
		return c.lose(err)
	}
	return nil
}

func (c *Client) lose(err error) error {
	c.end(err)
	c.lost = fmt.Errorf("lost the connection to the server at %s: %w", c.address, context.Cause(c.life))
	return c.lost
}

// refusal is the failure that a reply holds, if any.
func refusal(message []byte) error {
	var r reader
	if r.reset(message); !r.find("error") {
		return nil
	}
	var failure Error
	if Unmarshal(message[r.offset():], &failure) != nil {
		return errors.New("the server sent a malformed error")
	}
	return &failure
}

// malformed hides the type of err, since an *Error would read as a refusal.
func (c *Client) malformed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("malformed reply from the server at %s: %s", c.address, err.Error())
}
