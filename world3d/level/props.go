package level

import (
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/art"
	"github.com/mashgym/mashgym/world3d/scene"
)

// The types of prop, in the order of propTypes.
const (
	flag = iota
	pillar
	pedestal
	disk
)

var (
	propTypes = []string{"flag", "pillar", "pedestal", "disk"}
	endings   = []string{world3d.Playing: "never", world3d.Success: "success", world3d.Failure: "failure"}
	fates     = []string{world3d.Stay: "stay", world3d.Vanish: "vanish", world3d.Move: "move"}
)

const maxReward = 1e6

// prop is one entry of a level's props: some targets that share a look, a zone and an effect.
type prop struct {
	name                    string
	fields                  map[string]value
	kind, count             int
	inks, patterns, objects []int // each target draws one of each in every episode
	zone                    *zone
	effect                  world3d.Effect
	hasReward               bool
}

func (r *reader) props(v value, place *place) (props []*prop) {
	total := 0
	for _, entry := range r.entries(v) {
		f := r.fields(entry, "type", "colour", "pattern", "object", "count", "zone", "reward", "end", "then")
		p := &prop{
			name: entry.name, fields: f,
			kind:      r.choice(f["type"], max(indexOf(entry.name, propTypes), flag), propTypes),
			count:     r.count(f["count"], 1, world3d.MaxTargets),
			inks:      r.choices(f["colour"], max(indexOf(entry.name, scene.InkNames), int(scene.Red)), scene.InkNames),
			patterns:  r.choices(f["pattern"], int(art.RightStripes), art.PatternNames),
			objects:   r.choices(f["object"], int(art.Trophy), art.ObjectNames),
			zone:      r.zone(f["zone"], place),
			effect:    r.effect(f, world3d.Effect{}),
			hasReward: f["reward"].given(),
		}
		for _, look := range []struct {
			key     string
			applies bool
		}{{"colour", p.kind == flag || p.kind == pillar}, {"pattern", p.kind == pillar}, {"object", p.kind == pedestal}} {
			if f[look.key].given() && !look.applies {
				r.fail(f[look.key].line, "%s has type %s, which takes no %s", p.name, propTypes[p.kind], look.key)
			}
		}
		if total += p.count; total > world3d.MaxTargets {
			r.fail(entry.line, "%s brings the props to %d, and the limit is %d", p.name, total, world3d.MaxTargets)
			break
		}
		props = append(props, p)
	}
	return props
}

// effect reads the settings reward and end. An ending brings a reward of its own.
func (r *reader) effect(f map[string]value, fallback world3d.Effect) world3d.Effect {
	effect := fallback
	effect.End = world3d.Ending(r.choice(f["end"], int(fallback.End), endings))
	switch effect.End {
	case world3d.Success:
		effect.Reward = 10
	case world3d.Failure:
		effect.Reward = -10
	}
	effect.Reward = float32(r.number(f["reward"], float64(effect.Reward), -maxReward, maxReward))
	return effect
}

// target draws one of the prop's looks.
func (p *prop) target(r *world3d.Random) world3d.Target {
	switch p.kind {
	case flag:
		return world3d.Flag(scene.Ink(world3d.Pick(r, p.inks...)))
	case pillar:
		return world3d.Pillar(scene.Ink(world3d.Pick(r, p.inks...)), art.Pattern(world3d.Pick(r, p.patterns...)))
	case pedestal:
		return world3d.Pedestal(art.Object(world3d.Pick(r, p.objects...)), r)
	}
	return world3d.Disk()
}

func (p *prop) reach() float64 { return p.target(new(world3d.Random)).Reach }
