package conformance

import (
	"bytes"
	"math"
	"slices"

	"github.com/mashgym/mashgym/protocol"
)

// observe starts a batch with one kind of observation, and returns its first.
func (p *probe) observe(kind string, dtype protocol.DType, shape ...int) protocol.Tensor {
	p.needOptions("observation", "width", "height")
	reply := p.start("next_step", message{"observation": kind})
	p.seen(reply)
	return tensor(reply, "obs", dtype, append([]int{p.n}, shape...)...)
}

func (p *probe) pose(reply message) protocol.Tensor {
	return tensor(as[message](reply, "info"), "pose", "", p.n, 3)
}

// The options of the 3D environments.
var optionChecks = []Check{
	{"features", "features are one uint8 each, from a sample that only feature_seed changes", func(p *probe) {
		p.needOptions("features", "feature_seed")
		p.observe("features", protocol.Uint8, features)
		describe := message{"op": "describe"}
		sample := p.ok(describe)
		p.reset(100)
		need(same(p.ok(describe), sample), "an episode's seed changed the sample")
		p.make(1, "next_step", message{"feature_seed": 1})
		need(!same(p.ok(describe), sample), "feature_seed did not change the sample")
	}},
	{"features-unobserved", "the number of features is checked only when they are observed", func(p *probe) {
		p.needOptions("observation", "features")
		p.refused(p.makeRequest(1, "next_step", message{"features": 1 << 30}), "features")
		p.make(1, "next_step", message{"features": 1 << 30, "observation": "rgb"})
	}},
	{"rgb", "rgb is uint8, height x width x 3, and is what render shows", func(p *probe) {
		obs := p.observe("rgb", protocol.Uint8, height, width, 3)
		picture := anyTensor(p.ok(message{"op": "render", "index": 1}), "image")
		need(bytes.Equal(picture.Data, obs.Row(1)), "render differs from the observation")
	}},
	{"depth", "depth is float32 metres, height x width", func(p *probe) {
		obs := p.observe("depth", protocol.Float32, height, width)
		for i := range obs.Len() {
			need(obs.Float(i) >= p.space.Low && obs.Float(i) <= p.space.High, "a depth of %v is outside the space", obs.Float(i))
		}
	}},
	{"segmentation", "segmentation is one class for each pixel", func(p *probe) {
		classes := p.observe("segmentation", "", height, width).Ints()
		need(slices.Min(classes) < slices.Max(classes), "every pixel has one class")
		need(float64(slices.Max(classes)) <= p.space.High, "a class is outside the space")
	}},
	{"dict", "a list of observations gives a dict of them", func(p *probe) {
		rgb, depth := p.observe("rgb", "", height, width, 3), p.observe("depth", "", height, width)
		reply := p.start("next_step", message{"observation": []string{"rgb", "depth"}})
		need(p.space.Type == protocol.Dict, "the space is %s", p.space.Type)
		p.seen(reply)
		want := map[string]protocol.Tensor{"rgb": rgb, "depth": depth}
		need(same(as[map[string]protocol.Tensor](reply, "obs"), want), "the dict differs from its parts alone")
	}},
	{"layout", "layout differs whenever the observation's entries mean something else", func(p *probe) {
		p.needOptions("observation", "feature_seed", "width")
		layouts := map[string]bool{}
		for _, options := range []message{nil, {"feature_seed": 1}, {"width": width + 1}, {"observation": "depth"}, {"observation": "segmentation"}} {
			layout := as[string](p.make(1, "next_step", options), "layout")
			need(!layouts[layout], "%v does not change the layout", options)
			layouts[layout] = true
		}
	}},
	{"max-steps", "an episode is truncated after max_steps", func(p *probe) {
		p.needOptions("max_steps")
		p.start("disabled", p.brief(2))
		first := p.step(0)
		need(!slices.Contains(anyTensor(first, "truncated").Ints(), 1), "an episode was truncated early")
		p.ok(message{"op": "reset", "mask": p.mask(p.ended(first)...)})
		need(len(p.ended(p.step(1))) >= p.n-len(p.ended(first)), "an episode went on")
	}},
	{"frame-skip", "frame_skip repeats the action, sums the rewards and stops at an episode's end", func(p *probe) {
		p.needOptions("frame_skip", "max_steps")
		const steps = 3
		plain := p.another()
		plain.make(1, "disabled", p.brief(steps))
		p.make(1, "disabled", message{"frame_skip": steps + 2, "max_steps": steps})
		for action := range p.actions {
			step := message{"op": "step", "actions": []int{action}}
			plain.reset(1)
			p.reset(1)
			var want message
			var sum float64
			for want == nil || len(plain.ended(want)) == 0 {
				want = plain.ok(step)
				sum += anyTensor(want, "reward").Float(0)
			}
			got := p.ok(step)
			need(same(p.seen(got), plain.seen(want)) && len(p.ended(got)) == 1, "action %d ends elsewhere than when repeated by hand", action)
			need(math.Abs(anyTensor(got, "reward").Float(0)-sum) < 1e-4, "the reward is not the sum, %v", sum)
		}
	}},
	{"teacher", "teacher adds info.teacher_action", func(p *probe) {
		p.needOptions("teacher")
		need(as[message](p.start("next_step", nil), "info")["teacher_action"] == nil, "it is there unasked")
		info := as[message](p.start("next_step", message{"teacher": true}), "info")
		p.ok(message{"op": "step", "actions": tensor(info, "teacher_action", "", p.n).Ints()})
	}},
	{"debug", "debug adds info.pose and info.targets", func(p *probe) {
		p.needOptions("debug")
		plain := as[message](p.start("next_step", nil), "info")
		need(plain["pose"] == nil && plain["targets"] == nil, "they are there unasked")
		reply := p.start("next_step", message{"debug": true})
		p.seen(reply)
		p.pose(reply)
		anyTensor(as[message](reply, "info"), "targets")
	}},
	{"poses", "a start pose is honoured, an integer serves for a float, and an impossible pose is a failure", func(p *probe) {
		p.needOptions("debug")
		drawn := p.pose(p.start("next_step", message{"debug": true}))
		x, z := drawn.Float(0), drawn.Float(1)
		poses := make([]any, p.n)
		reset := message{"op": "reset", "seeds": protocol.Seeded(1, p.n).Seeds, "poses": poses}
		poses[0] = []any{x, z, 1}
		got := p.pose(p.ok(reset))
		need(math.Hypot(got.Float(0)-x, got.Float(1)-z) < 0.01 && math.Abs(got.Float(2)-1) < 0.02, "the avatar is not at the pose")
		need(bytes.Equal(got.Row(1), drawn.Row(1)), "a nil pose is not drawn as usual")
		poses[0] = []any{-1e6, 1e6, 0}
		p.refused(reset, "poses")
	}},
	{"map", "each listed map can be made, and no other", func(p *probe) {
		p.needOptions("map")
		for _, name := range p.Env.Maps {
			p.make(1, "next_step", message{"map": name})
		}
		p.refused(p.makeRequest(1, "next_step", message{"map": "NoSuchMap"}), "map")
	}},
	{"level", "level is the text of a level, never a path", func(p *probe) {
		p.needOptions("level")
		p.refused(p.makeRequest(1, "next_step", message{"level": "examples/levels/maze.yaml"}), "level")
	}},
}
