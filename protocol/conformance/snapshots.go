package conformance

import "bytes"

func (p *probe) snapshot() [][]byte {
	states := as[[][]byte](p.ok(message{"op": "snapshot"}), "states")
	need(len(states) == p.n, "got %d states for %d environments", len(states), p.n)
	return states
}

func restore(states [][]byte) message { return message{"op": "restore", "states": states} }

var snapshotChecks = []Check{
	{"restore", "restore gives back the observation and the whole future, on another connection too", func(p *probe) {
		p.start("next_step", p.brief(5))
		seen := p.seen(p.step(0))
		states := p.snapshot()
		future := p.play()
		other := p.another()
		other.make(batchSize, "next_step", p.brief(5))
		other.reset(100)
		for _, q := range []*probe{p, other} {
			need(same(q.seen(q.ok(restore(states))), seen), "the restored observation differs")
			need(same(q.play(), future), "steps differ after restore")
		}
	}},
	{"restore-some", "a nil state leaves that environment alone", func(p *probe) {
		first := p.seen(p.start("next_step", nil))
		states := make([][]byte, p.n)
		states[2] = p.snapshot()[0]
		want := p.seen(p.reset(100))
		want[2] = first[0]
		need(same(p.seen(p.ok(restore(states))), want), "restore changed other rows, or not its own")
	}},
	{"pending-autoreset", "a snapshot carries a pending autoreset", func(p *probe) {
		p.start("next_step", p.brief(3))
		p.playToEnd()
		states := p.snapshot()
		future := p.play()
		p.reset(100)
		p.ok(restore(states))
		need(same(p.play(), future), "steps differ after restoring an ended episode")
	}},
	{"damaged-snapshot", "a damaged snapshot is refused, and no environment changes", func(p *probe) {
		p.start("next_step", nil)
		states := p.snapshot()
		p.reset(100)
		want := p.play()
		p.reset(100)
		good := states[p.n-1]
		need(len(good) > 0, "a snapshot is empty")
		flipped := bytes.Clone(good)
		flipped[len(good)*3/4] ^= 1
		for _, bad := range [][]byte{{}, good[:len(good)-1], flipped} {
			states[p.n-1] = bad
			p.refused(restore(states), "states")
		}
		need(same(p.play(), want), "steps differ after a failed restore")
	}},
	{"foreign-snapshot", "a snapshot taken with other options is refused", func(p *probe) {
		p.needOptions("max_steps")
		p.start("next_step", p.brief(5))
		states := p.snapshot()
		p.start("next_step", p.brief(6))
		p.refused(restore(states), "states")
	}},
}
