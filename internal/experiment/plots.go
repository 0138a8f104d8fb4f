package experiment

import (
	"path/filepath"
	"slices"

	"github.com/mashgym/mashgym/internal/chart"
)

// WritePlots draws the scores and the learning curves into the folder, as "png" or "svg".
func WritePlots(folder, format string, rows []Row) error {
	var cases, names []string
	for _, r := range rows {
		cases = append(cases, r.Case)
		if !slices.Contains(names, r.Variant) {
			names = append(names, r.Variant)
		}
	}
	cases = slices.Compact(cases)
	scores := func(label string, span chart.Range, of func(Row) chart.Estimate) chart.Panel {
		series := make([]chart.Series, len(names))
		for i, variant := range names {
			series[i] = chart.Series{Name: variant, Y: make([]chart.Estimate, len(cases))}
		}
		for _, r := range rows {
			series[slices.Index(names, r.Variant)].Y[slices.Index(cases, r.Case)] = of(r)
		}
		return chart.Points{XLabel: label, XRange: span, Rows: cases, Series: series}
	}
	err := chart.Save(filepath.Join(folder, "scores."+format),
		scores("success rate", chart.Range{High: 1}, func(r Row) chart.Estimate { return r.SuccessRate }),
		scores("mean return", chart.Range{}, func(r Row) chart.Estimate { return r.MeanReturn }))
	if err != nil {
		return err
	}
	figure := chart.Figure{Columns: 4}
	for _, name := range cases {
		figure.Panels = append(figure.Panels, curves(name, slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Case != name })))
	}
	return figure.Save(filepath.Join(folder, "curves."+format))
}

// curves draws one case's variants on one scale of steps.
func curves(title string, rows []Row) chart.Panel {
	longest := 0
	for _, r := range rows {
		for _, run := range r.runs {
			longest = max(longest, run.EnvSteps)
		}
	}
	panel := chart.Curves{Title: title, XLabel: "learning steps", YLabel: "return"}
	for _, r := range rows {
		series := chart.Series{Name: r.Variant}
		for bin := range curveBins + 1 { // the last is past every run's end
			steps := (float64(bin) + 0.5) * float64(longest) / curveBins
			series.X = append(series.X, steps)
			series.Y = append(series.Y, r.mean(func(run Run) float64 { return run.returnAt(steps) }))
		}
		panel.Series = append(panel.Series, series)
	}
	return panel
}

// returnAt is the return of the episodes played at that point of learning or, once learning
// has stopped, the evaluation's.
func (r Run) returnAt(steps float64) float64 {
	for _, point := range r.Curve {
		if steps <= point[0] {
			return point[1]
		}
	}
	return r.MeanReturn
}
