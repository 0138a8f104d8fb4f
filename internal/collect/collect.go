// Package collect writes a teacher's demonstrations as arrays that NumPy loads.
// docs/experiments.md describes them.
package collect

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

const version = 1

// Config is one collection.
type Config struct {
	// Path is a .npz file, or a folder to create and fill with .npy files.
	Path     string
	Seed     uint64
	Episodes int
	// Noise is the chance of taking a random action in place of the teacher's.
	Noise float64
	// Played, if set, hears of each finished episode.
	Played func()
}

// Run plays the episodes on a batch of one environment that has the option teacher.
// Rows go to disk as they come, and appear at the path only once all are there.
func Run(batch protocol.Batch, config Config) (play.Score, error) {
	if !(config.Noise >= 0 && config.Noise <= 1) {
		return play.Score{}, fmt.Errorf("noise must be from 0 to 1, not %v", config.Noise)
	}
	spec := batch.Spec()
	meta, err := json.Marshal(map[string]any{
		"version": version, "env": spec.Env, "options": spec.Options, "layout": spec.Layout, "noise": config.Noise,
	})
	if err != nil {
		return play.Score{}, err
	}
	d, err := newDataset(config.Path)
	if err != nil {
		return play.Score{}, err
	}
	defer d.discard()
	d.add("meta", fmt.Sprint("|S", len(meta)), nil, meta)
	outcomes := make([]play.Outcome, config.Episodes)
	seeds := play.Rand(config.Seed)
	for i := range outcomes {
		// Demonstrations are for learning, so no evaluation plays their seeds.
		if outcomes[i], err = demonstrate(batch, d, i, play.LearningSeed(seeds), config.Noise); err != nil {
			return play.Score{}, err
		}
		if config.Played != nil {
			config.Played()
		}
	}
	return play.Summarise(outcomes), d.publish()
}

func demonstrate(batch protocol.Batch, d *dataset, episode int, seed uint64, noise float64) (play.Outcome, error) {
	var outcome play.Outcome
	random, actions := play.Rand(seed), batch.Spec().ActionSpace.N
	result, err := batch.Reset(protocol.Reset{Seeds: []*uint64{&seed}})
	if err != nil {
		return outcome, err
	}
	for ended := false; !ended && d.err == nil; outcome.Length++ {
		advice := result.Info["teacher_action"]
		if advice.Len() != 1 {
			return outcome, errors.New("the environment gives no info.teacher_action")
		}
		action := advice.Int(0)
		if random.Float64() < noise {
			action = random.IntN(actions)
		}
		d.addObservation("obs", result.Obs)
		for name, tensor := range result.Info {
			if name != "success" {
				d.addTensor(name, tensor)
			}
		}
		if result, err = batch.Step([]int{action}); err != nil {
			return outcome, err
		}
		addValue(d, "episode", "<i8", int64(episode))
		addValue(d, "action", "<i8", int64(action))
		addValue(d, "reward", "<f4", result.Reward[0])
		addValue(d, "terminated", "|b1", result.Terminated[0])
		addValue(d, "truncated", "|b1", result.Truncated[0])
		outcome.Return += float64(result.Reward[0])
		ended = result.Terminated[0] || result.Truncated[0]
	}
	outcome.Success = result.Info.Success(0)
	d.addObservation("final_obs", result.Obs)
	addValue(d, "seed", "<u8", seed)
	addValue(d, "success", "|b1", outcome.Success)
	return outcome, d.err
}
