package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/internal/preview"
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/level"
	"github.com/mashgym/mashgym/world3d/tasks"
)

type levelCmd struct {
	File     string `arg:"" help:"The level file."`
	Out      string `placeholder:"FILE" help:"Where to write the preview, a PNG. The default is NAME.preview.png in the current folder."`
	Env      string `default:"BlueThenRed-v0" help:"The environment whose rules apply if the level has no props."`
	Seed     uint64 `help:"The seed of the episode in the preview, and of the first one played."`
	Episodes int    `default:"100" help:"How many episodes the teacher and a random policy each play."`
}

func (c *levelCmd) Run(ctx context.Context) error {
	return untilInterrupted(ctx, func() error { return c.check(os.Stdout, os.Stderr) })
}

func (c *levelCmd) check(stdout, stderr io.Writer) error {
	if c.Episodes < 1 {
		return errors.New("--episodes must be 1 or more")
	}
	out := cmp.Or(c.Out, strings.TrimSuffix(filepath.Base(c.File), filepath.Ext(c.File))+".preview.png")
	if !strings.EqualFold(filepath.Ext(out), ".png") {
		return fmt.Errorf("--out must name a .png file, not %s", out)
	}
	loaded, err := c.load(stderr)
	if err != nil {
		return err
	}
	if err := c.draw(loaded, out); err != nil {
		return err
	}

	fmt.Fprintf(stdout, "%s is valid\n", c.File)
	fmt.Fprintf(stdout, "targets: %s\n", cmp.Or(strings.Join(loaded.Targets, ", "), "those of "+c.Env))
	w := world3d.New(loaded.Task, loaded.Map, c.Seed)
	// A level may allow a billion steps, and a check should not take them.
	w.MaxSteps = min(loaded.MaxSteps, 100_000)
	teacher := world3d.Play(w, (*world3d.World).Teach, c.Seed, c.Episodes)
	fmt.Fprintf(stdout, "teacher: %v\nrandom:  %v\npreview: %s\n", teacher, world3d.Play(w, world3d.RandomPolicy(c.Seed), c.Seed, c.Episodes), out)
	if teacher.SuccessRate < 1 {
		fmt.Fprintf(stderr, "warning: the teacher does not always succeed within %d steps: check max_steps and patience, "+
			"that some rule gives success, and that no prop bars the way\n", w.MaxSteps)
	}
	return nil
}

// load reads the level. It prints mistakes as compilers do, so that editors can jump to them.
func (c *levelCmd) load(stderr io.Writer) (*level.Level, error) {
	base, err := tasks.Find(c.Env)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(c.File)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, level.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	loaded, err := level.Parse(text, base)
	if mistakes, ok := errors.AsType[level.Mistakes](err); ok {
		for _, mistake := range mistakes {
			fmt.Fprintf(stderr, "%s:%d: %s\n", c.File, mistake.Line, mistake.Cause)
		}
		return nil, fmt.Errorf("%s is not a valid level", c.File)
	}
	return loaded, err
}

// draw pictures the start of an episode from above and through the camera.
func (c *levelCmd) draw(loaded *level.Level, path string) error {
	family, err := envs.World(loaded.Task, envs.Config{}).Open(nil, envs.Limits{})
	if err != nil {
		return err
	}
	defer family.Close()
	env := family.New()
	env.Seed(c.Seed)
	env.Reset()
	sheet, drawer := preview.NewSheet(2, 1, image.Pt(640, 480)), env.(envs.Drawer)
	if err := errors.Join(sheet.Add(drawer, envs.TopView, "from above"), sheet.Add(drawer, envs.CameraView, "from the start")); err != nil {
		return err
	}
	return sheet.Save(path)
}
