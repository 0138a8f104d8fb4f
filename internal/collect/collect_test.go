package collect

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

func teacher(t *testing.T, options map[string]any) *server.Batch {
	options["teacher"] = true
	batch, err := server.NewBatch(envs.Worlds(envs.Config{}), protocol.Make{Env: "ReachFlag-v0", Options: options})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(batch.Close)
	return batch
}

// load splits a .npy file as its format's description says.
func load(t *testing.T, files fs.FS, name string) (header string, data []byte) {
	t.Helper()
	file, err := fs.ReadFile(files, name+".npy")
	if err != nil {
		t.Fatal(err)
	}
	end := 10 + int(binary.LittleEndian.Uint16(file[8:]))
	if !bytes.HasPrefix(file, []byte("\x93NUMPY\x01\x00")) || end%64 != 0 || file[end-1] != '\n' {
		t.Fatalf("%s starts with %q", name, file[:end])
	}
	return strings.TrimSpace(string(file[10:end])), file[end:]
}

func TestDemonstrationsReplay(t *testing.T) {
	path, batch := filepath.Join(t.TempDir(), "demos.npz"), teacher(t, map[string]any{"features": 100})
	score, err := Run(batch, Config{Path: path, Episodes: 5, Noise: 0.3})
	if err != nil || score.SuccessRate != 1 {
		t.Fatal(score, err)
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	column := func(name string, dtype protocol.DType) protocol.Tensor {
		_, data := load(t, archive, name)
		return protocol.Tensor{DType: dtype, Shape: []int{-1, 100}, Data: data}
	}
	obs, last := column("obs", protocol.Uint8), column("final_obs", protocol.Uint8)
	actions, advice := column("action", protocol.Int64), column("teacher_action", protocol.Int64)
	rewards, ends, episodes := column("reward", protocol.Float32), column("terminated", protocol.Bool), column("episode", protocol.Int64)
	row, strayed := 0, 0
	for episode, seed := range column("seed", protocol.Int64).Ints() {
		result, _ := batch.Reset(protocol.Seeded(uint64(seed), 1))
		for ended := false; !ended; row++ {
			if !bytes.Equal(obs.Row(row), result.Obs.Data) || advice.Int(row) != result.Info["teacher_action"].Int(0) {
				t.Fatalf("row %d is not what the teacher saw and said", row)
			}
			if actions.Int(row) != advice.Int(row) {
				strayed++
			}
			result, _ = batch.Step([]int{actions.Int(row)})
			if ended = result.Ended(0); ends.Bool(row) != ended || rewards.Float(row) != float64(result.Reward[0]) || episodes.Int(row) != episode {
				t.Fatalf("row %d is not what its action did", row)
			}
		}
		if !bytes.Equal(last.Row(episode), result.Obs.Data) {
			t.Errorf("episode %d has another final observation", episode)
		}
	}
	if share := float64(strayed) / float64(row); row != actions.Len() || share < 0.15 || share > 0.3 {
		t.Errorf("%d of %d rows replayed, and %d strayed from the teacher", row, actions.Len(), strayed)
	}
}

func TestFolderOfSeveralObservations(t *testing.T) {
	path := filepath.Join(t.TempDir(), "demos")
	batch := teacher(t, map[string]any{"observation": "rgb,depth", "width": 8, "height": 6, "max_steps": 3})
	if _, err := Run(batch, Config{Path: path, Episodes: 2}); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]struct {
		header string
		bytes  int
	}{
		"obs_rgb":         {"{'descr': '|u1', 'fortran_order': False, 'shape': (6,6,8,3,)}", 6 * 6 * 8 * 3},
		"final_obs_depth": {"{'descr': '<f4', 'fortran_order': False, 'shape': (2,6,8,)}", 2 * 6 * 8 * 4},
		"truncated":       {"{'descr': '|b1', 'fortran_order': False, 'shape': (6,)}", 6},
	} {
		if header, data := load(t, os.DirFS(path), name); header != want.header || len(data) != want.bytes {
			t.Errorf("%s is %s with %d bytes", name, header, len(data))
		}
	}
}

func TestMemoryStaysFlat(t *testing.T) {
	var live []uint64
	measure := func() {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		live = append(live, stats.HeapAlloc)
	}
	batch := teacher(t, map[string]any{"observation": "rgb", "max_steps": 10})
	if _, err := Run(batch, Config{Path: filepath.Join(t.TempDir(), "demos"), Episodes: 15, Played: measure}); err != nil {
		t.Fatal(err)
	}
	if live[14] > live[0]+4<<20 {
		t.Errorf("over 35 MB of frames the heap grew: %v", live)
	}
}

type dying struct{ protocol.Batch }

func (dying) Step([]int) (*protocol.Result, error) { return nil, errors.New("connection lost") }

func TestFailuresLeaveWhatWasThere(t *testing.T) {
	folder, batch := t.TempDir(), teacher(t, map[string]any{"features": 10})
	old := filepath.Join(folder, "old.npz")
	if err := os.WriteFile(old, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	for want, config := range map[string]Config{
		"connection lost": {Path: old, Episodes: 1}, "exists": {Path: folder}, "noise": {Path: old, Noise: 2},
		"one array": {Path: filepath.Join(folder, "x.npy")}, "cannot write": {Path: filepath.Join(folder, "no", "x.npz")},
	} {
		if _, err := Run(dying{batch}, config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	entries, _ := os.ReadDir(folder)
	if data, _ := os.ReadFile(old); len(entries) != 1 || string(data) != "old" {
		t.Errorf("the folder holds %v, and the old file %q", entries, data)
	}
}
