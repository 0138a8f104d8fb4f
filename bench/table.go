package main

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
)

// table prints rows as they are measured, and keeps the targets for the end.
type table struct {
	*settings
	rates    map[trial][]float64
	shown    map[trial]bool
	heading  string // to print above the next row
	verdicts []string
	failures []error
}

func newTable(s *settings) *table {
	fmt.Println("| Subject | Work | Batch | Cores | A second | Spread | Echo |\n|---|---|--:|--:|--:|--:|--:|")
	return &table{settings: s, rates: map[trial][]float64{}, shown: map[trial]bool{}}
}

// failed notes an error, so that one missing peer does not lose the rest of a run.
func (t *table) failed(err error) bool {
	if err != nil {
		t.failures = append(t.failures, err)
	}
	return err != nil
}

// once measures a trial the first time that it is asked for. A failure reads as NaN.
func (t *table) once(tr trial) []float64 {
	if t.rates[tr] == nil {
		rates, err := t.measure(tr)
		if t.failed(err) {
			rates = []float64{math.NaN()}
		}
		t.rates[tr] = rates
	}
	return t.rates[tr]
}

// rate is a trial's median. The trial's row is printed if it has not been yet.
func (t *table) rate(tr trial) float64 {
	rates := t.once(tr)
	if !t.shown[tr] {
		t.shown[tr] = true
		if t.heading != "" {
			fmt.Printf("| **%s** |||||||\n", t.heading)
			t.heading = ""
		}
		cores, ceiling := runtime.NumCPU(), ""
		if tr.OneCore {
			cores = 1
		}
		if tr.overWire() && tr.Op == usual.Op {
			ceiling = fmt.Sprintf("%.0f", t.ceiling(tr))
		}
		fmt.Printf("| %s | %s | %d | %d | %.0f | ±%.0f%% | %s |\n", tr.Subject, tr.what(), tr.Batch, cores,
			median(rates), 50*(slices.Max(rates)-slices.Min(rates))/median(rates), ceiling)
	}
	return median(rates)
}

// ceiling is the rate of a bare echo of the trial's bytes.
func (t *table) ceiling(tr trial) float64 { return median(t.once(tr.by(echo))) }

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

func (t *table) atLeast(measure string, got, want float64, unit string) {
	t.verdict(measure, got, "at least", want, unit, got >= want)
}

func (t *table) atMost(measure string, got, want float64, unit string) {
	t.verdict(measure, got, "at most", want, unit, got <= want)
}

func (t *table) verdict(measure string, got float64, bound string, want float64, unit string, met bool) {
	outcome := map[bool]string{true: "met", false: "**missed**"}[met]
	t.verdicts = append(t.verdicts, fmt.Sprintf("| %s | %s %.6g%s | %.6g%s | %s |", measure, bound, want, unit, significant(got), unit, outcome))
}

// significant rounds to three figures.
func significant(x float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(x))-2)
	return math.Round(x/unit) * unit
}

func (t *table) finish() error {
	if len(t.verdicts) > 0 {
		fmt.Println("\n| Measure | Target | Measured | |\n|---|---|--:|---|")
	}
	for _, line := range t.verdicts {
		fmt.Println(line)
	}
	return errors.Join(t.failures...)
}
