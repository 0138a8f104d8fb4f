package reproduce

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mashgym/mashgym/internal/chart"
	"github.com/mashgym/mashgym/transfer"
)

// table writes Markdown.
type table struct{ strings.Builder }

func (t *table) row(cells ...string) { fmt.Fprintf(t, "| %s |\n", strings.Join(cells, " | ")) }

func (t *table) head(cells ...string) {
	t.row(cells...)
	t.WriteString(strings.Repeat("|---", len(cells)) + "|\n")
}

func interval(e chart.Estimate, digits int) string {
	if e.N < 2 {
		return fmt.Sprintf("%.*f", digits, e.Mean)
	}
	return fmt.Sprintf("%.*f ± %.*f", digits, e.Mean, digits, e.HalfWidth())
}

func area(r *Result) float64    { return r.Area.Mean }
func counted(r *Result) float64 { return r.Counted.Mean }

// Text gives the study's tables in Markdown.
func (g *Gridworld) Text() string {
	var t table
	fmt.Fprintf(&t, "Mean gain over %d episodes, with 95%% intervals over %d runs. ", g.Episodes, g.Runs)
	fmt.Fprintf(&t, "pi-reuse starts at %.2g and decays by %.2g; %s is tuned for each setting.\n\n", g.Reuse.Rate, 1-g.Reuse.Fade, reuseBySetting)

	t.head("Method", "Area", "Area, evaluation counted", "Best of the published five", "The same, evaluation counted")
	for _, method := range methods[Thesis] {
		wins := []string{"", ""}
		if slices.Contains(published, method) {
			wins = []string{fmt.Sprint(g.wins(method, published, area)), fmt.Sprint(g.wins(method, published, counted))}
		}
		t.row(string(method), interval(g.Mean[method].Area, 4), interval(g.Mean[method].Counted, 4), wins[0], wins[1])
	}
	adaptive := func(score func(*Result) float64) int {
		return g.wins(transfer.AdaptiveOffline, published, score) + g.wins(transfer.AdaptiveOnline, published, score)
	}
	fmt.Fprintf(&t, "\nOffline or online is best of the five in %d of 18 settings (published: 14), or %d with evaluation counted.\n",
		adaptive(area), adaptive(counted))
	fmt.Fprintf(&t, "The bandit beats all five in %d, or %d with evaluation counted.\n",
		g.wins(transfer.AdaptiveBandit, published, area), g.wins(transfer.AdaptiveBandit, published, counted))

	for _, part := range []Part{Thesis, Wrong, AnnexF} {
		t.WriteString("\n")
		g.bySetting(&t, part)
	}
	return strings.TrimSuffix(t.String(), "\n")
}

// wins counts the thesis's settings in which a method scores highest among the rivals.
func (g *Gridworld) wins(method transfer.Method, rivals []transfer.Method, score func(*Result) float64) (wins int) {
	for _, s := range g.part(Thesis) {
		best := slices.MaxFunc(append(slices.Clone(rivals), method), func(a, b transfer.Method) int {
			return cmp.Compare(score(s.Results[a]), score(s.Results[b]))
		})
		if best == method {
			wins++
		}
	}
	return wins
}

func (g *Gridworld) bySetting(t *table, part Part) {
	head := []string{"Setting (" + string(part) + ")"}
	for _, method := range methods[part] {
		if head = append(head, string(method)); method == transfer.AdaptiveOffline {
			head = append(head, "offline, counted")
		}
	}
	t.head(head...)
	for _, s := range g.part(part) {
		row := []string{s.name()}
		for _, method := range methods[part] {
			if row = append(row, interval(s.Results[method].Area, 3)); method == transfer.AdaptiveOffline {
				row = append(row, interval(s.Results[method].Counted, 3))
			}
		}
		t.row(row...)
	}
}

// Figures gives the study's curves, by file name.
func (g *Gridworld) Figures() map[string]chart.Figure {
	figures := map[string]chart.Figure{}
	add := func(name string, columns int, panels ...chart.Panel) {
		figures[name] = chart.Figure{Columns: columns, Panels: append(figures[name].Panels, panels...)}
	}
	for _, s := range g.Settings {
		gains, rates := s.panels()
		switch s.Part {
		case Thesis:
			add("gain-"+s.Map+".png", 3, gains)
			add("rate-"+s.Map+".png", 3, rates)
		case Wrong:
			add("wrong.png", 2, gains, rates)
		case AnnexF:
			add("annex-f.png", 3, gains)
		}
	}
	for _, name := range mapNames {
		settings := slices.DeleteFunc(g.part(Thesis), func(s *Setting) bool { return s.Map != name })
		mean := Setting{Part: Thesis, Map: name, Source: "mean of nine sources", Results: average(settings)}
		gains, rates := mean.panels()
		add("summary.png", 2, gains, rates)
	}
	return figures
}

func (s *Setting) panels() (gains, rates chart.Curves) {
	return s.curves("gain", func(t trial) []float64 { return t.gain }),
		s.curves("transfer rate", func(t trial) []float64 { return t.rates })
}

func (s *Setting) curves(label string, pick func(trial) []float64) chart.Curves {
	panel := chart.Curves{Title: s.name(), XLabel: "learning episodes", YLabel: label}
	for _, method := range methods[s.Part] {
		if runs := s.Results[method].runs; method != reuseBySetting {
			panel.Series = append(panel.Series, across(string(method), runs[0].x, collect(runs, pick)))
		}
	}
	return panel
}
