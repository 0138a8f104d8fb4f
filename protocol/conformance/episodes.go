package conformance

import (
	"slices"

	"github.com/mashgym/mashgym/protocol"
)

// episodes plays a little of the current episodes and of the two after, and returns what each environment saw in each.
func (p *probe) episodes(first message) (seen [3][]string) {
	for k := range seen {
		if k > 0 {
			first = p.ok(message{"op": "reset"})
		}
		seen[k] = p.seen(first)
		for _, reply := range p.play() {
			for i, row := range p.seen(reply) {
				seen[k][i] += row
			}
		}
	}
	return seen
}

// reference plays a batch with no autoreset up to the first end, and resets what ended.
// It returns the reply to that step, and what the batch then sees.
func (p *probe) reference() (last message, next []string) {
	p.start("disabled", p.brief(3))
	_, last = p.playToEnd()
	return last, p.seen(p.ok(message{"op": "reset", "mask": p.mask(p.ended(last)...)}))
}

var episodeChecks = []Check{
	{"seed-repeats", "one seed gives the same replies, from a used batch or a fresh one", func(p *probe) {
		first := p.start("next_step", p.brief(5))
		steps := p.play()
		need(same(p.reset(1), first) && same(p.play(), steps), "a used batch differs")
		need(same(p.start("next_step", p.brief(5)), first) && same(p.play(), steps), "a fresh batch differs")
	}},
	{"seed-stream", "a seed starts a stream of episodes, and a reset with no seed continues it", func(p *probe) {
		seen := p.episodes(p.start("next_step", nil))
		need(!same(seen[0], seen[1]), "the second episodes repeat the first")
		need(same(p.episodes(p.reset(1)), seen), "later episodes do not follow from the seed")
	}},
	{"neighbouring-seeds", "neighbouring seeds share nothing", func(p *probe) {
		seen := p.episodes(p.start("next_step", nil))
		for _, episode := range seen {
			need(!same(episode[:p.n-1], seen[0][1:]), "each seed has an episode of the next")
		}
	}},
	{"fresh-entropy", "a first reset with no seed draws fresh entropy", func(p *probe) {
		unseeded := func() [3][]string {
			p.make(batchSize, "next_step", nil)
			return p.episodes(p.ok(message{"op": "reset"}))
		}
		first, second := unseeded(), unseeded()
		need(!same(first, second), "two batches had the same episodes")
		need(len(slices.Compact(first[0])) > 1, "a batch's environments had the same episode")
	}},
	{"batch-size", "an environment's results do not depend on the batch around it", func(p *probe) {
		together := p.episodes(p.start("next_step", p.brief(5)))
		p.make(1, "next_step", p.brief(5))
		for k, alone := range p.episodes(p.reset(batchSize)) {
			need(alone[0] == together[k][batchSize-1], "an environment alone differs")
		}
	}},
	{"mask", "rows that mask leaves out return their current observation and info", func(p *probe) {
		fresh := p.seen(p.start("next_step", nil))
		p.reset(100)
		want := p.seen(p.step(0))
		want[1] = fresh[1]
		got := p.seen(p.ok(message{"op": "reset", "seeds": protocol.Seeded(1, p.n).Seeds, "mask": p.mask(1)}))
		need(same(got, want), "a masked reset changed other rows, or not its own")
	}},
	{"next-step", "in next_step, the step after an end ignores its action and resets, with no reward", func(p *probe) {
		want, next := p.another().reference()
		p.start("next_step", p.brief(3))
		t, last := p.playToEnd()
		need(same(last, want), "the ending step differs from the one with autoreset disabled")
		after := p.step(t + 1)
		for _, i := range p.ended(last) {
			need(p.seen(after)[i] == next[i], "environment %d does not start its stream's next episode", i)
			quiet := tensor(after, "reward", protocol.Float32, p.n).Float(i) == 0 && !slices.Contains(p.ended(after), i)
			need(quiet, "the resetting step of environment %d has a reward or an end", i)
		}
	}},
	{"same-step", "in same_step, an ending step gives the new episode, and the old one's end in final_obs and final_info", func(p *probe) {
		want, next := p.another().reference()
		p.start("same_step", p.brief(3))
		_, last := p.playToEnd()
		for _, key := range []string{"reward", "terminated", "truncated"} {
			need(same(last[key], want[key]), "%s differs from that with autoreset disabled", key)
		}
		need(same(p.seen(last), next), "obs and info are not those of the new episodes")
		ended := p.ended(last)
		for row, final := range p.rows(last, "final_obs", "final_info", len(ended)) {
			need(final == p.seen(want)[ended[row]], "final row %d is not the end of environment %d", row, ended[row])
		}
	}},
	{"final-rows", "final_obs and final_info have a row for each ended environment, and are absent otherwise", func(p *probe) {
		p.needOptions("max_steps")
		p.start("same_step", p.brief(3))
		p.step(0)
		p.ok(message{"op": "reset", "mask": p.mask(0, 2, 3)}) // so that they end apart
		for _, reply := range p.play() {
			if n := len(p.ended(reply)); n > 0 {
				p.rows(reply, "final_obs", "final_info", n)
			} else {
				need(reply["final_obs"] == nil && reply["final_info"] == nil, "a reply in which nothing ended has final rows")
			}
		}
	}},
	{"disabled", "in disabled, stepping an ended environment is a failure until it is reset", func(p *probe) {
		p.start("disabled", p.brief(3))
		_, last := p.playToEnd()
		p.refused(p.stepRequest(0))
		p.ok(message{"op": "reset", "mask": p.mask(p.ended(last)...)})
		p.step(0)
	}},
}
