package world3d

import "fmt"

// Score sums up some episodes.
type Score struct {
	SuccessRate float64 `json:"success_rate"`
	MeanReturn  float64 `json:"mean_return"`
	MeanLength  float64 `json:"mean_length"`
}

func (s Score) String() string {
	return fmt.Sprintf("%.1f%% success, mean return %.2f, mean length %.0f", 100*s.SuccessRate, s.MeanReturn, s.MeanLength)
}

// Play scores a policy on the first episode of each of the seeds from first up.
func Play(w *World, policy func(*World) Action, first uint64, episodes int) Score {
	var total Score
	for i := range uint64(episodes) {
		w.Seed(first + i)
		for w.Reset(); w.Ending == Playing; {
			total.MeanReturn += float64(w.Step(policy(w)))
		}
		if total.MeanLength += float64(w.Steps); w.Succeeded() {
			total.SuccessRate++
		}
	}
	n := float64(episodes)
	return Score{total.SuccessRate / n, total.MeanReturn / n, total.MeanLength / n}
}

// RandomPolicy returns a policy that draws each action uniformly.
func RandomPolicy(seed uint64) func(*World) Action {
	random := Random(seed)
	return func(*World) Action { return Action(random.Int(0, len(ActionNames)-1)) }
}
