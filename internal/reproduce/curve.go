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
	gain measure = func(e transfer.Episode) float64 { return e.Gain }
	rate measure = transfer.Episode.Rate
)

func (m measure) each(episodes []transfer.Episode) []float64 {
	return collect(episodes, m)
}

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

// across estimates a curve from the same curve of several runs.
func across(name string, x []float64, runs [][]float64) chart.Series {
	series := chart.Series{Name: name, X: x}
	for i := range x {
		series.Y = append(series.Y, chart.Mean(collect(runs, func(run []float64) float64 { return run[i] })))
	}
	return series
}

// RunFigure draws one run's gain above its transfer rate. Each band is that of a stretch of episodes.
func RunFigure(method transfer.Method, history []transfer.Episode) chart.Figure {
	stretches, middles := bins(learning(history), 10)
	gains := chart.Series{Name: string(method), X: middles}
	rates := gains
	for _, stretch := range stretches {
		gains.Y = append(gains.Y, chart.Mean(gain.each(stretch)))
		rates.Y = append(rates.Y, chart.Mean(rate.each(stretch)).Within(0, 1))
	}
	return chart.Figure{Columns: 1, Panels: []chart.Panel{
		chart.Curves{XLabel: "learning episodes", YLabel: "gain", Series: []chart.Series{gains}},
		chart.Curves{XLabel: "learning episodes", YLabel: "transfer rate", YRange: chart.Range{High: 1}, Series: []chart.Series{rates}},
	}}
}
