// Package protocol defines mashgym's wire messages and the Go client that speaks them.
package protocol

// Autoreset says what a batch does with an environment whose episode has ended.
// The modes mean what they mean in Gymnasium 1.x.
type Autoreset string

// The autoreset modes.
const (
	NextStep Autoreset = "next_step"
	SameStep Autoreset = "same_step"
	Disabled Autoreset = "disabled"
)

// Batch is a set of environments that step together. It is all that a learner sees.
// A Result belongs to the batch and holds until the batch's next call.
type Batch interface {
	Spec() Spec
	Reset(Reset) (*Result, error)
	Step(actions []int) (*Result, error)
}

// Make asks for a batch. Zero fields take the protocol's defaults.
type Make struct {
	Env       string
	NumEnvs   int
	Autoreset Autoreset
	Options   map[string]any
}

// Spec describes a batch, with every default filled in.
type Spec struct {
	Make
	ActionSpace      Space
	ObservationSpace Space
	// Layout differs whenever the observation's entries mean something else.
	Layout string
}

// Pose is a place in metres and a heading in radians.
type Pose struct{ X, Z, Heading float64 }

// Reset starts episodes. Each list is empty or has one entry for each environment.
type Reset struct {
	Seeds []*uint64 // nil continues that environment's stream of episodes
	Mask  []bool    // false leaves that environment alone
	Poses []*Pose   // nil draws the start as usual
}

// Result is a batch's answer to a reset, step or restore.
type Result struct {
	Obs  Observation
	Info Info

	// Only a step sets these.
	Reward                []float32
	Terminated, Truncated []bool

	// In SameStep mode these have one row for each episode that just ended, in index order.
	FinalObs  Observation
	FinalInfo Info
}

// Ended reports whether a step ended the episode of environment i.
func (r *Result) Ended(i int) bool { return r.Terminated[i] || r.Truncated[i] }

// Seeded resets n environments with the seeds first, first+1 and so on.
func Seeded(first uint64, n int) Reset {
	seeds := make([]*uint64, n)
	for i := range seeds {
		seeds[i] = new(first + uint64(i))
	}
	return Reset{Seeds: seeds}
}
