package main

import (
	"fmt"
	"strings"

	"github.com/mashgym/mashgym/protocol"
)

// The subjects that are measured from Go. All others are names that measure.py knows.
const (
	inProcess = "in process"
	plainGo   = "in process, plain Go"
	g3n       = "in process, g3n"
	goClient  = "Go client"
	goSocket  = "Go client, socket only"
	echo      = "echo"
)

// bigMaze stands in a trial's Map for a generated level.
const bigMaze = "64x64 maze"

// trial is one thing to measure. Its methods return changed copies.
type trial struct {
	Subject, Op, Observation string
	Env, Map                 string
	Width, Height            int
	Features, Batch          int
	OneCore                  bool
}

// usual is what every trial differs from.
var usual = trial{
	Subject: inProcess, Op: protocol.OpStep, Observation: "features", Env: "BlueThenRed-v0", Map: "SingleRoom",
	Width: 320, Height: 240, Features: 10000, Batch: 1,
}

func (t trial) by(subject string) trial  { t.Subject = subject; return t }
func (t trial) doing(op string) trial    { t.Op = op; return t }
func (t trial) seeing(kind string) trial { t.Observation = kind; return t }
func (t trial) on(env, m string) trial   { t.Env, t.Map = env, m; return t }
func (t trial) batch(n int) trial        { t.Batch = n; return t }
func (t trial) features(n int) trial     { t.Features = n; return t }
func (t trial) oneCore() trial           { t.OneCore = true; return t }

func (t trial) rgb(width, height int) trial {
	t.Observation, t.Width, t.Height = "rgb", width, height
	return t
}

// overWire reports whether the subject is one of mashgym's clients.
func (t trial) overWire() bool {
	return strings.HasPrefix(t.Subject, goClient) || strings.HasPrefix(t.Subject, "mashgym")
}

// bytes is the size of a batch's observations.
func (t trial) bytes() int {
	pixels := t.Width * t.Height
	return t.Batch * map[string]int{"features": t.Features, "rgb": 3 * pixels, "depth": 4 * pixels, "segmentation": pixels}[t.Observation]
}

func (t trial) make() protocol.Make {
	options := map[string]any{"observation": t.Observation, "width": t.Width, "height": t.Height, "features": t.Features}
	if t.Map == bigMaze {
		options["level"] = mazeLevel(64)
	} else {
		options["map"] = t.Map
	}
	return protocol.Make{Env: t.Env, NumEnvs: t.Batch, Options: options}
}

// what describes the work, leaving out a usual task and operation.
func (t trial) what() string {
	text := fmt.Sprintf("%s %dx%d", t.Observation, t.Width, t.Height)
	if t.Observation == "features" {
		text = fmt.Sprint(t.Features, " features")
	}
	if t.Op != usual.Op {
		text = t.Op + ", " + text
	}
	if t.Env != usual.Env || t.Map != usual.Map {
		text = fmt.Sprintf("%s %s, %s", t.Env, t.Map, text)
	}
	return text
}
