package reproduce

import (
	"slices"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/cluvo"
	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/internal/policyfile"
	"github.com/mashgym/mashgym/macros"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
	"github.com/mashgym/mashgym/transfer"
)

// blueThenRed writes out the policy that training finds, for a small sample of features.
func blueThenRed(t *testing.T, maxSteps int) *policyfile.File {
	var file *policyfile.File
	options := map[string]any{"features": 600, "heuristics": "blue,red", "width": 64, "height": 48, "max_steps": maxSteps}
	err := testBench(1).with("BlueThenRed-v0", options, func(batch protocol.Batch) error {
		features, err := batch.(*server.Batch).Describe()
		if err != nil {
			return err
		}
		votes := []cluvo.Vote{{Idle: make([]float32, 4)}, {Idle: make([]float32, 4)}}
		for i := range 600 {
			vote, offset := &votes[features.Heuristic.Int(i)], float32(features.X.Int(i)-32)/6
			vote.Features, vote.Rest = append(vote.Features, int32(i)), append(vote.Rest, 0)
			vote.Weights = append(vote.Weights, []float32{1, -1, -offset, offset})
		}
		file = policyfile.New(batch.Spec())
		file.Subgoals = &gmcts.Policy{
			Actions:  macros.Actions{{Inverse: 1, Longest: 60}, {Inverse: 0, Longest: 60}, {Inverse: 3, Longest: 60}, {Inverse: 2, Longest: 60}},
			Votes:    votes,
			Sequence: []gmcts.Subgoal{{Vote: 0, Until: gmcts.Reward}, {Vote: 1, Until: gmcts.Reward}},
			Habits:   gmcts.Habits{Sweep: 2, Advance: 0, Coast: 8, Stride: 30, Legs: 1},
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestValuesOverGroupsOutgrowASourceThatMisleads(t *testing.T) {
	source, steps := blueThenRed(t, 400), 60_000
	if testing.Short() { // enough for the rate to fall, but not to learn the task
		source, steps = blueThenRed(t, 100), 10_000
	}
	err := testBench(1).with("ReachFlag-v0", source.Options, func(batch protocol.Batch) error {
		run, err := learnRoom(batch, source, transfer.AdaptiveBandit, steps, 1)
		if learned := run.Reached > 0 && run.Final.SuccessRate >= 0.8; run.Rate > 0.3 || !learned && !testing.Short() {
			t.Errorf("seeking a blue flag that is not there led to %+v", run)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestASmallRoomsStudy(t *testing.T) {
	study, err := testBench(2).Rooms(t.Context(), blueThenRed(t, 10), 300)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range study.Cases {
		scratch, helped := c.Runs[transfer.QLearning][1], c.Runs[transfer.AdaptiveBandit][1]
		if c.Source.Episodes != testEpisodes || scratch.Final.Episodes != testEpisodes || slices.Max(scratch.rates) != 0 || helped.rates[0] == 0 {
			t.Errorf("%s: the source scored %+v, learning from scratch %+v and transfer %+v", c.Name, c.Source, scratch, helped)
		}
	}
	if text := study.Text(); strings.Count(text, "never (never to never)") != 6 || len(study.Figures()["rooms.png"].Panels) != 6 {
		t.Errorf("the table is\n%s", text)
	}
}
