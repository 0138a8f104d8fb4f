package policyfile_test

import (
	"os"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/gridworld"
	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/internal/policyfile"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
	"github.com/mashgym/mashgym/transfer"
)

// playValues plays the sample after one replacement in its text. On the map "S.E", its own values
// go west from the first cell and east from the second, and its source the other way about.
func playValues(t *testing.T, from, to string) (play.Score, error) {
	text, err := os.ReadFile("testdata/values-v1.json")
	if err != nil || !strings.Contains(string(text), from) {
		t.Fatalf("the sample lacks %q: %v", from, err)
	}
	file, err := policyfile.Parse([]byte(strings.Replace(string(text), from, to, 1)))
	if err != nil {
		return play.Score{}, err
	}
	batch, err := server.NewBatch([]envs.Spec{gridworld.Spec()}, protocol.Make{Env: file.Env, Options: file.Options})
	if err != nil {
		t.Fatal(err)
	}
	defer batch.Close()
	policy, err := file.Policy(batch.Spec())
	if err != nil {
		return play.Score{}, err
	}
	outcomes, err := play.Evaluate(batch, policy, play.Seeds(1, 5))
	return play.Summarise(outcomes), err
}

func TestVersion1ValuesPlayWithTheirSource(t *testing.T) {
	if score, err := playValues(t, "", ""); err != nil || score.MeanLength != 2 {
		t.Errorf("got %+v, %v; want the exit in two steps", score, err)
	}
}

func TestDamagedValuesAreRefused(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"actions": 4`, `"actions": 2`, "for 2 actions and the environment has 4"},
		{`[0, 0, 1, 0, `, `[`, "for 2 features and the observation gives 3"},
		{`[0, 0, 0, 1, `, `[0, 0, 0, 1e308, `, "diverged"},
		{`"values": {"actions"`, `"other": {"actions"`, "values are missing"},
		{`"rate": 1`, `"rate": 2`, "rate must be from 0 to 1"},
		{`[0, 1000000000, 0]`, `[0]`, "needs 3 overruled counts"},
		{`"source": {`, `"source": {"subgoals": {}, `, "either subgoals or values"},
		{`"S.E"`, `"S..E"`, `layout "grid/4x1"`},
	} {
		if _, err := playValues(t, c.from, c.to); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v; want %q", c.to, err, c.want)
		}
	}
}

func TestAFileKeepsOnlyTheSourcesItNeeds(t *testing.T) {
	var following, plain, alone policyfile.File
	subgoals := &policyfile.File{Body: policyfile.Body{Subgoals: &gmcts.Policy{}}}
	following.SetValues(transfer.Policy{Mix: transfer.Mix{Rate: 1}}, subgoals)
	plain.SetValues(transfer.Policy{}, &following)
	if following.Values.Source != &subgoals.Body || plain.Values.Source != &subgoals.Body {
		t.Error("values lost the groups that they see through")
	}
	alone.SetValues(transfer.Policy{}, nil)
	if plain.SetValues(transfer.Policy{}, &alone); plain.Values.Source != nil {
		t.Error("values kept a source that they never follow")
	}
}
