package reproduce

import (
	"slices"

	"github.com/mashgym/mashgym/internal/chart"
	"github.com/mashgym/mashgym/transfer"
)

// points is the most points that a curve has.
const points = 80

// measure is a number that an episode gives.
type measure func(transfer.Episode) float64

var (
	gain    measure = func(e transfer.Episode) float64 { return e.Gain }
	rate    measure = transfer.Episode.Rate
	success measure = func(e transfer.Episode) float64 {
		if e.Success {
			return 1
		}
		return 0
	}
)

func (m measure) mean(episodes []transfer.Episode) float64 {
	total := 0.0
	for _, e := range episodes {
		total += m(e)
	}
	return total / float64(len(episodes))
}

func collect[T, U any](items []T, pick func(T) U) []U {
	picked := make([]U, len(items))
	for i, item := range items {
		picked[i] = pick(item)
	}
	return picked
}

// learning returns the episodes that were learned from.
func learning(history []transfer.Episode) []transfer.Episode {
	return slices.DeleteFunc(slices.Clone(history), func(e transfer.Episode) bool { return e.Evaluation })
}

// bins cuts episodes into stretches of at least the given length, and returns the middle of each.
func bins(episodes []transfer.Episode, shortest int) (stretches [][]transfer.Episode, middles []float64) {
	count := max(min(points, len(episodes)/shortest), 1)
	for i := range count {
		from, to := i*len(episodes)/count, (i+1)*len(episodes)/count
		stretches, middles = append(stretches, episodes[from:to]), append(middles, float64(from+to)/2)
	}
	return stretches, middles
}

// across estimates a curve that lies between 0 and 1 from the same curve of several runs.
func across(name string, x []float64, runs [][]float64) chart.Series {
	series := chart.Series{Name: name, X: x}
	for i := range x {
		series.Y = append(series.Y, chart.Mean(collect(runs, func(run []float64) float64 { return run[i] })).Within(0, 1))
	}
	return series
}

// RunSummary describes one run of learning.
type RunSummary struct {
	EnvSteps           int `json:"env_steps"`
	LearningEpisodes   int `json:"learning_episodes"`
	EvaluationEpisodes int `json:"evaluation_episodes"`
	// MeanGain is over every episode played, and TransferRate over the last tenth of those learned from.
	MeanGain     float64 `json:"mean_gain"`
	TransferRate float64 `json:"transfer_rate"`
}

// SummariseRun sums up a run's history.
func SummariseRun(history []transfer.Episode) RunSummary {
	learned := learning(history)
	summary := RunSummary{
		LearningEpisodes: len(learned), EvaluationEpisodes: len(history) - len(learned),
		MeanGain: gain.mean(history), TransferRate: rate.mean(learned[len(learned)*9/10:]),
	}
	for _, e := range history {
		summary.EnvSteps += e.Steps
	}
	return summary
}

// RunFigure draws one run's gain above its transfer rate. Each band is that of a stretch of episodes.
func RunFigure(method transfer.Method, history []transfer.Episode) chart.Figure {
	stretches, middles := bins(learning(history), 10)
	gains := chart.Series{Name: string(method), X: middles}
	rates := gains
	for _, stretch := range stretches {
		gains.Y = append(gains.Y, chart.Mean(collect(stretch, gain)))
		rates.Y = append(rates.Y, chart.Mean(collect(stretch, rate)).Within(0, 1))
	}
	return chart.Figure{Columns: 1, Panels: []chart.Panel{
		chart.Curves{XLabel: "learning episodes", YLabel: "gain", Series: []chart.Series{gains}},
		chart.Curves{XLabel: "learning episodes", YLabel: "transfer rate", YRange: chart.Range{High: 1}, Series: []chart.Series{rates}},
	}}
}
