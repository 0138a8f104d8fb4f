package tasks

import (
	"fmt"
	"strings"
	"sync"

	"github.com/mashgym/mashgym/world3d"
)

// Baseline is the floor and the ceiling for a learner on one task and map.
type Baseline struct {
	Env     string        `json:"env"`
	Map     string        `json:"map"`
	Random  world3d.Score `json:"random"`
	Teacher world3d.Score `json:"teacher"`
}

// Baselines has a row for each task and each of its maps.
type Baselines []*Baseline

// Measure plays a random policy and the teacher on every pair, from the same seeds.
func Measure(firstSeed uint64, episodes int) (baselines Baselines) {
	var playing sync.WaitGroup
	for task, on := range Pairs {
		row := &Baseline{Env: task.ID, Map: on.Name}
		baselines = append(baselines, row)
		playing.Go(func() {
			w := world3d.New(task, on, firstSeed)
			row.Random = world3d.Play(w, world3d.RandomPolicy(firstSeed), firstSeed, episodes)
			row.Teacher = world3d.Play(w, (*world3d.World).Teach, firstSeed, episodes)
		})
	}
	playing.Wait()
	return baselines
}

// Markdown writes the rows as a table.
func (b Baselines) Markdown() string {
	var table strings.Builder
	table.WriteString("| Task | Map | Random success | Random return | Teacher success | Teacher return | Teacher steps |\n")
	table.WriteString("|---|---|--:|--:|--:|--:|--:|\n")
	for _, row := range b {
		fmt.Fprintf(&table, "| `%s` | `%s` | %.1f%% | %.1f | %.1f%% | %.1f | %.0f |\n", row.Env, row.Map,
			100*row.Random.SuccessRate, row.Random.MeanReturn, 100*row.Teacher.SuccessRate, row.Teacher.MeanReturn, row.Teacher.MeanLength)
	}
	return table.String()
}
