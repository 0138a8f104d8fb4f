package experiment

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mashgym/mashgym/internal/atomicfile"
	"github.com/mashgym/mashgym/internal/chart"
)

// Row sums up the seeds of one case and variant. Its intervals are across those seeds.
type Row struct {
	Case        string         `json:"case"`
	Variant     string         `json:"variant"`
	SuccessRate chart.Estimate `json:"success_rate"`
	MeanReturn  chart.Estimate `json:"mean_return"`
	MeanLength  chart.Estimate `json:"mean_length"`
	EnvSteps    chart.Estimate `json:"env_steps"`
	runs        []Run
}

// Summarise makes rows of runs in the order that Experiment.Run gives.
func Summarise(runs []Run) []Row {
	var rows []Row
	for i, run := range runs {
		if i == 0 || run.Case != runs[i-1].Case || run.Variant != runs[i-1].Variant {
			rows = append(rows, Row{Case: run.Case, Variant: run.Variant})
		}
		rows[len(rows)-1].runs = append(rows[len(rows)-1].runs, run)
	}
	for i := range rows {
		r := &rows[i]
		r.SuccessRate = r.mean(func(run Run) float64 { return run.SuccessRate }).Within(0, 1)
		r.MeanReturn = r.mean(func(run Run) float64 { return run.MeanReturn })
		r.MeanLength = r.mean(func(run Run) float64 { return run.MeanLength }).Within(0, math.Inf(1))
		r.EnvSteps = r.mean(func(run Run) float64 { return float64(run.EnvSteps) }).Within(0, math.Inf(1))
	}
	return rows
}

func (r Row) mean(of func(Run) float64) chart.Estimate {
	values := make([]float64, len(r.runs))
	for i, run := range r.runs {
		values[i] = of(run)
	}
	return chart.Mean(values)
}

var markdownText = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "[", `\[`, "*", `\*`, "`", "\\`", "\n", " ", "\r", " ")

// Markdown is the table of the rows, each mean followed by its 95% interval.
func Markdown(rows []Row) string {
	cell := func(e chart.Estimate, factor float64, decimals int) string {
		if e.N < 2 {
			return fmt.Sprintf("%.*f", decimals, factor*e.Mean)
		}
		return fmt.Sprintf("%.*f (%.*f to %.*f)", decimals, factor*e.Mean, decimals, factor*e.Low, decimals, factor*e.High)
	}
	lines := []string{"| Environment | Variant | Seeds | Success, % | Return | Length | Learning steps |", "|---|---|--:|--:|--:|--:|--:|"}
	for _, r := range rows {
		lines = append(lines, fmt.Sprintf("| %s | %s | %d | %s | %s | %.0f | %.0f |", markdownText.Replace(r.Case), r.Variant,
			len(r.runs), cell(r.SuccessRate, 100, 1), cell(r.MeanReturn, 1, 2), r.MeanLength.Mean, r.EnvSteps.Mean))
	}
	return strings.Join(lines, "\n")
}

// WriteTables writes runs.csv, summary.csv and curves.csv into the folder.
func WriteTables(folder string, rows []Row) error {
	runs := [][]string{{"case", "variant", "seed", "success_rate", "mean_return", "mean_length", "env_steps", "seconds", "failure", "policy"}}
	curves := [][]string{{"case", "variant", "seed", "env_steps", "mean_return"}}
	summary := [][]string{{"case", "variant", "seeds"}}
	for _, name := range []string{"success_rate", "mean_return", "mean_length", "env_steps"} {
		summary[0] = append(summary[0], name, name+"_low", name+"_high")
	}
	for _, r := range rows {
		record := []string{text(r.Case), r.Variant, strconv.Itoa(len(r.runs))}
		for _, e := range []chart.Estimate{r.SuccessRate, r.MeanReturn, r.MeanLength, r.EnvSteps} {
			if e.N < 2 {
				record = append(record, number(e.Mean), "", "")
			} else {
				record = append(record, number(e.Mean), number(e.Low), number(e.High))
			}
		}
		summary = append(summary, record)
		for _, run := range r.runs {
			seed := strconv.FormatUint(run.Seed, 10)
			runs = append(runs, []string{
				text(r.Case), r.Variant, seed, number(run.SuccessRate), number(run.MeanReturn), number(run.MeanLength),
				strconv.Itoa(run.EnvSteps), number(run.Seconds), text(run.Failure), policiesFolder + "/" + run.fileName(),
			})
			for _, point := range run.Curve {
				curves = append(curves, []string{text(r.Case), r.Variant, seed, number(math.Round(point[0])), number(point[1])})
			}
		}
	}
	for name, records := range map[string][][]string{"runs.csv": runs, "summary.csv": summary, "curves.csv": curves} {
		err := atomicfile.Write(filepath.Join(folder, name), func(w io.Writer) error { return csv.NewWriter(w).WriteAll(records) })
		if err != nil {
			return err
		}
	}
	return nil
}

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 32) }

// text keeps a spreadsheet from reading a cell as a formula.
func text(cell string) string {
	if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}
