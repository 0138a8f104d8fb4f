package conformance

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/mashgym/mashgym/protocol"
)

type message = map[string]any

// A probe is one connection. Its methods end the check when the server misbehaves.
type probe struct {
	*Suite
	ctx    context.Context
	socket *websocket.Conn

	// Of the last batch made.
	n, actions int
	space      protocol.Space
}

const (
	patience  = 30 * time.Second
	batchSize = 8
	// The frames asked for are small, and not square so that a swap shows.
	width, height, features = 48, 36, 500
)

func (s *Suite) connect(ctx context.Context) *probe {
	socket, err := protocol.DialSocket(ctx, s.address, s.options...)
	must(err)
	context.AfterFunc(ctx, func() { socket.Close() })
	return &probe{Suite: s, ctx: ctx, socket: socket}
}

// another opens a second connection.
func (p *probe) another() *probe { return p.connect(p.ctx) }

// send takes a message, or bytes to send as they are.
func (p *probe) send(request any) {
	data, raw := request.([]byte)
	if !raw {
		var err error
		data, err = msgpack.Marshal(request)
		must(err)
	}
	must(p.socket.WriteMessage(websocket.BinaryMessage, data))
}

func (p *probe) receive() (reply message) {
	must(p.socket.SetReadDeadline(time.Now().Add(patience)))
	kind, data, err := p.socket.ReadMessage()
	must(err)
	need(kind == websocket.BinaryMessage, "a reply is a text message")
	err = protocol.Unmarshal(data, &reply)
	need(err == nil && reply != nil, "a reply is not a msgpack map with string keys: %v", err)
	return reply
}

func (p *probe) ask(request any) message {
	p.send(request)
	return p.receive()
}

func (p *probe) ok(request message) message {
	reply := p.ask(request)
	need(reply["error"] == nil, "%v failed: %v", request["op"], reply["error"])
	return reply
}

// refused expects a failure whose message has each of the words.
func (p *probe) refused(request any, words ...string) {
	reply := p.ask(request)
	need(reply["error"] != nil, "this was accepted: %.200q", fmt.Sprint(request))
	failure := as[protocol.Error](reply, "error")
	need(failure.Code != "" && failure.Message != "", "an error lacks its code or message: %v", reply)
	for _, word := range words {
		need(strings.Contains(failure.Message, word), "the error %q does not mention %q", failure.Message, word)
	}
}

// as converts one value of a reply.
func as[T any](reply message, key string) (value T) {
	need(reply[key] != nil, "a reply has no %s", key)
	data, err := msgpack.Marshal(reply[key])
	must(err)
	err = msgpack.Unmarshal(data, &value)
	need(err == nil, "%s is not a %T: %v", key, value, err)
	return value
}

// tensor takes a tensor of the given shape and, unless dtype is empty, type.
func tensor(reply message, key string, dtype protocol.DType, shape ...int) protocol.Tensor {
	t := anyTensor(reply, key)
	need((dtype == "" || t.DType == dtype) && slices.Equal(t.Shape, shape), "%s is %s %v, want %s %v", key, t.DType, t.Shape, dtype, shape)
	return t
}

func anyTensor(reply message, key string) protocol.Tensor {
	t := as[protocol.Tensor](reply, key)
	_, isBin := as[message](reply, key)["data"].([]byte)
	need(isBin && t.Valid() && len(t.Shape) > 0, "%s is not a tensor with a bin that fits %s %v", key, t.DType, t.Shape)
	return t
}

func same(a, b any) bool { return reflect.DeepEqual(a, b) }

func (p *probe) has(option string) bool {
	_, ok := p.Env.Options[option]
	return ok
}

func (p *probe) needOptions(options ...string) {
	for _, option := range options {
		skipUnless(p.has(option), "the environment has no option "+option)
	}
}

// makeRequest asks for n environments with small frames.
func (p *probe) makeRequest(n int, autoreset string, options message) message {
	all := message{"width": width, "height": height, "features": features}
	maps.DeleteFunc(all, func(name string, _ any) bool { return !p.has(name) })
	maps.Copy(all, options)
	return message{"op": "make", "env": p.Env.ID, "num_envs": n, "autoreset": autoreset, "options": all}
}

func (p *probe) make(n int, autoreset string, options message) message {
	reply := p.ok(p.makeRequest(n, autoreset, options))
	p.n, p.actions, p.space = n, as[protocol.Space](reply, "action_space").N, as[protocol.Space](reply, "observation_space")
	need(p.actions > 0, "the action space is not discrete")
	return reply
}

// start makes the usual batch and resets it with the seeds 1, 2 and so on.
func (p *probe) start(autoreset string, options message) message {
	p.make(batchSize, autoreset, options)
	return p.reset(1)
}

// brief is the options for episodes of at most so many steps, where the environment has any.
func (p *probe) brief(steps int) message {
	if p.has("max_steps") {
		return message{"max_steps": steps}
	}
	return nil
}

func (p *probe) reset(firstSeed uint64) message {
	return p.ok(message{"op": "reset", "seeds": protocol.Seeded(firstSeed, p.n).Seeds})
}

// stepRequest has every environment take the same action, which varies with t.
func (p *probe) stepRequest(t int) message {
	return message{"op": "step", "actions": slices.Repeat([]int{(t*t + t/3) % p.actions}, p.n)}
}

func (p *probe) step(t int) message { return p.ok(p.stepRequest(t)) }

// play takes a few steps and returns their replies.
func (p *probe) play() (replies []message) {
	for t := range 12 {
		replies = append(replies, p.step(t))
	}
	return replies
}

// ended lists the environments whose episodes a step ended.
func (p *probe) ended(reply message) (rows []int) {
	terminated, truncated := tensor(reply, "terminated", protocol.Bool, p.n), tensor(reply, "truncated", protocol.Bool, p.n)
	for i := range p.n {
		if terminated.Bool(i) || truncated.Bool(i) {
			rows = append(rows, i)
		}
	}
	return rows
}

// playToEnd steps until an episode ends, and returns that step's number and reply.
func (p *probe) playToEnd() (int, message) {
	for t := range 5000 {
		if reply := p.step(t); len(p.ended(reply)) > 0 {
			return t, reply
		}
	}
	skipUnless(false, "no episode ended in 5000 steps")
	return 0, nil
}

// rows checks an observation and its info against the space, and returns the bytes of each of their n rows.
func (p *probe) rows(reply message, obsKey, infoKey string, n int) []string {
	var tensors []protocol.Tensor
	for _, part := range p.space.Parts() {
		from, key := reply, obsKey
		if part.Name != "" {
			from, key = as[message](reply, obsKey), part.Name
		}
		tensors = append(tensors, tensor(from, key, part.DType, append([]int{n}, part.Shape...)...))
	}
	info := as[message](reply, infoKey)
	tensor(info, "success", protocol.Bool, n)
	for _, key := range slices.Sorted(maps.Keys(info)) {
		t := anyTensor(info, key)
		need(t.Shape[0] == n, "%s.%s has %d rows, want %d", infoKey, key, t.Shape[0], n)
		tensors = append(tensors, t)
	}
	rows := make([]string, n)
	for i := range rows {
		for _, t := range tensors {
			rows[i] += string(t.Row(i))
		}
	}
	return rows
}

// seen is rows for a reply's own obs and info.
func (p *probe) seen(reply message) []string { return p.rows(reply, "obs", "info", p.n) }

// mask is true for the given rows.
func (p *probe) mask(rows ...int) []bool {
	mask := make([]bool, p.n)
	for _, i := range rows {
		mask[i] = true
	}
	return mask
}
