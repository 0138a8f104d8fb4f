package envs

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"

	"github.com/mashgym/mashgym/heuristics"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/raycast"
	"github.com/mashgym/mashgym/world3d/scene"
)

// The kinds of observation.
const (
	depthKind        = "depth"
	featuresKind     = "features"
	rgbKind          = "rgb"
	segmentationKind = "segmentation"
)

// maxDepth is past the diagonal of the largest level, in metres.
const maxDepth = 1000

var cpuRenderer = Renderer{Name: raycast.Name, Open: func(width, height int, sample *heuristics.Sample) (View, error) {
	return raycast.New(width, height, sample)
}}

// eyes turns the worlds of one family into observations and pictures.
type eyes struct {
	renderer    Renderer
	size        image.Point
	kinds       []string // sorted
	dict        bool
	heuristics  []heuristics.Heuristic
	features    int // zero unless they are observed
	featureSeed uint64
	view        View

	// A viewer asks for one other size again and again, so the last such view is kept.
	otherLock sync.Mutex
	otherSize image.Point
	otherView View
}

// chooseEyes checks the options about observations, and writes them back in their plain form.
// It allocates nothing large.
func chooseEyes(o *worldOptions, config Config, limits Limits) (*eyes, error) {
	e := &eyes{renderer: config.Renderer, size: image.Pt(o.Width, o.Height), featureSeed: o.FeatureSeed}
	if e.renderer.Open == nil {
		e.renderer = cpuRenderer
	}
	pixels := o.Width * o.Height
	if limits.FramePixels > 0 && pixels > limits.FramePixels {
		return nil, fmt.Errorf("options width and height must give at most %d pixels, not %dx%d", limits.FramePixels, o.Width, o.Height)
	}

	kinds, ok := stringList(o.Observation)
	if !ok {
		return nil, fmt.Errorf("option observation must be a string or a list of strings, not %s", quote(o.Observation))
	}
	if err := checkNames("observation", kinds, []string{featuresKind, rgbKind, depthKind, segmentationKind}); err != nil {
		return nil, err
	}
	if _, isText := o.Observation.(string); isText && len(kinds) == 1 {
		o.Observation = kinds[0]
	} else {
		o.Observation, e.dict = kinds, true
	}
	e.kinds = slices.Sorted(slices.Values(kinds))

	offered := append(heuristics.Builtin(), config.Heuristics...)
	known := names(offered)
	if err := checkNames("heuristics", o.Heuristics, known); err != nil {
		return nil, err
	}
	for _, name := range o.Heuristics {
		i := slices.Index(known, name)
		if slices.Contains(known[i+1:], name) {
			return nil, fmt.Errorf("this server has two heuristics named %s", name)
		}
		e.heuristics = append(e.heuristics, offered[i])
	}
	if slices.Contains(kinds, featuresKind) {
		if pairs := len(e.heuristics) * pixels; o.Features < 1 || o.Features > pairs {
			return nil, fmt.Errorf("option features must be from 1 to %d (%d heuristics on %dx%d pixels), not %d",
				pairs, len(e.heuristics), o.Width, o.Height, o.Features)
		}
		e.features = o.Features
	}
	return e, nil
}

func names(list []heuristics.Heuristic) []string {
	names := make([]string, len(list))
	for i, h := range list {
		names[i] = h.Name
	}
	return names
}

// checkNames checks that an option lists some of the allowed names, none of them twice.
func checkNames(option string, given, allowed []string) error {
	rule := fmt.Sprintf("option %s must name one or more of %s", option, strings.Join(allowed, ", "))
	if len(given) == 0 {
		return fmt.Errorf("%s, and names none", rule)
	}
	for i, name := range given {
		if !slices.Contains(allowed, name) {
			return fmt.Errorf("%s, not %s", rule, quote(name))
		}
		if slices.Contains(given[:i], name) {
			return fmt.Errorf("option %s names %s twice", option, name)
		}
	}
	return nil
}

func (e *eyes) bytes() int { return raycast.Footprint(e.size.X, e.size.Y, e.heuristics, e.features) }

// layout leaves out the task and the map, so that a policy can be tried on another.
func (e *eyes) layout() string {
	kinds := strings.Join(e.kinds, ",")
	if e.dict {
		kinds = "{" + kinds + "}"
	}
	layout := fmt.Sprintf("3d/%s/%dx%d", kinds, e.size.X, e.size.Y)
	if e.features > 0 {
		layout += fmt.Sprintf("/%s/%d/seed=%d", strings.Join(names(e.heuristics), ","), e.features, e.featureSeed)
	}
	return layout
}

func (e *eyes) space() protocol.Space {
	box := func(dtype protocol.DType, high int, shape ...int) protocol.Space {
		return protocol.Space{Type: protocol.Box, DType: dtype, Shape: shape, High: float64(high)}
	}
	all := map[string]protocol.Space{
		depthKind:        box(protocol.Float32, maxDepth, e.size.Y, e.size.X),
		featuresKind:     box(protocol.Uint8, 255, e.features),
		rgbKind:          box(protocol.Uint8, 255, e.size.Y, e.size.X, 3),
		segmentationKind: box(protocol.Uint8, len(scene.ClassNames)-1, e.size.Y, e.size.X),
	}
	if !e.dict {
		return all[e.kinds[0]]
	}
	space := protocol.Space{Type: protocol.Dict, Spaces: map[string]protocol.Space{}}
	for _, kind := range e.kinds {
		space.Spaces[kind] = all[kind]
	}
	return space
}

// open draws the feature sample and starts the renderer. It describes the features, if any.
func (e *eyes) open() (features *Features, err error) {
	var sample *heuristics.Sample
	if e.features > 0 {
		if sample, err = heuristics.NewSample(e.heuristics, e.size.X, e.size.Y, e.features, e.featureSeed); err != nil {
			return nil, err
		}
		features = &Features{names(e.heuristics), e.size.X, e.size.Y, sample.Len(), sample.At}
	}
	e.view, err = e.renderer.Open(e.size.X, e.size.Y, sample)
	return features, err
}

func (e *eyes) close() {
	e.view.Close()
	e.otherLock.Lock()
	defer e.otherLock.Unlock()
	e.closeOther()
}

func (e *eyes) closeOther() {
	if e.otherView != nil {
		e.otherView.Close()
	}
	e.otherSize, e.otherView = image.Point{}, nil
}

func (e *eyes) observe(w *world3d.World, obs [][]byte) error {
	var out scene.Images
	for i, kind := range e.kinds {
		switch kind {
		case depthKind:
			out.Depth = obs[i]
		case featuresKind:
			out.Features = obs[i]
		case rgbKind:
			out.RGB = obs[i]
		case segmentationKind:
			out.Segmentation = obs[i]
		}
	}
	return e.view.Draw(w.Scene(), w.Camera(), out)
}

// picture draws what the camera sees, at any size.
func (e *eyes) picture(w *world3d.World, size image.Point) (*image.RGBA, error) {
	view := e.view
	if size != e.size {
		e.otherLock.Lock()
		defer e.otherLock.Unlock()
		if size != e.otherSize {
			e.closeOther()
			opened, err := e.renderer.Open(size.X, size.Y, nil)
			if err != nil {
				return nil, err
			}
			e.otherSize, e.otherView = size, opened
		}
		view = e.otherView
	}
	rgb := make([]byte, 3*size.X*size.Y)
	if err := view.Draw(w.Scene(), w.Camera(), scene.Images{RGB: rgb}); err != nil {
		return nil, err
	}
	return protocol.Tensor{DType: protocol.Uint8, Shape: []int{size.Y, size.X, 3}, Data: rgb}.Image(), nil
}
