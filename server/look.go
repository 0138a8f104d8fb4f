package server

import (
	"encoding/binary"
	"image"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
)

// Describe says what each feature is.
func (b *Batch) Describe() (*protocol.Description, error) {
	f := b.family.Features
	if f == nil {
		return nil, protocol.Errorf(protocol.Unsupported, "describe: this batch of %s observes no sampled features", b.spec.Env)
	}
	d := &protocol.Description{
		Heuristics: f.Heuristics, Width: f.Width, Height: f.Height, ActionNames: b.family.Actions,
		Heuristic: newTensor(protocol.Int32, f.Len, nil),
		X:         newTensor(protocol.Int32, f.Len, nil),
		Y:         newTensor(protocol.Int32, f.Len, nil),
	}
	for i := range f.Len {
		heuristic, x, y := f.At(i)
		binary.LittleEndian.PutUint32(d.Heuristic.Data[4*i:], uint32(heuristic))
		binary.LittleEndian.PutUint32(d.X.Data[4*i:], uint32(x))
		binary.LittleEndian.PutUint32(d.Y.Data[4*i:], uint32(y))
	}
	return d, nil
}

func (b *Batch) views() []string {
	if _, ok := b.slots[0].env.(envs.Drawer); ok {
		return []string{envs.CameraView, envs.TopView}
	}
	return []string{}
}

// Render pictures one environment. The view is envs.CameraView or envs.TopView.
func (b *Batch) Render(index int, view string) (*image.RGBA, error) {
	if index < 0 || index >= len(b.slots) {
		return nil, protocol.Errorf(protocol.BadRequest, "index: got %d, want 0 to %d", index, len(b.slots)-1)
	}
	if view != envs.CameraView && view != envs.TopView {
		return nil, protocol.Errorf(protocol.BadRequest, "view: got %.40q, want %s or %s", view, envs.CameraView, envs.TopView)
	}
	if !b.started {
		return nil, errNotStarted
	}
	drawer, ok := b.slots[index].env.(envs.Drawer)
	if !ok {
		return nil, protocol.Errorf(protocol.Unsupported, "render: %s has no picture", b.spec.Env)
	}
	picture, err := drawer.Draw(view, image.Point{})
	if err != nil {
		return nil, blame(protocol.Unsupported, "view", err)
	}
	return picture, nil
}

// checkAnnotation makes sure that watchers can index by whatever an annotation holds.
// Groups is how many the earlier annotations left.
func (b *Batch) checkAnnotation(a protocol.Annotation, groups int) error {
	switch n := len(b.slots); {
	case a.Text != nil && len(a.Text) != n:
		return b.wrongLength("text", len(a.Text))
	case a.Active != nil && len(a.Active) != n:
		return b.wrongLength("active", len(a.Active))
	case a.Scores != nil && len(a.Scores) != n:
		return b.wrongLength("scores", len(a.Scores))
	}
	features := b.obsBytes
	if b.family.Features != nil {
		features = b.family.Features.Len
	}
	for i, group := range a.Groups {
		for _, feature := range group.Features {
			if feature < 0 || feature >= features {
				return protocol.Errorf(protocol.BadRequest, "groups: entry %d: got feature %d, want 0 to %d", i, feature, features-1)
			}
		}
	}
	if a.Groups != nil {
		groups = len(a.Groups)
	}
	for i, active := range a.Active {
		if active < -1 || active >= groups {
			return protocol.Errorf(protocol.BadRequest, "active: entry %d: got %d, want -1 or the index of one of the %d groups", i, active, groups)
		}
	}
	for i, scores := range a.Scores {
		if n := b.spec.ActionSpace.N; scores != nil && len(scores) != n {
			return protocol.Errorf(protocol.BadRequest, "scores: entry %d: got %d scores, want %d, one for each action", i, len(scores), n)
		}
	}
	return nil
}
