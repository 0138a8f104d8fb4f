package level

import (
	"slices"
	"strings"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/scene"
)

// place is where a level is played: a built-in map or a text plan.
type place struct {
	line    int
	builtin *world3d.Map
	sheet   *sheet
	cell    float64
}

func (r *reader) place(top map[string]value) *place {
	p := &place{cell: world3d.DefaultSpacing}
	name, plan := top["map"], top["plan"]
	switch {
	case name.given() && plan.line > 0:
		r.fail(max(name.line, plan.line), "a level has a map or a plan, not both")
	case name.given():
		names := make([]string, len(maps.All))
		for i, m := range maps.All {
			names[i] = m.Name
		}
		p.line, p.builtin = name.line, maps.All[r.choice(name, 0, names)]
		for _, key := range []string{"cell", "walls", "floors"} {
			if top[key].given() {
				r.fail(top[key].line, "%s belongs with a plan, not with a built-in map", key)
			}
		}
	case plan.line > 0:
		p.line, p.cell = plan.line, r.number(top["cell"], p.cell, 1, 10)
		p.sheet = r.sheet(top, p.cell)
	default:
		r.fail(1, "a level needs a map, such as `map: SingleRoom`, or a plan")
	}
	return p
}

// zone is where the avatar or a prop may be placed. The zero zone is anywhere.
type zone struct {
	line int
	word string // such as "north", or ""
	// marks are the characters of a text plan that make the zone, and cells is their floor.
	marks string
	cells *world3d.Zone
}

var (
	zoneWords = []string{"anywhere", "north", "east", "south", "west"}
	sides     = map[string]world3d.Vec{"north": {0, -1}, "east": {1, 0}, "south": {0, 1}, "west": {-1, 0}}
)

func (r *reader) zone(v value, p *place) *zone {
	z := &zone{line: v.line}
	if !v.given() || p.builtin == nil && p.sheet == nil {
		return z
	}
	words := zoneWords
	if p.builtin != nil && p.builtin.Guided {
		words = slices.Concat(words, []string{"goal", "decoy"})
	}
	if p.builtin != nil || indexOf(v.text(), words) >= 0 {
		z.word = words[r.choice(v, 0, words)]
		return z
	}
	for _, item := range r.list(v) {
		switch mark := strings.ToLower(item.text()); {
		case !isMark(mark):
			r.fail(item.line, "%s must be letters of the plan, such as a or [a, b], or one of %s, not %s", v.name, strings.Join(words, ", "), item.describe())
		case p.sheet.walls[mark[0]] != nil:
			r.fail(item.line, "%s is a wall, so it cannot be a zone", item.text())
		case !slices.Contains(p.sheet.marks, mark[0]):
			r.fail(item.line, "the plan has no cell marked %s", item.text())
		default:
			z.marks += mark
		}
	}
	return z
}

func (z *zone) area(p *world3d.Plan) world3d.Area {
	switch z.word {
	case "goal":
		return world3d.Area{Zone: &p.Goal}
	case "decoy":
		return world3d.Area{Zone: &p.Decoy}
	}
	return world3d.Area{Zone: z.cells, Side: sides[z.word]}
}

var (
	headingNames = []string{"any", "east", "north", "west", "south"}
	headings     = []scene.Heading{world3d.AnyHeading, 0, 90, 180, 270}
)

// start is where the avatar begins, and which way it faces.
type start struct {
	*zone
	// Whatever the level leaves unsaid is the map's to choose.
	hasZone, hasFacing bool
	facing             scene.Heading
}

func (r *reader) start(v value, p *place) *start {
	where, facing := v, value{}
	if v.isMapping() {
		fields := r.fields(v, "zone", "facing")
		where, facing = fields["zone"], fields["facing"]
	}
	s := &start{zone: r.zone(where, p), hasZone: where.given(), hasFacing: facing.given()}
	if !s.hasZone && p.sheet != nil && p.sheet.walls['s'] == nil && slices.Contains(p.sheet.marks, 's') {
		s.marks, s.hasZone = "s", true
	}
	s.facing = headings[r.choice(facing, 0, headingNames)]
	return s
}

// choose is the task's Start hook.
func (s *start) choose(p *world3d.Plan) (world3d.Area, scene.Heading) {
	area, facing := world3d.Area{Zone: &p.Start}, p.Facing
	if s.hasZone {
		area = s.area(p)
	}
	if s.hasFacing {
		facing = s.facing
	}
	return area, facing
}

// buildMap returns the level's own copy of its map, and gives each zone its cells.
func (r *reader) buildMap(p *place, s *start, props []*prop) *world3d.Map {
	if p.builtin != nil {
		return new(*p.builtin)
	}
	zones := []*zone{s.zone}
	for _, prop := range props {
		zones = append(zones, prop.zone)
	}
	r.checkMarksAreUsed(p.sheet, zones)
	floor := r.findFloor(p.sheet, s.zone)
	if floor == nil {
		return nil
	}
	r.checkReach(p.sheet, floor, s.zone, props)
	for _, z := range zones {
		if z.marks != "" {
			z.cells = &world3d.Zone{}
			for _, i := range p.sheet.marked(z.marks) {
				z.cells.Add(p.sheet.rect(i, i))
			}
		}
	}
	return &world3d.Map{Fixed: r.plan(p.sheet, floor)}
}
