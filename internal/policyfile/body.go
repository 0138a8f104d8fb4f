package policyfile

import (
	"fmt"

	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/internal/play"
	"github.com/mashgym/mashgym/protocol"
)

// Body holds the policy itself.
type Body struct {
	Subgoals *gmcts.Policy `json:"subgoals,omitempty"`
}

// Policy returns the file's policy, ready to play on a batch, or says why it does not fit there.
func (f *File) Policy(spec protocol.Spec) (play.Policy, error) {
	if spec.Layout != f.Layout {
		return nil, fmt.Errorf("the policy was learned on observations with layout %q, and %s with these options has layout %q",
			f.Layout, spec.Env, spec.Layout)
	}
	features := spec.ObservationSpace.DType.Bytes(spec.ObservationSpace.Shape)
	if err := f.Subgoals.Check(features, spec.ActionSpace.N); err != nil {
		return nil, fmt.Errorf("damaged policy file: %w", err)
	}
	return f.Subgoals.NewPlayer, nil
}
