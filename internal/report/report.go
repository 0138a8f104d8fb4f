// Package report writes the story of one training as a self-contained web page.
// It asks the server what the features are, which no learner may do, so it runs after learning.
package report

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"image"
	"io"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/mashgym/mashgym/internal/atomicfile"
	"github.com/mashgym/mashgym/internal/chart"
	"github.com/mashgym/mashgym/internal/train"
	"github.com/mashgym/mashgym/macros"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
)

// Client is the batch that was trained on, with the ops that are meant for people.
type Client interface {
	protocol.Batch
	Describe() (*protocol.Description, error)
	Render(index int, view string) (*image.RGBA, error)
}

type page struct {
	*train.Result
	Style   template.CSS
	Env     string
	Options []string
	Seed    uint64
	Score   play.Score
	Actions []action
	Plane   plane
	Groups  []group
	// Omitted counts the groups and the nodes of the tree that are not shown.
	Omitted struct{ Groups, Nodes int }
	Nodes   []node
	Chart   template.URL
	Episode episode
}

type action struct {
	macros.Action
	Name, Symbol, Colour string
	UndoneBy             string
}

// Write saves the report of a training with that seed. It plays the evaluation's first episode.
func Write(path string, client Client, result *train.Result, score play.Score, seed uint64) error {
	spec := client.Spec()
	description, err := client.Describe()
	if err != nil && !isRefusal(err) {
		return err
	}
	p := page{Result: result, Style: template.CSS(pageCSS), Env: spec.Env, Seed: seed, Score: score}
	for _, name := range slices.Sorted(maps.Keys(spec.Options)) {
		if value := spec.Options[name]; value != nil && value != false && value != "" {
			p.Options = append(p.Options, fmt.Sprintf("%s=%.60s", name, fmt.Sprint(value)))
		}
	}
	p.Actions = describeActions(result.Policy.Actions, description)
	if p.Plane, err = newPlane(description, spec.ObservationSpace); err != nil {
		return err
	}
	p.addGroups()
	p.addTree()
	if p.Chart, err = learningCurve(result); err != nil {
		return err
	}
	if p.Episode, err = p.film(client, play.Seeds(seed, 1)[0]); err != nil {
		return err
	}
	layout := template.Must(template.New("").Funcs(template.FuncMap{
		"percent": func(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + "%" },
		"count":   message.NewPrinter(language.BritishEnglish).Sprint,
	}).Parse(pageHTML))
	return atomicfile.Write(path, func(w io.Writer) error { return layout.Execute(w, p) })
}

// isRefusal tells an environment that lacks an op from a connection that failed.
func isRefusal(err error) bool {
	_, refused := errors.AsType[*protocol.Error](err)
	return refused
}

func dataURL(mediaType string, data []byte) template.URL {
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data))
}

var symbols = map[string]string{"forward": "↑", "backward": "↓", "turn left": "←", "turn right": "→"}

func describeActions(known macros.Actions, description *protocol.Description) []action {
	name := func(a int) string {
		if description != nil && a < len(description.ActionNames) {
			return description.ActionNames[a]
		}
		return fmt.Sprint("action ", a)
	}
	actions := make([]action, len(known))
	for a, category := range known {
		// The actions' colours start past blue and orange, which would suggest the groups'.
		actions[a] = action{Action: category, Name: name(a), Symbol: cmp.Or(symbols[name(a)], strconv.Itoa(a)), Colour: hex(chart.Colour(a + 2))}
		if category.Inverse != macros.None {
			actions[a].UndoneBy = name(category.Inverse)
		}
	}
	return actions
}

// learningCurve plots the episodes played while learning, with a colour for each stage.
func learningCurve(result *train.Result) (template.URL, error) {
	panel := func(label string, span chart.Range, of func(train.Point) float64) chart.Panel {
		curves := chart.Curves{XLabel: "learning steps", YLabel: label, YRange: span}
		start := 0
		for _, stage := range result.Stages {
			var steps, values []float64
			for _, point := range result.Curve {
				if point.Steps > start && point.Steps <= stage.Steps {
					steps, values = append(steps, float64(point.Steps)), append(values, of(point))
				}
			}
			// Each mean is drawn as a level line over the steps that its episodes took.
			series, from := chart.Series{Name: stage.Name}, float64(start)
			bins := chart.Binned("", steps, values, min(len(steps)/30, 20*(stage.Steps-start)/result.EnvSteps)+1)
			for i, mean := range bins.Y {
				if span != (chart.Range{}) {
					mean = mean.Within(span.Low, span.High)
				}
				series.X, series.Y, from = append(series.X, from, bins.X[i]), append(series.Y, mean, mean), bins.X[i]
			}
			if start = stage.Steps; len(steps) > 0 {
				curves.Series = append(curves.Series, series)
			}
		}
		return curves
	}
	svg, err := chart.Figure{Panels: []chart.Panel{
		panel("return", chart.Range{}, func(p train.Point) float64 { return p.Return }),
		panel("success rate", chart.Range{High: 1}, func(p train.Point) float64 {
			if p.Success {
				return 1
			}
			return 0
		}),
	}}.Encode("svg")
	return dataURL("image/svg+xml", svg), err
}
