package level

import (
	"math"
	"slices"
	"strings"

	"github.com/mashgym/mashgym/world3d"
)

// rules says what each touch does. World.Score is the progress through order or towards collect.
type rules struct {
	targets  []*prop // the prop of each target
	order    []*prop
	collect  int
	tooEarly world3d.Effect
}

// rules builds the task of a level that has props.
func (r *reader) rules(v value, props []*prop) *world3d.Task {
	f := r.fields(v, "order", "too_early", "collect", "wall", "step", "patience")
	rules := &rules{
		order:    r.order(f["order"], props),
		collect:  r.count(f["collect"], 0, 1e6),
		tooEarly: r.event(f["too_early"], world3d.Effect{Reward: -5}),
	}
	for _, p := range props {
		r.settle(p, rules)
		rules.targets = append(rules.targets, slices.Repeat([]*prop{p}, p.count)...)
	}
	switch {
	case f["order"].given() && f["collect"].given():
		r.fail(f["collect"].line, "the rules have order or collect, not both")
	case f["too_early"].given() && !f["order"].given():
		r.fail(f["too_early"].line, "too_early needs an order")
	case rules.collect > rules.supply():
		r.fail(f["collect"].line, "collect is unreachable: it counts touches that pay a reward and let play go on, and the props allow %d", rules.supply())
	}

	task := &world3d.Task{
		ID: "level", Setup: rules.setup, Touch: rules.touch,
		Wall:     new(r.event(f["wall"], world3d.Effect{Reward: world3d.WallReward})),
		Patience: r.count(f["patience"], 0, 1e9),
	}
	if step := r.number(f["step"], 0, -maxReward, maxReward); step != 0 {
		task.Tick = func(*world3d.World, world3d.Action) world3d.Effect { return world3d.Effect{Reward: float32(step)} }
	}
	return task
}

// event reads a reward, or a mapping of reward and end.
func (r *reader) event(v value, fallback world3d.Effect) world3d.Effect {
	if v.isMapping() {
		return r.effect(r.fields(v, "reward", "end"), fallback)
	}
	return r.effect(map[string]value{"reward": v}, fallback)
}

func (r *reader) order(v value, props []*prop) (order []*prop) {
	names := make([]string, len(props))
	for i, p := range props {
		names[i] = p.name
	}
	for _, item := range r.list(v) {
		if i := indexOf(item.text(), names); i >= 0 {
			order = append(order, props[i])
		} else {
			r.fail(item.line, "order names %s, which is not a prop: the props are %s", item.describe(), strings.Join(names, ", "))
		}
	}
	return order
}

// settle fills in the parts of a prop's effect whose defaults depend on the rules.
func (r *reader) settle(p *prop, rules *rules) {
	turns := 0
	for _, next := range rules.order {
		if next == p {
			turns++
		}
	}
	// A prop that paid and stayed could be touched for ever.
	fate := world3d.Stay
	if turns == 0 && p.effect.Reward > 0 {
		fate = world3d.Vanish
	}
	p.effect.Fate = world3d.Fate(r.choice(p.fields["then"], int(fate), fates))
	p.effect.Scores = turns > 0 || len(rules.order) == 0 && p.effect.Reward > 0 && p.effect.End == world3d.Playing
	switch {
	case turns > 0 && p.fields["end"].given():
		r.fail(p.fields["end"].line, "%s takes no end, because it is in the order, whose last touch is the success", p.name)
	case turns > p.count && p.effect.Fate == world3d.Vanish:
		r.fail(p.fields["then"].line, "the order is unreachable: it needs %s %d times, and its count is %d", p.name, turns, p.count)
	}
}

// supply is the most touches that can count towards collect.
func (rules *rules) supply() (touches int) {
	for _, p := range rules.targets {
		if p.effect.Scores && p.effect.Fate != world3d.Vanish {
			return math.MaxInt
		} else if p.effect.Scores {
			touches++
		}
	}
	return touches
}

func (rules *rules) setup(w *world3d.World) {
	for _, p := range rules.targets {
		w.AddIn(p.zone.area(w.Plan), p.target(&w.Random), p.effect)
	}
}

func (rules *rules) touch(w *world3d.World, target int) world3d.Effect {
	p := rules.targets[target]
	effect, goal := p.effect, rules.collect
	if effect.Scores && len(rules.order) > 0 {
		switch slices.Index(rules.order[min(w.Score, len(rules.order)):], p) {
		case -1:
			return world3d.Effect{} // its turn has passed
		case 0:
			goal = len(rules.order)
		default:
			return rules.tooEarly
		}
		if !p.hasReward {
			effect.Reward = 5
		}
		if !p.hasReward && w.Score+1 == goal {
			effect.Reward = 10
		}
	}
	if effect.Scores && goal > 0 && w.Score+1 >= goal {
		effect.End = world3d.Success
	}
	return effect
}
