package reproduce

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/mashgym/mashgym/envs/gridworld"
	"github.com/mashgym/mashgym/transfer"
)

// Part is one of the gridworld study's three experiments.
type Part string

// The parts.
const (
	Thesis Part = "thesis"  // 18 k-altered sources
	Wrong  Part = "wrong"   // the worst action in every cell
	AnnexF Part = "annex F" // the same tenth of the cells, spoilt in three ways
)

// reuseBySetting names pi-reuse with its start and decay tuned for each setting apart.
const reuseBySetting transfer.Method = "pi-reuse*"

var (
	mapNames  = []string{gridworld.Rooms20, gridworld.Rooms40}
	published = []transfer.Method{
		transfer.QLearning, transfer.ValueTransfer, transfer.PolicyReuse, transfer.AdaptiveOffline, transfer.AdaptiveOnline,
	}
	methods = map[Part][]transfer.Method{
		Thesis: slices.Concat(published, []transfer.Method{transfer.AdaptiveBandit, reuseBySetting}),
		Wrong:  slices.Concat(published, []transfer.Method{transfer.AdaptiveBandit}),
		AnnexF: {transfer.QLearning, transfer.ValueTransfer},
	}
)

// Setting is a map and a source, with what each method made of them.
type Setting struct {
	Part    Part                        `json:"part"`
	Map     string                      `json:"map"`
	Source  string                      `json:"source"`
	Results map[transfer.Method]*Result `json:"results"`

	values *transfer.Values
	// reuse is the pi-reuse that did best in this setting's tuning runs.
	reuse transfer.Fixed
}

func (s *Setting) name() string { return s.Map + ", " + s.Source }

// settings draws the sources of every part.
func settings(gamma float64, random *rand.Rand) ([]*Setting, error) {
	var all []*Setting
	for _, name := range mapNames {
		grid, err := gridworld.BuiltIn(name)
		if err != nil {
			return nil, err
		}
		optimal := Optimal(grid, gridworld.DefaultNoise, gamma)
		add := func(part Part, source string, cells []int32, how Spoiling) {
			values := Spoil(grid, optimal, cells, how, random)
			all = append(all, &Setting{Part: part, Map: name, Source: source, values: values})
		}
		for _, percent := range []int{10, 25, 50} {
			for policy := range 3 {
				add(Thesis, fmt.Sprintf("%d%% altered, %d", percent, policy+1), Patches(grid, float64(percent)/100, random), Altered)
			}
		}
		add(Wrong, "all wrong", grid.Starts, Worst)
		if name == gridworld.Rooms20 {
			cells := Patches(grid, 0.1, random)
			add(AnnexF, "10% worst made best", cells, Worst)
			add(AnnexF, "10% erased", cells, Erased)
			add(AnnexF, "10% drawn elsewhere", cells, Drawn)
		}
	}
	return all, nil
}
