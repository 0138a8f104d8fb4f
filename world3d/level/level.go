// Package level reads level files: a floor plan, props and rules in YAML.
// docs/levels.md describes the format.
package level

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/mashgym/mashgym/world3d"
)

// The limits of a level.
const (
	MaxBytes  = 256 << 10
	MaxCells  = 256 // along each side of a plan
	MaxMetres = 600 // along each side of a plan

	formatVersion = 1
	maxMistakes   = 20
)

// Level is a task and a map, ready to play. Any number of worlds may share one.
type Level struct {
	// Text is the file as plain UTF-8. It parses to the same level.
	Text     string
	Task     *world3d.Task
	Map      *world3d.Map
	MaxSteps int
	// Targets names the prop that each target is. It is empty in a level without props.
	Targets []string
}

// Mistake is one thing wrong with a level file.
type Mistake struct {
	Line  int
	Cause string
}

// Mistakes is the error that Parse returns: the first few mistakes, in the file's order.
type Mistakes []Mistake

func (m Mistakes) Error() string {
	lines := make([]string, len(m))
	for i, mistake := range m {
		lines[i] = fmt.Sprintf("line %d: %s", mistake.Line, mistake.Cause)
	}
	return strings.Join(lines, "\n")
}

// Parse reads a level file. A level without props is only a place, where base is played.
func Parse(file []byte, base *world3d.Task) (*Level, error) {
	r := &reader{}
	level := r.level(file, base)
	if len(r.mistakes) > 0 {
		slices.SortStableFunc(r.mistakes, func(a, b Mistake) int { return a.Line - b.Line })
		return nil, r.mistakes
	}
	return level, nil
}

func (r *reader) level(file []byte, base *world3d.Task) *Level {
	root := r.document(file)
	if len(r.mistakes) > 0 {
		return nil
	}
	if version := find(root, "version"); r.count(version, formatVersion, 1<<30) != formatVersion {
		r.fail(version.line, "the level has version %s, and this release reads version %d", version.text(), formatVersion)
		return nil
	}
	top := r.fields(root, "version", "description", "map", "plan", "cell", "walls", "floors", "start", "props", "rules", "spacing", "max_steps")
	place := r.place(top)
	start := r.start(top["start"], place)
	props := r.props(top["props"], place)
	level := &Level{Text: r.text, MaxSteps: r.count(top["max_steps"], world3d.DefaultMaxSteps, 1e9)}

	if len(props) > 0 {
		level.Task = r.rules(top["rules"], props)
		for _, p := range props {
			level.Targets = append(level.Targets, slices.Repeat([]string{p.name}, p.count)...)
		}
	} else {
		level.Task = r.borrow(base, place, top)
	}
	level.Task.Description = cmp.Or(r.scalar(top["description"]), level.Task.Description)
	level.Task.Spacing = r.number(top["spacing"], min(world3d.DefaultSpacing, place.cell), 1, 100)
	if len(r.mistakes) > 0 {
		return nil // what follows would only report their echoes
	}

	level.Map = r.buildMap(place, start, props)
	if len(r.mistakes) > 0 {
		return nil
	}
	// States name their map, so that one level's are refused by another.
	level.Map.Name = fmt.Sprintf("level-%016x", xxhash.Sum64String(r.text))
	level.Task.Maps, level.Task.Start = []*world3d.Map{level.Map}, start.choose
	r.checkRoom(level, cmp.Or(top["props"].line, place.line))
	return level
}

// borrow returns a copy of the task that a level without props is played with.
func (r *reader) borrow(base *world3d.Task, place *place, top map[string]value) *world3d.Task {
	if top["rules"].given() {
		r.fail(top["rules"].line, "rules need props: add some, or leave the rules out to play those of %s", base.ID)
	}
	if base.Maps[0].Guided && !slices.Contains(base.Maps, place.builtin) {
		r.fail(place.line, "%s needs the map %s: give the level props of its own, or choose another environment", base.ID, base.Maps[0].Name)
	}
	task := *base
	return &task
}

// checkRoom draws some episodes to see that everything finds a place.
func (r *reader) checkRoom(level *Level, line int) {
	w := world3d.New(level.Task, level.Map, 0)
	for range 50 {
		if w.Crowded() {
			r.fail(line, "there is no room to place the avatar and every prop in its zone, %g m apart: "+
				"enlarge the zones, list the props with the smallest zones first, or lower spacing", level.Task.Spacing)
			return
		}
		w.Reset()
	}
}
