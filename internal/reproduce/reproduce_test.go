package reproduce

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/envs/gridworld"
	"github.com/mashgym/mashgym/internal/chart"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
	"github.com/mashgym/mashgym/transfer"
)

func testBench(runs int) Bench {
	table := catalog.All(envs.Config{})
	return Bench{Runs: runs, Seed: 7, Progress: func(string, int, int) {}, Make: func(request protocol.Make) (protocol.Batch, func(), error) {
		batch, err := server.NewBatch(table, request)
		return batch, batch.Close, err
	}}
}

func rooms20() (*gridworld.Grid, *transfer.Values) {
	grid, _ := gridworld.BuiltIn(gridworld.Rooms20)
	return grid, Optimal(grid, gridworld.DefaultNoise, 0.99)
}

func TestOptimalValuesPredictTheGainOfPlayingThem(t *testing.T) {
	grid, optimal := rooms20()
	want := 0.0
	for _, cell := range grid.Starts {
		want += slices.Max(optimal.Row(int(cell))) / float64(len(grid.Starts))
	}
	learner := transfer.Learner{Config: transfer.DefaultConfig(), Equip: greedy(optimal).equip(), Schedule: transfer.Fixed{Rate: 1}}
	err := testBench(1).with(gridworld.ID, nil, func(batch protocol.Batch) error {
		_, history, err := learner.Learn(batch)
		if got := gain.mean(history); !(math.Abs(got-want) < 0.003) {
			t.Errorf("the optimal policy gained %.4f; its values say %.4f", got, want)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAlteredPoliciesDifferInExactlyTheirPatches(t *testing.T) {
	grid, optimal := rooms20()
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		cells := Patches(grid, 0.25, random)
		best, altered := greedy(optimal), greedy(Spoil(grid, optimal, cells, Altered, random))
		joined := 0
		for _, cell := range grid.Starts {
			inside := slices.Contains(cells, cell)
			if changed := best[cell] != altered[cell]; changed != inside {
				t.Fatalf("seed %d: cell %d changed: %v; is in a patch: %v", seed, cell, changed, inside)
			}
			if inside && slices.Contains(cells, cell+1) {
				joined++
			}
		}
		// Scattered cells would have an altered neighbour on the right a quarter of the time.
		if math.Abs(float64(len(cells))-float64(len(grid.Starts))/4) > 0.5 || joined < len(cells)/2 {
			t.Errorf("seed %d: %d of %d cells are altered, and %d adjoin another", seed, len(cells), len(grid.Starts), joined)
		}
	}
}

func TestAnnexFSpoilings(t *testing.T) {
	for _, c := range []struct {
		how  Spoiling
		want []float64
	}{{Worst, []float64{0, 0, 4, 0}}, {Erased, []float64{0, 0, 0, 0}}, {Drawn, []float64{7, 7, 7, 7}}} {
		row := []float64{2, 4, 1, 3}
		if c.how(row, func() float64 { return 7 }); !slices.Equal(row, c.want) {
			t.Errorf("got %v; want %v", row, c.want)
		}
	}
}

func TestTheCountedAreaIncludesEvaluation(t *testing.T) {
	got := newTrial([]transfer.Episode{{Gain: 1, Steps: 1, Evaluation: true}, {Gain: 2, Steps: 2, Followed: 1}, {Gain: 6, Steps: 1}})
	if want := (trial{4, 1.5, []float64{0.5, 1.5}, []float64{2, 6}, []float64{0.5, 0}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v; want %+v", got, want)
	}
}

func TestASmallGridworldStudy(t *testing.T) {
	episodes := 40
	if testing.Short() {
		episodes = 10
	}
	study, err := testBench(2).Gridworld(t.Context(), episodes)
	if err != nil {
		t.Fatal(err)
	}
	if got := []int{len(study.part(Thesis)), len(study.part(Wrong)), len(study.part(AnnexF))}; !slices.Equal(got, []int{18, 2, 3}) {
		t.Errorf("the parts have %v settings", got)
	}
	plain := study.Mean[transfer.QLearning]
	for _, method := range []transfer.Method{transfer.ValueTransfer, transfer.PolicyReuse, transfer.AdaptiveBandit} {
		if got := study.Mean[method]; got.Area.Mean < 2*plain.Area.Mean || got.Area != got.Counted || got.Area.HalfWidth() == 0 {
			t.Errorf("%s has %+v and %+v; Q-learning has %+v", method, got.Area, got.Counted, plain.Area)
		}
	}
	if text := study.Text(); !strings.Contains(text, "| Rooms40, 50% altered, 3 | 0.") || strings.Contains(text, "NaN") {
		t.Errorf("the tables are\n%s", text)
	}
	if figures := study.Figures(); len(figures) != 7 || len(figures["gain-Rooms40.png"].Panels) != 9 {
		t.Errorf("got %d figures", len(figures))
	}
}

func TestWinsGoToTheHighestAndNotToATie(t *testing.T) {
	var study Gridworld
	for _, areas := range [][2]float64{{1, 2}, {1, 3}, {2, 1}, {1, 1}} {
		study.Settings = append(study.Settings, &Setting{Part: Thesis, Results: map[transfer.Method]*Result{
			"a": {Area: chart.Exact(areas[0])}, "b": {Area: chart.Exact(areas[1])},
		}})
	}
	if got := study.wins("b", []transfer.Method{"a"}, area); got != 2 {
		t.Errorf("got %d wins; want 2", got)
	}
}

func TestAStudyStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	bench := testBench(30)
	bench.Progress = func(string, int, int) { cancel() }
	if _, err := bench.Gridworld(ctx, 100); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTheGoalNeedsAWholeWindow(t *testing.T) {
	won, lost := transfer.Episode{Steps: 10, Followed: 10, Success: true}, transfer.Episode{Steps: 100}
	history := slices.Concat(slices.Repeat([]transfer.Episode{lost}, 25), slices.Repeat([]transfer.Episode{won}, 50))
	run := traceRoom(history, 3000)
	if run.Reached != 2900 || run.Rate != 1 || len(run.success) != roomsPoints || run.success[0] != 0 || run.success[roomsPoints-1] != 1 {
		t.Errorf("got %+v", run)
	}
	if short := traceRoom(history[30:], 10); short.Reached != 0 || len(short.rates) != roomsPoints {
		t.Errorf("45 episodes gave %+v", short)
	}
	if got := reached([]RoomsRun{{Reached: 9}, {}, {Reached: 5}}); got != "9 (5 to never)" {
		t.Errorf("got %q", got)
	}
}
