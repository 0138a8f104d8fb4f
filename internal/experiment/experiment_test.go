package experiment

import (
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/internal/chart"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

// host is a real server that stops for good when asked for one training too many.
type host struct {
	Server
	trainings atomic.Int32
}

type watched struct {
	protocol.Batch
	stepped func()
}

func (w watched) Step(actions []int) (*protocol.Result, error) {
	w.stepped()
	return w.Batch.Step(actions)
}

func newHost(t *testing.T, lasts int32) *host {
	s, err := server.Start(server.Config{Envs: catalog.All(envs.Config{})})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	h := &host{}
	h.Server = Server{Jobs: 1, Open: func(request protocol.Make) (protocol.Batch, func(), error) {
		client, err := protocol.Dial(t.Context(), s.URL())
		if err != nil {
			return nil, nil, err
		}
		batch, err := client.Make(request)
		started := sync.OnceFunc(func() {
			if h.trainings.Add(1) > lasts {
				s.Close()
			}
		})
		return watched{batch, started}, func() { client.Close() }, err
	}}
	return h
}

func small(t *testing.T, hosts ...*host) Experiment {
	e := Experiment{
		Folder: t.TempDir(), Variants: variants[:2], FirstSeed: 1, Seeds: 3, Log: t.Logf,
		Cases:    []Case{{Name: "=letters|<b>", Env: "Letters-v0", Options: map[string]any{"words": "a an at tea"}}},
		Settings: Settings{Steps: 2000, Episodes: 20, Build: "test"},
	}
	for _, h := range hosts {
		e.Servers = append(e.Servers, h.Server)
	}
	return e
}

func mustRun(t *testing.T, e Experiment) []Run {
	t.Helper()
	runs, err := e.Run()
	if err != nil {
		t.Fatal(err)
	}
	for i := range runs {
		runs[i].Seconds = 0
	}
	return runs
}

func TestLostServersLoseNoRun(t *testing.T) {
	want := mustRun(t, small(t, newHost(t, 99)))
	if len(want) != 6 || want[0].MeanReturn == want[1].MeanReturn && want[0].MeanLength == want[1].MeanLength {
		t.Fatalf("got %+v", want)
	}

	e := small(t, newHost(t, 2))
	if runs, err := e.Run(); len(runs) != 2 || err == nil || !strings.Contains(err.Error(), "4 runs are left") {
		t.Fatalf("the only server died, and gave %d runs and %v", len(runs), err)
	}
	dead, alive := newHost(t, 0), newHost(t, 99)
	e.Servers = []Server{dead.Server, alive.Server}
	if got := mustRun(t, e); !reflect.DeepEqual(got, want) || alive.trainings.Load() != 4 {
		t.Errorf("resuming took %d trainings and gave\n%+v\nwant\n%+v", alive.trainings.Load(), got, want)
	}

	e.Servers, e.Seeds = e.Servers[1:], 4
	if got := mustRun(t, e); len(got) != 8 || alive.trainings.Load() != 6 {
		t.Errorf("one more seed gave %d runs after %d trainings", len(got), alive.trainings.Load())
	}
}

func TestRefusals(t *testing.T) {
	h := newHost(t, 99)
	first := small(t, h)
	first.Seeds, first.Variants = 1, variants[:1]
	run := mustRun(t, first)[0]
	for want, change := range map[string]func(*Experiment){
		"Steps:3000":    func(e *Experiment) { e.Steps = 3000 },
		"Episodes:5":    func(e *Experiment) { e.Episodes = 5 },
		"Build:next":    func(e *Experiment) { e.Build = "next" },
		"other options": func(e *Experiment) { e.Cases = []Case{{Name: run.Case, Env: "Letters-v0"}} },
		"are named":     func(e *Experiment) { e.Cases = append(e.Cases, e.Cases...) },
		"0 seeds":       func(e *Experiment) { e.Seeds = 0 },
		"typo: ":        func(e *Experiment) { e.Cases = append(e.Cases, Case{Name: "typo", Env: "Leters-v0"}) },
		"steps must be": func(e *Experiment) { e.Steps = 0 },
		"at most 200":   func(e *Experiment) { e.Cases = make([]Case, 201) },
	} {
		e := first
		change(&e)
		if _, err := e.Run(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	err := os.WriteFile(filepath.Join(first.Folder, runsFolder, run.fileName()), []byte(`{"version":`), 0o666)
	if _, runErr := first.Run(); runErr == nil || !strings.Contains(runErr.Error(), run.fileName()+" is damaged") {
		t.Error(errors.Join(err, runErr))
	}
	if h.trainings.Load() != 1 {
		t.Errorf("refused experiments trained: %d trainings", h.trainings.Load())
	}
	if _, err := ChooseVariants([]string{"full", "no-trees"}); err == nil {
		t.Error("an unknown variant was taken")
	}
}

func TestTablesAndPlots(t *testing.T) {
	const name = "=1+1|<b>"
	run := func(variant string, seed uint64, success float64) Run {
		return Run{
			key: key{name, variant, seed}, Score: play.Score{SuccessRate: success, MeanReturn: -2, MeanLength: 9},
			EnvSteps: 100, Failure: "@oops", Curve: [][2]float64{{50, -7}},
		}
	}
	rows, folder := Summarise([]Run{run("full", 1, 0.5), run("full", 2, 0.75), run("full", 3, 1), run("no-tree", 1, 0)}), t.TempDir()
	if err := errors.Join(WriteTables(folder, rows), WritePlots(folder, "svg", rows)); err != nil {
		t.Fatal(err)
	}
	low := number(chart.Mean([]float64{0.5, 0.75, 1}).Low)
	for file, want := range map[string]string{
		"summary.csv": "'=1+1|<b> full 3 0.75 " + low + " 1 -2 -2 -2 9 9 9 100 100 100\n'=1+1|<b> no-tree 1 0   -2   9   100  \n",
		"runs.csv":    "'=1+1|<b> full 2 0.75 -2 9 100 0 '@oops policies/-1-1-b-_",
		"curves.csv":  "'=1+1|<b> no-tree 1 50 -7\n",
	} {
		data, _ := os.ReadFile(filepath.Join(folder, file))
		_, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
		if got := strings.ReplaceAll(string(data), ",", " "); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s lacks %q in\n%s%v", file, want, got, err)
		}
	}
	for _, file := range []string{"scores.svg", "curves.svg"} {
		if data, _ := os.ReadFile(filepath.Join(folder, file)); !strings.Contains(string(data), "=1+1|&lt;b&gt;") || !strings.Contains(string(data), "no-tree") {
			t.Errorf("%s does not name the case and the variants", file)
		}
	}
	if got, want := Markdown(rows), `| =1+1\|\<b> | full | 3 | 75.0 (12.9 to 100.0) | -2.00 (-2.00 to -2.00) | 9 | 100 |`; !strings.Contains(got, want) {
		t.Errorf("got\n%s\nwant the line\n%s", got, want)
	}
	if r := run("full", 1, 0); r.returnAt(50) != -7 || r.returnAt(101) != -2 {
		t.Error("a run's curve does not end at its evaluation")
	}
}

func TestVersion1Opens(t *testing.T) {
	run, err := readRun("testdata/run-v1.json")
	if err != nil || run.key != (key{"ReachFlag-v0 MediumRoom", "full", 2}) || run.Settings.Steps != 1000000 || run.MeanReturn != 9.5 || len(run.Curve) != 2 {
		t.Errorf("got %+v, %v", run, err)
	}
}
