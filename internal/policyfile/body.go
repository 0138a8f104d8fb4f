package policyfile

import (
	"errors"
	"fmt"

	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/transfer"
)

// Body holds the policy itself, which is of one kind.
type Body struct {
	Subgoals *gmcts.Policy `json:"subgoals,omitempty"`
	Values   *Values       `json:"values,omitempty"`
}

// Values is a policy from value learning, with the source that it still follows or sees through.
type Values struct {
	transfer.Policy
	Source *Body `json:"source,omitempty"`
}

// maxSources bounds a chain of policies that were each learned from the next.
const maxSources = 100

// SetValues stores what was learned from a source, which may be nil.
// A source that is neither followed nor needed to code observations is left out.
func (f *File) SetValues(policy transfer.Policy, source *File) {
	f.Body = Body{Values: &Values{Policy: policy}}
	if source == nil {
		return
	}
	if policy.Mix.Rate > 0 {
		f.Values.Source = &source.Body
		return
	}
	for body := &source.Body; body != nil; body = body.Values.Source {
		if body.Subgoals != nil {
			f.Values.Source = body
			return
		}
	}
}

// Weights returns the file's values, for value transfer. It is nil for a nil file, or another kind of policy.
func (f *File) Weights() *transfer.Values {
	if f == nil || f.Values == nil {
		return nil
	}
	return f.Values.Values
}

// Policy returns the file's policy, ready to play on a batch, or says why it does not fit there.
func (f *File) Policy(spec protocol.Spec) (play.Policy, error) {
	equip, err := f.equip(spec, maxSources)
	if err != nil {
		return nil, err
	}
	if f.Subgoals != nil {
		return f.Subgoals.NewPlayer, nil
	}
	return func(seed uint64) play.Player {
		_, player := equip(seed)
		return player
	}, nil
}

// Equip returns the file's policy as a source to learn from on a batch, or says why it does not fit there.
// A nil file gives no source.
func (f *File) Equip(spec protocol.Spec) (transfer.Equip, error) { return f.equip(spec, maxSources-1) }

func (f *File) equip(spec protocol.Spec, sources int) (transfer.Equip, error) {
	if f == nil {
		return (*Body)(nil).chain(spec, 0)
	}
	if spec.Layout != f.Layout {
		return nil, fmt.Errorf("the policy was learned on observations with layout %q, and %s with these options has layout %q",
			f.Layout, spec.Env, spec.Layout)
	}
	equip, err := f.chain(spec, sources)
	if err != nil {
		return nil, fmt.Errorf("the policy is damaged or does not fit %s: %w", spec.Env, err)
	}
	return equip, nil
}

// chain checks a policy and its sources. They all share the coder of the last.
func (b *Body) chain(spec protocol.Spec, sources int) (transfer.Equip, error) {
	space := spec.ObservationSpace
	switch {
	case b == nil:
		coder, err := transfer.CoderFor(space)
		return func(uint64) (transfer.Coder, transfer.Source) { return coder, nil }, err
	case sources < 0:
		return nil, fmt.Errorf("a policy holds at most %d sources, one within another", maxSources)
	case (b.Subgoals == nil) == (b.Values == nil):
		return nil, errors.New("a policy has either subgoals or values")
	case b.Subgoals != nil:
		return transfer.Subgoals(b.Subgoals), b.Subgoals.Check(space.DType.Bytes(space.Shape), spec.ActionSpace.N)
	}
	inner, err := b.Values.Source.chain(spec, sources-1)
	if err != nil {
		return nil, err
	}
	coder, _ := inner(0)
	return b.Values.AsSource(inner), b.Values.Check(coder.Size(), spec.ActionSpace.N)
}
