package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// score is what agent train and agent eval print.
type score struct {
	Success float64 `json:"success_rate"`
	Return  float64 `json:"mean_return"`
	Steps   float64 `json:"env_steps"`
}

// trainingTargets trains as a user does, once for each seed, and reports the worst of each figure.
func trainingTargets(t *table) {
	const seeds, episodes = 20, 1000
	folder, err := os.MkdirTemp("", "bench")
	if t.failed(err) {
		return
	}
	defer os.RemoveAll(folder)
	agent, policy := filepath.Join(t.Bin, "agent"), filepath.Join(folder, "policy")

	worst, seconds, bytes := score{Success: 1, Return: 15}, 0.0, 0.0
	for seed := 1; seed <= seeds; seed++ {
		train, began := exec.Command(agent, "train", "--json", "--seed", fmt.Sprint(seed), "--out", policy), time.Now()
		printed, err := train.Output()
		seconds = max(seconds, time.Since(began).Seconds())
		var trained score
		if err == nil {
			err = json.Unmarshal(printed, &trained)
		}
		played, errEval := output[score](agent, "eval", "--json", "--policy", policy, "--episodes", episodes, "--seed", 1000+seed)
		if t.failed(errors.Join(err, errEval)) {
			return
		}
		worst = score{min(worst.Success, played.Success), min(worst.Return, played.Return), max(worst.Steps, trained.Steps)}
		bytes = max(bytes, peakBytes(train.ProcessState))
	}
	t.atLeast(fmt.Sprintf("agent train, worst of seeds 1 to %d over %d episodes: success", seeds, episodes), 100*worst.Success, 99, "%")
	t.atLeast("mean return", worst.Return, 14.5, "")
	t.atMost("learning steps", worst.Steps, 100000, "")
	t.atMost("time, with its closing evaluation", seconds, 10, " s")
	t.atMost("memory, with its server", bytes/1e6, 500, " MB")
}
