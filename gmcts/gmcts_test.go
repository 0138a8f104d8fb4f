package gmcts_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mashgym/mashgym/cluvo"
	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/internal/toy"
	"github.com/mashgym/mashgym/macros"
	"github.com/mashgym/mashgym/play"
)

// tunerPolicy has written-out votes for a Tuner, so that these tests depend on no other stage.
func tunerPolicy(stations int) *gmcts.Policy {
	p := &gmcts.Policy{
		Actions: macros.Actions{
			toy.Louder: {Kind: macros.Stationary, Inverse: toy.Softer, Longest: 20},
			toy.Softer: {Kind: macros.Stationary, Inverse: toy.Louder, Longest: 20},
			toy.Up:     {Kind: macros.Periodic, Inverse: toy.Down, Longest: toy.Notches},
			toy.Down:   {Kind: macros.Periodic, Inverse: toy.Up, Longest: toy.Notches},
		},
		Sequence: []gmcts.Subgoal{{Until: gmcts.Reward}},
		Habits:   gmcts.Habits{Sweep: toy.Up, Advance: toy.Louder, Coast: 3, Stride: 6, Legs: 1},
	}
	for s := range stations {
		vote := cluvo.Vote{Idle: make([]float32, 4)}
		for f := range toy.Strip {
			row := make([]float32, 4)
			row[toy.Louder], row[toy.Up], row[toy.Down] = 6, float32(f-toy.Strip/2), float32(toy.Strip/2-f)
			vote.Features, vote.Rest, vote.Weights = append(vote.Features, int32(s*toy.Strip+f)), append(vote.Rest, 0), append(vote.Weights, row)
		}
		p.Votes = append(p.Votes, vote)
	}
	return p
}

func TestSearch(t *testing.T) {
	atEnd := func(heard int) float32 { return float32(heard / 2) }
	for _, test := range []struct {
		name     string
		stations int
		order    []int
		pay      func(int) float32
		flat     bool
		want     string
	}{
		{"order", 3, []int{2, 0, 1}, toy.Each, false, "group 2 until reward, then group 0 until reward, then group 1 until reward"},
		{"any scale of reward", 2, []int{1, 0}, func(int) float32 { return 1000 }, false, "group 1 until reward, then group 0 until reward"},
		{"peak as evidence", 2, []int{1, 0}, atEnd, false, "group 1 until peak, then group 0 until reward"},
		{"repetition", 2, slices.Repeat([]int{1}, 12), toy.Each, false, "group 1 until reward, then again"},
		{"no tree", 2, []int{1, 0}, toy.Each, true, "group 1 until reward, then again"},
	} {
		t.Run(test.name, func(t *testing.T) {
			search := gmcts.Search{Policy: tunerPolicy(test.stations), Flat: test.flat}
			for s := range test.stations {
				search.Subgoals = append(search.Subgoals, gmcts.Subgoal{Vote: s, Until: gmcts.Peak, Peak: 52})
			}
			batch := toy.Tuner(test.stations, test.order, test.pay).NewBatch(8)
			if err := search.Run(batch, play.Rand(1), 1_000_000); err != nil {
				t.Fatal(err)
			}
			if got := search.Policy.String(); got != test.want || batch.Steps > 100_000 {
				t.Fatalf("after %d steps found %q, want %q", batch.Steps, got, test.want)
			}
			outcomes, err := play.Evaluate(batch, search.Policy.NewPlayer, play.Seeds(1, 50))
			if won := play.Summarise(outcomes).SuccessRate == 1; err != nil || won == test.flat {
				t.Errorf("%+v, %v", play.Summarise(outcomes), err)
			}
		})
	}
}

// gamble pays 10 and ends: after 20 steps of action 0, or after one step of action 1 in most
// episodes. In the others action 1 never pays.
type gamble struct {
	lucky bool
	steps int
}

func (*gamble) Observe([]byte) {}

func (g *gamble) Step(action int) (reward float32, over, won bool) {
	if g.steps++; action == 0 && g.steps == 20 || action == 1 && g.lucky {
		return 10, true, true
	}
	return 0, false, false
}

func TestSearchIsNotFooledByQuickSuccesses(t *testing.T) {
	env := toy.Env{Actions: 2, Features: 1, Start: func(random *rand.Rand) toy.Game { return &gamble{lucky: random.IntN(10) < 8} }}
	for seed := range uint64(10) {
		search := gmcts.Search{
			Policy: &gmcts.Policy{Actions: macros.Unknown(2), Votes: []cluvo.Vote{
				{ForReward: true, Idle: []float32{1, 0}}, {ForReward: true, Idle: []float32{0, 1}},
			}},
			Subgoals: []gmcts.Subgoal{{Vote: 0, Until: gmcts.End}, {Vote: 1, Until: gmcts.End}},
		}
		if err := search.Run(env.NewBatch(16), play.Rand(seed), 1_000_000); err != nil || search.Policy.Sequence[0].Vote != 0 {
			t.Errorf("seed %d chose the gamble, %v", seed, err)
		}
	}
}

// sight is an observation with those features of the first station active. The rest of it changes every step.
func sight(step int, active ...int) []byte {
	obs := make([]byte, 2*toy.Strip)
	obs[toy.Strip] = byte(step)
	for _, f := range active {
		obs[f] = 255
	}
	return obs
}

func TestLostPlayerCoastsSweepsOnePeriodThenWalks(t *testing.T) {
	player := tunerPolicy(1).Start(1)
	player.Act(sight(0, toy.Strip/2), 0)
	steps := map[string]int{}
	for step := 1; player.Doing() != "walking"; step++ {
		player.Act(sight(step), 0)
		steps[player.Doing()]++
	}
	if want := map[string]int{"coasting": 3, "sweeping": toy.Notches, "walking": 1}; !reflect.DeepEqual(steps, want) {
		t.Errorf("got %v, want %v", steps, want)
	}
}

func TestPlayerNeverUndoesTheActionReallyTaken(t *testing.T) {
	player := tunerPolicy(1).Start(1)
	first := player.Act(sight(0, 0), 0)
	player.Took(toy.Up)
	if second := player.Act(sight(1, 0), 0); first != toy.Down || second != toy.Louder {
		t.Errorf("chose %d then %d", first, second)
	}
}

func TestPlayerEscapesWhenNothingChanges(t *testing.T) {
	player := tunerPolicy(1).Start(1)
	player.Act(sight(0, toy.Strip/2), 0)
	if player.Act(sight(0, toy.Strip/2), 0); player.Doing() != "escaping" {
		t.Errorf("still %s", player.Doing())
	}
}

func TestPlayerWalksWhereItIsClearest(t *testing.T) {
	policy := tunerPolicy(1)
	policy.Clearance = &cluvo.Clearance{Features: []int32{toy.Strip + 1}, Weights: []float32{1}}
	player := policy.Start(1)
	var walk [4]int
	for step := 0; walk == [4]int{} || player.Doing() == "walking"; step++ {
		obs := sight(step)
		if step == toy.Notches-5 {
			obs[toy.Strip+1] = 10 // a clearance of 100
		}
		if action := player.Act(obs, 0); player.Doing() == "walking" {
			walk[action]++
		}
	}
	if walk[toy.Up] != 0 || walk[toy.Down] != 5 || walk[toy.Louder] < 45 || walk[toy.Louder] > 75 {
		t.Errorf("steps of each action: %v", walk)
	}
}

func TestAnyCheckedPolicyPlays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := tunerPolicy(1)
		action, length := rapid.IntRange(macros.None, 3), rapid.IntRange(1, 4)
		for a := range p.Actions {
			kind := rapid.SampledFrom([]macros.Kind{macros.Periodic, macros.Stationary, macros.Other}).Draw(t, "kind")
			p.Actions[a] = macros.Action{Kind: kind, Inverse: action.Draw(t, "inverse"), Longest: length.Draw(t, "longest")}
		}
		p.Habits = gmcts.Habits{
			Sweep: action.Draw(t, "sweep"), Advance: action.Draw(t, "advance"), Coast: length.Draw(t, "coast") - 1,
			Stride: length.Draw(t, "stride"), Legs: length.Draw(t, "legs"), Bounce: rapid.Bool().Draw(t, "bounce"),
		}
		if rapid.Bool().Draw(t, "clearance") {
			p.Clearance = &cluvo.Clearance{Features: []int32{toy.Strip}, Weights: []float32{rapid.Float32().Draw(t, "weight")}}
		}
		if err := p.Check(2*toy.Strip, 4); err != nil {
			t.Fatal(err)
		}
		player, random := p.Start(1), play.Rand(rapid.Uint64().Draw(t, "seed"))
		for range 200 {
			obs := sight(random.IntN(2), random.IntN(2*toy.Strip))
			if a := player.Act(obs, float32(random.IntN(3)-1)); a < 0 || a > 3 {
				t.Fatalf("chose action %d", a)
			}
			player.Took(random.IntN(4))
		}
	})
}

func TestCheckNamesTheDamage(t *testing.T) {
	original := tunerPolicy(1)
	original.Clearance = &cluvo.Clearance{Features: []int32{0}, Weights: []float32{1}}
	for want, damage := range map[string]func(*gmcts.Policy){
		"has 3 actions":   func(p *gmcts.Policy) { p.Actions = p.Actions[:3] },
		"action 1":        func(p *gmcts.Policy) { p.Actions[1].Inverse = 4 },
		"vote 0 needs":    func(p *gmcts.Policy) { p.Votes[0].Weights[3] = nil },
		"vote 0 reads":    func(p *gmcts.Policy) { p.Votes[0].Features[3] = -1 },
		"clearance":       func(p *gmcts.Policy) { p.Clearance.Features[0] = 1000 },
		"no subgoal":      func(p *gmcts.Policy) { p.Sequence = nil },
		"subgoal 0 needs": func(p *gmcts.Policy) { p.Sequence[0].Vote = 1 },
		"habits":          func(p *gmcts.Policy) { p.Habits.Legs = 0 },
	} {
		p := original.Clone()
		damage(p)
		if err := p.Check(2*toy.Strip, 4); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := original.Check(2*toy.Strip, 4); err != nil {
		t.Errorf("damaging a clone changed the original: %v", err)
	}
}
