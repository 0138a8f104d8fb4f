package transfer

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// MaxWeights bounds features times actions: 128 MB of values.
const MaxWeights = 1 << 24

// Values estimates the discounted return of each action as a sum of weights, one for each feature that is on.
type Values struct {
	Actions int `json:"actions"`
	// Weights has a row of Actions entries for each feature.
	Weights []float64 `json:"weights"`
}

// NewValues returns values that are zero everywhere.
func NewValues(features, actions int) (*Values, error) {
	if features < 1 || actions < 1 || features > MaxWeights/actions {
		return nil, fmt.Errorf("%d features by %d actions: values hold 1 to %d weights", features, actions, MaxWeights)
	}
	return &Values{Actions: actions, Weights: make([]float64, features*actions)}, nil
}

// largestWeight is far above any return, and low enough that sums of weights stay finite.
const largestWeight = 1e100

func (v *Values) check(features, actions int) error {
	switch {
	case v == nil:
		return errors.New("the values are missing")
	case v.Actions != actions || actions < 1:
		return fmt.Errorf("the values are for %d actions and the environment has %d", v.Actions, actions)
	case len(v.Weights) != features*actions:
		return fmt.Errorf("the values are for %d features and the observation gives %d", len(v.Weights)/actions, features)
	case slices.ContainsFunc(v.Weights, diverged):
		return ErrDiverged
	}
	return nil
}

// ErrDiverged reports values that grew without bound, which off-policy learning over shared features can do.
var ErrDiverged = errors.New("the values diverged: lower alpha or lambda, or use Sarsa")

func diverged(value float64) bool { return !(math.Abs(value) < largestWeight) }

// Clone returns a copy that shares nothing with v.
func (v *Values) Clone() *Values {
	return &Values{Actions: v.Actions, Weights: slices.Clone(v.Weights)}
}

// Row is one feature's weights. For a table they are the values of that state's actions.
func (v *Values) Row(feature int) []float64 {
	return v.Weights[feature*v.Actions : (feature+1)*v.Actions]
}

// all returns the value of every action. The result may be scratch or the weights themselves.
func (v *Values) all(features []int32, scratch []float64) []float64 {
	if len(features) == 1 {
		return v.Row(int(features[0]))
	}
	clear(scratch)
	for _, feature := range features {
		for action, weight := range v.Row(int(feature)) {
			scratch[action] += weight
		}
	}
	return scratch
}

func (v *Values) one(features []int32, action int) (value float64) {
	for _, feature := range features {
		value += v.Weights[int(feature)*v.Actions+action]
	}
	return value
}

// runningMean averages samples of the weights. One taken at a share s of the run counts about s^4,
// so two thirds of the mean come from the last fifth of the run.
type runningMean struct {
	weights []float64
	samples float64
	step    int // of the last sample
}

// sampleSteps spaces the samples, each of which reads every weight.
const sampleSteps = 1000

func (m *runningMean) add(weights []float64, step int) {
	if m.weights == nil {
		m.weights = make([]float64, len(weights))
	}
	m.samples, m.step = m.samples+1, step
	share := 5 / (m.samples + 4)
	for i, weight := range weights {
		m.weights[i] += share * (weight - m.weights[i])
	}
}

// traces are replacing eligibility traces: how much of the present error each weight answers for.
type traces struct {
	level []float32 // for each weight
	live  []int32   // the weights whose level is not zero
}

// faintestTrace is where a trace is dropped, which keeps a step's cost bounded.
const faintestTrace = 0.01

func (t *traces) mark(weight int) {
	if t.level[weight] == 0 {
		t.live = append(t.live, int32(weight))
	}
	t.level[weight] = 1
}

// credit adds change to each weight in proportion to its trace, then multiplies the traces by decay.
func (t *traces) credit(weights []float64, change float64, decay float32) {
	kept := t.live[:0]
	for _, weight := range t.live {
		weights[weight] += change * float64(t.level[weight])
		if t.level[weight] *= decay; t.level[weight] >= faintestTrace {
			kept = append(kept, weight)
		} else {
			t.level[weight] = 0
		}
	}
	t.live = kept
}
