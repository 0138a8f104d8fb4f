package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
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

// training is the worst of each figure over some trainings.
type training struct {
	score
	seconds, megabytes float64
}

func trainingTargets(t *table) {
	usual, err := t.train(20, 10_000)
	few, errFew := t.train(3, 2_000)
	many, errMany := t.train(3, 100_000)
	if t.failed(errors.Join(err, errFew, errMany)) {
		return
	}
	t.atLeast("agent train, worst of seeds 1 to 20 over 1,000 episodes: success", 100*usual.Success, 99, "%")
	t.atLeast("mean return", usual.Return, 14.5, "")
	t.atMost("learning steps", usual.Steps, 100000, "")
	t.atMost("time, with its closing evaluation", usual.seconds, 10, " s")
	t.atMost("memory, with its server", usual.megabytes, 500, " MB")
	t.atMost("time at 100,000 features over that at 2,000, seeds 1 to 3", many.seconds/few.seconds, 50, "x")
	t.atMost("memory, likewise", many.megabytes/few.megabytes, 50, "x")
}

// train trains as a user does, once for each seed, and scores each policy on other episodes.
func (s *settings) train(seeds, features int) (worst training, err error) {
	folder, err := os.MkdirTemp("", "bench")
	if err != nil {
		return worst, err
	}
	defer os.RemoveAll(folder)
	agent, policy := filepath.Join(s.Bin, "agent"), filepath.Join(folder, "policy")

	worst.Success, worst.Return = math.Inf(1), math.Inf(1)
	for seed := 1; seed <= seeds; seed++ {
		train := exec.Command(agent, "train", "--json", "--seed", fmt.Sprint(seed), "--out", policy, "--option", fmt.Sprint("features=", features))
		began := time.Now()
		printed, err := train.Output()
		worst.seconds = max(worst.seconds, time.Since(began).Seconds())
		var trained score
		if err == nil {
			err = json.Unmarshal(printed, &trained)
		}
		played, errEval := output[score](agent, "eval", "--json", "--policy", policy, "--episodes", 1000, "--seed", 1000+seed)
		if err := errors.Join(err, errEval); err != nil {
			return worst, fmt.Errorf("training seed %d with %d features: %w", seed, features, err)
		}
		worst.score = score{min(worst.Success, played.Success), min(worst.Return, played.Return), max(worst.Steps, trained.Steps)}
		worst.megabytes = max(worst.megabytes, peakBytes(train.ProcessState)/1e6)
	}
	return worst, nil
}
