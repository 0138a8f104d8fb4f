// Command gallery redraws the pictures of docs/environments.md. Run it from the repository's root.
package main

import (
	"errors"
	"image"
	"log"
	"slices"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/internal/preview"
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/art"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/scene"
	"github.com/mashgym/mashgym/world3d/tasks"
)

var frame = image.Pt(320, 240)

func main() {
	if err := errors.Join(drawTasks(), drawMaps(), drawProps()); err != nil {
		log.Fatal(err)
	}
}

// start returns the first episode of a seed.
func start(task *world3d.Task, options map[string]any, seed uint64) (envs.Drawer, *world3d.World) {
	family, err := envs.World(task, envs.Config{}).Open(options, envs.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	env := family.New()
	env.Seed(seed)
	env.Reset()
	return env.(envs.Drawer), env.(envs.Spatial).World()
}

// drawTasks shows each task at the moment on the teacher's way that has most to see.
func drawTasks() error {
	sheet := preview.NewSheet(3, (len(tasks.All)+2)/3, frame)
	for _, task := range tasks.All {
		env, w := start(task, nil, 0)
		best, most := w.AppendState(nil), 0.0
		for range 20 {
			for w.Reset(); w.Ending == world3d.Playing; w.Step(w.Teach()) {
				if interest := interest(w); interest > most {
					best, most = w.AppendState(nil), interest
				}
			}
		}
		if err := errors.Join(w.SetState(best), sheet.Add(env, envs.CameraView, task.ID)); err != nil {
			return err
		}
	}
	return sheet.Save("docs/img/tasks.png")
}

// interest favours views of many things, near but whole.
func interest(w *world3d.World) (sum float64) {
	add := func(at world3d.Vec, nearest float64) {
		to := at.Sub(w.Pos)
		if ahead := scene.Dot(to, w.Heading.Forward()); ahead > nearest && ahead > 0.92*scene.Length(to) {
			sum += 1 / ahead
		}
	}
	for _, gate := range w.Plan.Gates {
		add(gate, 8)
	}
	if len(w.Plan.Gates) > 0 {
		return sum
	}
	for _, target := range w.Targets {
		add(target.Pos, 3+2*target.Reach)
	}
	for _, wall := range w.Scene().Walls {
		if wall.Texture != art.Wall && w.Steps < 30 {
			add(wall.A, 5)
			add(wall.B, 5)
		}
	}
	if w.Lamp == world3d.GreenLamp {
		add(w.Plan.Bounds().High, 6)
	}
	return sum
}

func drawMaps() error {
	sheet := preview.NewSheet(5, (len(maps.All)+4)/5, image.Pt(190, 190))
	for i, on := range maps.All {
		task := tasks.All[slices.IndexFunc(tasks.All, func(t *world3d.Task) bool { return slices.Contains(t.Maps, on) })]
		env, _ := start(task, map[string]any{"map": on.Name}, uint64(i))
		if err := sheet.Add(env, envs.TopView, on.Name); err != nil {
			return err
		}
	}
	return sheet.Save("docs/img/maps.png")
}

// drawProps shows the patterns and objects from 4 m, cut from the middle of a default frame.
func drawProps() error {
	sheet := preview.NewSheet(5, 2, image.Pt(190, frame.Y))
	for i, name := range slices.Concat(art.PatternNames, art.ObjectNames) {
		prop := "{type: pillar, colour: [red, blue], zone: p, pattern: " + name + "}"
		if i >= len(art.PatternNames) {
			prop = "{type: pedestal, zone: p, object: " + name + "}"
		}
		level := "plan: ['.....', 'S..p.', '.....']\nprops: {it: " + prop + "}"
		env, w := start(tasks.ReachFlag, map[string]any{"level": level}, uint64(i))
		if err := errors.Join(w.Place(w.Targets[0].Pos.Sub(world3d.Vec{4, 0}), 0), sheet.Add(env, envs.CameraView, name)); err != nil {
			return err
		}
	}
	return sheet.Save("docs/img/props.png")
}
