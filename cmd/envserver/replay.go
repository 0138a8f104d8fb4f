package main

import (
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/mashgym/mashgym/internal/atomicfile"
	"github.com/mashgym/mashgym/server/recording"
)

type replayCmd struct {
	File string `arg:"" help:"A recording made by --record."`
	List bool   `help:"Print each episode's number, length, return and outcome."`

	Episode count     `default:"1" group:"Export" help:"The episode to export."`
	GIF     string    `placeholder:"FILE" group:"Export" help:"Write it as a GIF, to a new file."`
	Frames  string    `placeholder:"DIR" group:"Export" help:"Write it as PNG frames, into a new or empty folder."`
	Size    frameSize `placeholder:"WxH" group:"Export" help:"The pictures' size, if not the recorded one."`
	View    string    `default:"camera" enum:"camera,top" group:"Export" help:"One of ${enum}."`
	Every   count     `default:"1" group:"Export" help:"Picture only every so many steps."`
	FPS     count     `default:"25" group:"Export" help:"The GIF's frames a second, up to 50."`

	Drawing rendererFlag    `embed:""`
	Limits  batchLimitFlags `embed:"" group:"Limits"`
}

func (*replayCmd) Help() string {
	return `Examples:

	envserver replay runs/FILE.mgrec --list
	envserver replay runs/FILE.mgrec --episode 3 --gif three.gif --size 640x480
	envserver replay runs/FILE.mgrec --frames frames --view top`
}

// Validate refuses before the slow part, and makes sure that an export replaces nothing.
func (c *replayCmd) Validate() error {
	if c.FPS > 50 {
		return errors.New("--fps: a GIF shows at most 50 frames a second; use --every to go faster")
	}
	if c.Size.X*c.Size.Y > int(c.Limits.MaxFramePixels) {
		return fmt.Errorf("--size: more than %d pixels (--max-frame-pixels)", c.Limits.MaxFramePixels)
	}
	if _, err := os.Lstat(c.GIF); err == nil {
		return fmt.Errorf("--gif: %s exists: remove it, or choose another name", c.GIF)
	}
	if entries, _ := os.ReadDir(c.Frames); len(entries) > 0 {
		return fmt.Errorf("--frames: %s is not empty: choose another folder", c.Frames)
	}
	return nil
}

func (c *replayCmd) Run() error {
	table, err := c.Drawing.table()
	if err != nil {
		return err
	}
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	replay, err := recording.Open(file, table, c.Limits.limits())
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	defer replay.Close()

	fmt.Printf("%s, a batch of %d, autoreset %s\n", replay.Env, replay.NumEnvs, replay.Autoreset)
	replay.Keep = int(c.Episode)
	var episodes []recording.Episode
	if c.List {
		replay.OnEpisode = func(e recording.Episode) { episodes = append(episodes, e) }
	}
	report, err := replay.Verify()
	printEpisodes(episodes)
	if err != nil {
		return fmt.Errorf("%s: after %d good steps: %w", c.File, report.Steps, err)
	}
	printReport(report)
	if report.State != nil {
		return errors.New("the replay differs from the recording")
	}
	if err := c.export(replay); err != nil {
		return err
	}
	if report.Pixels != nil {
		return errors.New("the replay's observations differ from the recording's")
	}
	return nil
}

func printEpisodes(episodes []recording.Episode) {
	slices.SortFunc(episodes, func(a, b recording.Episode) int { return a.Number - b.Number })
	for i, e := range episodes {
		if i == 0 {
			fmt.Println("episode    env   steps     return  outcome")
		}
		outcome := "unfinished"
		if e.Success {
			outcome = "success"
		} else if e.Ended {
			outcome = "failure"
		}
		fmt.Printf("%7d %6d %7d %10.2f  %s\n", e.Number, e.Env, e.Steps, e.Return, outcome)
	}
}

func printReport(report recording.Report) {
	if report.State != nil {
		fmt.Println("state: first differs at", report.State)
	} else {
		fmt.Printf("state: the same (steps: %d, episodes: %d)\n", report.Steps, report.Episodes)
	}
	switch {
	case report.PixelsSkipped != "":
		fmt.Println("pixels: not compared, as", report.PixelsSkipped)
	case report.Pixels != nil:
		fmt.Println("pixels: first differ at", report.Pixels)
	case report.State != nil:
		fmt.Println("pixels: the same until then")
	default:
		fmt.Println("pixels: the same")
	}
	if report.Incomplete != "" {
		fmt.Printf("the recording ends early: %+q\n", report.Incomplete)
	}
}

func (c *replayCmd) export(replay *recording.Replay) error {
	shot := recording.Shot{View: c.View, Size: image.Point(c.Size), Every: int(c.Every)}
	if c.GIF != "" {
		if err := atomicfile.Write(c.GIF, func(w io.Writer) error { return replay.WriteGIF(w, shot, int(c.FPS)) }); err != nil {
			return err
		}
		fmt.Printf("wrote episode %d to %s\n", c.Episode, c.GIF)
	}
	if c.Frames != "" {
		if err := replay.WritePNGs(c.Frames, shot); err != nil {
			return err
		}
		fmt.Printf("wrote episode %d to %s\n", c.Episode, c.Frames)
	}
	return nil
}

// frameSize is a flag such as 640x480.
type frameSize image.Point

func (s *frameSize) UnmarshalText(text []byte) error {
	across, down, _ := strings.Cut(strings.ToLower(string(text)), "x")
	width, badWidth := strconv.ParseUint(across, 10, 16)
	height, badHeight := strconv.ParseUint(down, 10, 16)
	if badWidth != nil || badHeight != nil || width == 0 || height == 0 {
		return fmt.Errorf("got %q, want a width and height such as 640x480", text)
	}
	s.X, s.Y = int(width), int(height)
	return nil
}
