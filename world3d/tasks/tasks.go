// Package tasks holds the built-in tasks. Each is one file and one row of All.
package tasks

import (
	"fmt"
	"strings"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/scene"
)

// All is the table of tasks. Listing, option checks, the docs and the tests all read it.
var All = []*world3d.Task{
	BlueThenRed,
	ReachFlag,
	UniqueFlag,
	AllYouCanEat,
	CorrectPillar,
	CorrectObject,
	EatDisks,
	FollowLight,
	FollowArrow,
	FollowLine,
	FollowBlobs,
	WallFlag,
}

// Find returns the task with an id.
func Find(id string) (*world3d.Task, error) {
	ids := make([]string, len(All))
	for i, task := range All {
		if ids[i] = task.ID; task.ID == id {
			return task, nil
		}
	}
	return nil, fmt.Errorf("the 3D environments are %s, not %.40q", strings.Join(ids, ", "), id)
}

// Pairs yields every task with each of its maps.
func Pairs(yield func(*world3d.Task, *world3d.Map) bool) {
	for _, task := range All {
		for _, on := range task.Maps {
			if !yield(task, on) {
				return
			}
		}
	}
}

// The effects that several tasks share.
var (
	win     = world3d.Effect{Reward: 10, End: world3d.Success}
	lose    = world3d.Effect{Reward: -10, End: world3d.Failure}
	wrong   = world3d.Effect{Reward: -5, End: world3d.Failure}
	mistake = world3d.Effect{Reward: -5}
	eat     = world3d.Effect{Reward: 10, Scores: true, Fate: world3d.Move}
)

// flagInks are the colours of a flag whose colour is drawn.
var flagInks = []scene.Ink{scene.Red, scene.Green, scene.Blue}

// goalAndDecoy sets up two flags whose colours say nothing: only the map tells them apart.
func goalAndDecoy(w *world3d.World) {
	w.AddIn(world3d.Area{Zone: &w.Plan.Goal}, world3d.Flag(world3d.Pick(&w.Random, flagInks...)), win)
	w.AddIn(world3d.Area{Zone: &w.Plan.Decoy}, world3d.Flag(world3d.Pick(&w.Random, flagInks...)), lose)
}
