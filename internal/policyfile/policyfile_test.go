package policyfile_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/internal/policyfile"
	"github.com/mashgym/mashgym/internal/toy"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

const sample = "testdata/subgoals-v1.json"

func load(t *testing.T, path string) *policyfile.File {
	t.Helper()
	file, err := policyfile.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestVersion1SubgoalsStillFindBothFlags(t *testing.T) {
	file := load(t, sample)
	batch, err := server.NewBatch(envs.Worlds(envs.Config{}), protocol.Make{Env: file.Env, NumEnvs: 8, Options: file.Options})
	if err != nil {
		t.Fatal(err)
	}
	defer batch.Close()
	policy, err := file.Policy(batch.Spec())
	if err != nil {
		t.Fatal(err)
	}
	outcomes, err := play.Evaluate(batch, policy, play.Seeds(1, 40))
	if score := play.Summarise(outcomes); err != nil || score.SuccessRate < 0.7 || file.Subgoals.Clearance == nil {
		t.Errorf("%+v, %v", score, err)
	}
}

func TestSaveKeepsEverything(t *testing.T) {
	file, path := load(t, sample), filepath.Join(t.TempDir(), "policy.json")
	file.Options = policyfile.Options{"seed": uint64(1<<64 - 1), "list": []any{int64(-3), 0.5, "<é>"}, "none": nil}
	file.Subgoals.Votes[0].Weights[0][0] = 1.0 / 3
	if err := file.Save(path); err != nil {
		t.Fatal(err)
	}
	if again := load(t, path); !reflect.DeepEqual(again, file) {
		t.Errorf("the file changed; its options are %#v", again.Options)
	}
}

// tiny is a policy for toy.Signal.
const tiny = `{"format": "mashgym policy", "version": 1, "env": "toy", "layout": "", "subgoals": {
"actions": [{"kind": "stationary", "inverse": -1, "longest": 9}, {"kind": "periodic", "inverse": 2, "longest": 4},
 {"kind": "periodic", "inverse": 1, "longest": 4}, {"kind": "final", "inverse": -1, "longest": 1}],
"votes": [{"features": [0, 9], "rest": "AAA=", "weights": [[1, 0, 0, 0], [0, 1, 0, 0]], "idle": [0, 0, 0, 1]}],
"sequence": [{"vote": 0, "until": "peak", "peak": 1}], "repeat": true,
"habits": {"sweep": 1, "advance": 0, "coast": 1, "stride": 3, "legs": 1},
"clearance": {"features": [20], "weights": [0.5], "bias": 2}}}`

func TestEditorsDoNoHarm(t *testing.T) {
	want, err := policyfile.Parse([]byte(tiny))
	if err != nil {
		t.Fatal(err)
	}
	got, err := policyfile.Parse([]byte("\ufeff" + strings.ReplaceAll(tiny, "\n", "\r\n\r\n")))
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("with a BOM and CRLF: %v", err)
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	for size := range len(tiny) {
		if _, err := policyfile.Parse([]byte(tiny[:size])); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Fatalf("%d bytes: %v", size, err)
		}
	}
}

// FuzzParse checks that a file is either refused or plays.
func FuzzParse(f *testing.F) {
	values, err := os.ReadFile("testdata/values-v1.json")
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range [][]byte{[]byte(tiny), values, bytes.Replace([]byte(tiny), []byte("[0, 9]"), []byte("[0, 24]"), 1), []byte("null")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := policyfile.Parse(data)
		if err != nil {
			return
		}
		batch := toy.Signal().NewBatch(1)
		file.Layout = batch.Spec().Layout
		policy, err := file.Policy(batch.Spec())
		if err != nil {
			return
		}
		if outcomes, err := play.Evaluate(batch, policy, []uint64{1}); err != nil || outcomes[0].Length != 50 {
			t.Errorf("%+v, %v", outcomes, err)
		}
	})
}
