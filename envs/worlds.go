package envs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mashgym/mashgym/heuristics"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/level"
	"github.com/mashgym/mashgym/world3d/tasks"
)

// Worlds lists the built-in 3D environments.
func Worlds(config Config) []Spec {
	specs := make([]Spec, len(tasks.All))
	for i, task := range tasks.All {
		specs[i] = World(task, config)
	}
	return specs
}

// worldOptions are the options of every 3D environment.
type worldOptions struct {
	Observation any      `option:"observation"` // a name, or a list of them for a dict
	Width       int      `option:"width" min:"1" max:"4096"`
	Height      int      `option:"height" min:"1" max:"4096"`
	Heuristics  []string `option:"heuristics"`
	Features    int      `option:"features"`
	FeatureSeed uint64   `option:"feature_seed"`
	MaxSteps    int      `option:"max_steps" min:"1" max:"1000000000"`
	FrameSkip   int      `option:"frame_skip" min:"1" max:"1000"`
	Map         any      `option:"map"`   // nil with a level
	Level       any      `option:"level"` // text or bytes; nil for none, since an empty file is a mistake
	Teacher     bool     `option:"teacher"`
	Debug       bool     `option:"debug"`
}

// World makes an environment of a task, built in or not, with every 3D option.
func World(task *world3d.Task, config Config) Spec {
	defaults := worldOptions{
		Observation: featuresKind, Width: 320, Height: 240, Heuristics: names(heuristics.Default()), Features: 10000,
		MaxSteps: world3d.DefaultMaxSteps, FrameSkip: 1, Map: task.Maps[0].Name,
	}
	return Spec{
		ID: task.ID, Description: task.Description, Maps: mapNames(task), Defaults: EncodeOptions(defaults),
		Open: func(given map[string]any, limits Limits) (*Family, error) {
			options, err := DecodeOptions(defaults, given)
			if err != nil {
				return nil, err
			}
			f := &worldFamily{worldOptions: options, task: task}
			if err := f.chooseMap(given["max_steps"] != nil); err != nil {
				return nil, err
			}
			return f.open(config, limits)
		},
	}
}

func mapNames(task *world3d.Task) []string {
	list := make([]string, len(task.Maps))
	for i, m := range task.Maps {
		list[i] = m.Name
	}
	return list
}

// worldFamily is what the environments of one batch share.
type worldFamily struct {
	worldOptions
	task *world3d.Task
	on   *world3d.Map
	eyes *eyes
}

// chooseMap settles the task and the map from the options map and level.
func (f *worldFamily) chooseMap(hasMaxSteps bool) error {
	name, _ := f.Map.(string)
	allowed := mapNames(f.task)
	i := slices.Index(allowed, name)
	if i < 0 {
		return fmt.Errorf("option map of %s must be one of %s, not %s", f.task.ID, strings.Join(allowed, ", "), quote(f.Map))
	}
	f.on = f.task.Maps[i]
	if f.Level == nil {
		return nil
	}
	// The default map passes, since saved options always name a map.
	if i > 0 {
		return fmt.Errorf("options map (%s) and level exclude each other: a level names its own map", name)
	}
	if err := f.loadLevel(hasMaxSteps); err != nil {
		return fmt.Errorf("option level: %w", err)
	}
	return nil
}

func (f *worldFamily) loadLevel(hasMaxSteps bool) error {
	file, ok := f.Level.([]byte)
	if text, isText := f.Level.(string); isText {
		file, ok = []byte(text), true
	}
	if !ok {
		return fmt.Errorf("must be the text of a level file, not %s", quote(f.Level))
	}
	loaded, err := level.Parse(file, f.task)
	if err != nil {
		return err
	}
	f.task, f.on, f.Map, f.Level = loaded.Task, loaded.Map, nil, loaded.Text
	if !hasMaxSteps {
		f.MaxSteps = loaded.MaxSteps
	}
	return nil
}

func (f *worldFamily) open(config Config, limits Limits) (*Family, error) {
	first := f.newEnv().world
	planBytes, teacherBytes := first.Plan.Bytes()
	var err error
	if f.eyes, err = chooseEyes(&f.worldOptions, config, limits); err != nil {
		return nil, err
	}
	family := &Family{
		Options: EncodeOptions(f.worldOptions), Layout: f.eyes.layout(), Renderer: f.eyes.renderer.Name,
		Actions: world3d.ActionNames, Space: f.eyes.space(),
		SharedBytes: planBytes + f.eyes.bytes(),
		EnvBytes:    4096 + 256*len(first.Targets) + teacherBytes,
		New:         func() Env { return f.newEnv() },
		Close:       f.eyes.close,
	}
	if limits.Bytes > 0 && family.SharedBytes > limits.Bytes {
		return nil, fmt.Errorf("these options need %d MB, and the limit is %d MB: lower width, height or features",
			family.SharedBytes>>20, limits.Bytes>>20)
	}
	if f.Teacher {
		family.Info = append(family.Info, Field{"teacher_action", protocol.Int64, nil})
	}
	if f.Debug {
		family.Info = append(family.Info,
			Field{"pose", protocol.Float64, []int{3}}, Field{"targets", protocol.Float64, []int{len(first.Targets), 2}})
	}
	if family.Features, err = f.eyes.open(); err != nil {
		return nil, err
	}
	return family, nil
}

func (f *worldFamily) newEnv() *worldEnv {
	world := world3d.New(f.task, f.on, 0)
	world.MaxSteps = f.MaxSteps
	return &worldEnv{f, world}
}
