package conformance

import (
	"math"
	"slices"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/mashgym/mashgym/protocol"
)

var messageChecks = []Check{
	{"list", "list gives each environment's id, description, maps and options", func(p *probe) {
		for _, env := range as[[]message](p.ok(message{"op": "list"}), "envs") {
			need(as[string](env, "id") != "", "an id is empty")
			as[string](env, "description")
			as[[]string](env, "maps")
			as[message](env, "options")
		}
	}},
	{"id", "an integer id is echoed, by a failure too", func(p *probe) {
		p.make(batchSize, "next_step", nil)
		for _, op := range []string{"list", "reset", "no_such_op"} {
			for _, id := range []int64{0, -7, math.MaxInt64} {
				got := as[int64](p.ask(message{"op": op, "id": id}), "id")
				need(got == id, "%s echoed %d for %d", op, got, id)
			}
		}
	}},
	{"send-ahead", "requests sent ahead get one reply each, in order", func(p *probe) {
		p.start("next_step", nil)
		want := p.play()
		p.reset(1)
		for t := range want {
			p.send(p.stepRequest(t))
		}
		for t := range want {
			need(same(p.receive(), want[t]), "reply %d is not the one given when waiting for each", t)
		}
	}},
	{"malformed", "a message that is not one msgpack map is a failure, and the connection stays usable", func(p *probe) {
		list := "\x81\xa2op\xa4list"
		for _, bad := range []string{"", "\xc1", "\x93\x01\x02\x03", "\x81\x01\x02", list[:len(list)-1], list + list} {
			p.refused([]byte(bad))
		}
		p.ok(message{"op": "list"})
	}},
	{"false-length", "a short message that claims a huge value is refused at once", func(p *probe) {
		p.start("next_step", nil)
		p.refused([]byte("\x82\xa2op\xa4step\xa7actions\xdd\xff\xff\xff\xff"))
		p.refused([]byte("\x81\xa2op\xdb\xff\xff\xff\xff"))
		p.step(0)
	}},
	{"unknown-op", "a missing or unknown op is a failure that says what is allowed", func(p *probe) {
		p.refused(message{}, "op")
		p.refused(message{"op": "leap"}, "op", "step")
	}},
	{"unknown-field", "an unknown field is a failure that names it", func(p *probe) {
		p.start("next_step", nil)
		p.refused(message{"op": "list", "colour": 1}, "colour")
		p.refused(message{"op": "reset", "seed": 1}, "seed", "seeds")
	}},
	{"unknown-env", "an unknown environment is a failure that lists the known ones", func(p *probe) {
		p.refused(message{"op": "make", "env": "NoSuchEnv-v0"}, "env", p.Env.ID)
	}},
	{"unknown-option", "an unknown option is a failure that names it", func(p *probe) {
		p.refused(p.makeRequest(1, "next_step", message{"no_such_option": 1}), "no_such_option")
	}},
	{"bad-value", "a value of the wrong type, range or length is a failure that names its field", func(p *probe) {
		p.refused(p.makeRequest(0, "next_step", nil), "num_envs")
		p.refused(p.makeRequest(1, "never", nil), "autoreset", "same_step")
		p.make(1, "next_step", nil)
		p.reset(1)
		for _, actions := range []any{nil, "0", []int{}, []int{0, 0}, []int{-1}, []int{p.actions}, []float64{0.5}} {
			p.refused(message{"op": "step", "actions": actions}, "actions")
		}
		p.refused(message{"op": "reset", "seeds": []int{1, 2}}, "seeds")
		p.refused(message{"op": "reset", "mask": []string{"yes"}}, "mask")
	}},
	{"failure-changes-nothing", "a failed request leaves the batch as it was", func(p *probe) {
		p.start("next_step", nil)
		want := p.play()
		p.reset(1)
		actions := make([]int, p.n)
		actions[p.n-1] = p.actions
		p.refused(message{"op": "step", "actions": actions})
		p.refused(message{"op": "reset", "seeds": protocol.Seeded(9, p.n).Seeds, "mask": []bool{true}})
		p.refused(p.makeRequest(1, "next_step", message{"no_such_option": 1}))
		need(same(p.play(), want), "steps differ after failed requests")
	}},
	{"integer-widths", "an integer of any width is accepted", func(p *probe) {
		p.make(1, "next_step", nil)
		want := p.reset(1)
		zeros := "\x00\x00\x00\x00\x00\x00\x00"
		for k, size := range []int{1, 2, 4, 8} {
			for _, code := range []byte{0xcc, 0xd0} { // unsigned and signed
				one := append(append([]byte{code + byte(k)}, zeros[:size-1]...), 1)
				got := p.ok(message{"op": "reset", "seeds": []msgpack.RawMessage{one}})
				need(same(got, want), "the seed % x is not taken for 1", one)
			}
		}
	}},
	{"nil-is-absent", "nil means absent", func(p *probe) {
		want := p.ok(message{"op": "make", "env": p.Env.ID})
		got := p.ok(message{"op": "make", "env": p.Env.ID, "num_envs": nil, "autoreset": nil, "options": nil, "id": nil})
		need(same(got, want), "make differs when its fields are nil")
		p.ok(message{"op": "reset", "seeds": nil, "mask": nil, "poses": nil})
	}},
	{"make-defaults", "make gives one environment, its spaces, its layout, and options with the defaults filled in", func(p *probe) {
		made := p.ok(message{"op": "make", "env": p.Env.ID})
		options := as[protocol.Options](made, "options")
		need(same(options, p.Env.Options), "the options are %v, but list says %v", options, p.Env.Options)
		as[string](made, "layout")
		need(as[protocol.Space](made, "action_space").Type == protocol.Discrete, "the action space is not discrete")
		p.n, p.space = 1, as[protocol.Space](made, "observation_space")
		p.seen(p.reset(1))
		again := p.ok(message{"op": "make", "env": p.Env.ID, "options": options})
		need(same(as[protocol.Options](again, "options"), options) && again["layout"] == made["layout"], "the filled-in options make another batch")
	}},
	{"make-replaces", "make replaces the connection's batch", func(p *probe) {
		p.start("next_step", nil)
		p.make(2, "next_step", nil)
		p.refused(p.stepRequest(0))
		p.seen(p.reset(1))
	}},
	{"order", "reset before make, and step before reset, are failures", func(p *probe) {
		p.refused(message{"op": "reset"})
		p.make(1, "next_step", nil)
		p.refused(p.stepRequest(0))
	}},
	{"own-batch", "each connection has its own batch", func(p *probe) {
		p.start("next_step", nil)
		other := p.another()
		other.refused(p.stepRequest(0))
		other.start("next_step", nil)
		need(same(p.play(), other.play()), "two connections with the same seeds differ")
	}},
	{"step-shapes", "a step gives obs and info that fit the space, a float32 reward and bool flags, batch first", func(p *probe) {
		p.start("next_step", nil)
		reply := p.step(0)
		p.seen(reply)
		p.ended(reply)
		tensor(reply, "reward", protocol.Float32, p.n)
	}},
	{"describe", "describe gives each feature's heuristic and pixel", func(p *probe) {
		p.needOptions("features", "width", "height")
		p.make(1, "next_step", nil)
		reply := p.ok(message{"op": "describe"})
		for key, limit := range map[string]int{"heuristic": len(as[[]string](reply, "heuristics")), "x": width, "y": height} {
			values := tensor(reply, key, "", features).Ints()
			need(slices.Min(values) >= 0 && slices.Max(values) < limit, "%s is not within 0 to %d", key, limit-1)
		}
	}},
	{"render", "render gives a picture of height x width x 3 for either view, and changes nothing", func(p *probe) {
		p.needOptions("width", "height")
		p.start("next_step", nil)
		first := tensor(p.ok(message{"op": "render"}), "image", protocol.Uint8, height, width, 3)
		last := tensor(p.ok(message{"op": "render", "index": p.n - 1, "view": "camera"}), "image", protocol.Uint8, height, width, 3)
		top := anyTensor(p.ok(message{"op": "render", "view": "top"}), "image")
		need(top.Image() != nil, "the top view is %s %v", top.DType, top.Shape)
		need(!same(first, last) && !same(first, top), "index or view makes no difference")
		p.refused(message{"op": "render", "index": p.n}, "index")
		p.refused(message{"op": "render", "view": "side"}, "view", "top")
		got := p.play()
		p.reset(1)
		need(same(got, p.play()), "steps differ after render")
	}},
}
