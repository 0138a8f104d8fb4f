package viewer

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"math"
	"strings"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/world3d/scene"
	"github.com/mashgym/mashgym/world3d/topview"
)

const (
	topSide = 640
	// shownValues is how many of an observation's numbers are written out.
	shownValues = 1000
)

// pictures is the part of a frame that is drawn from an environment's state.
type pictures struct {
	Camera      []byte      `json:"camera,omitzero"`
	Top         []byte      `json:"top,omitzero"`
	Trail       [][2]number `json:"trail,omitzero"`
	Features    []byte      `json:"features,omitzero"`
	Observation string      `json:"observation,omitzero"`
}

func draw(s *Subject, trail []scene.Vec) (p pictures, err error) {
	drawer, drawable := s.Env.(envs.Drawer)
	if drawable {
		if p, err = drawViews(drawer, trail); err != nil {
			return p, err
		}
	}
	if drawable && !showsFeatures(s.Family) {
		return p, nil
	}
	parts := s.Family.Space.Parts()
	obs := each(parts, func(part protocol.Part) []byte { return make([]byte, part.Bytes()) })
	if err := s.Env.Observe(obs); err != nil {
		return p, err
	}
	for i, part := range parts {
		if showsFeatures(s.Family) && (len(parts) == 1 || part.Name == "features") {
			p.Features = obs[i]
		}
		if !drawable {
			p.Observation += writeOut(part, obs[i])
		}
	}
	return p, nil
}

// drawViews draws the camera at the size the agent sees, and the top view if it adds anything.
func drawViews(drawer envs.Drawer, trail []scene.Vec) (p pictures, err error) {
	camera, err := drawer.Draw(envs.CameraView, image.Point{})
	if err != nil {
		return p, err
	}
	if p.Camera, err = encode(camera); err != nil {
		return p, err
	}
	var size image.Point
	if spatial, ok := drawer.(envs.Spatial); ok {
		own := camera.Rect.Size()
		size = image.Pt(max(own.X*topSide/max(own.X, own.Y), 1), max(own.Y*topSide/max(own.X, own.Y), 1))
		mapping := topview.Fit(spatial.World().Scene(), size)
		p.Trail = each(trail, func(at scene.Vec) [2]number {
			at = mapping.Pixel(at)
			return [2]number{number(math.Round(10*at[0]) / 10), number(math.Round(10*at[1]) / 10)}
		})
	}
	if top, failure := drawer.Draw(envs.TopView, size); failure == nil && !bytes.Equal(top.Pix, camera.Pix) {
		p.Top, err = encode(top)
	}
	return p, err
}

func encode(picture *image.RGBA) ([]byte, error) {
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture)
	return file.Bytes(), err
}

// writeOut gives an array as text, a line for each run of its last axis.
func writeOut(part protocol.Part, data []byte) string {
	var text strings.Builder
	fmt.Fprintln(&text, strings.TrimSpace(fmt.Sprint(part.Name, " ", part.DType, " ", part.Shape)))
	count := len(data) / part.DType.Size()
	for i := range min(count, shownValues) {
		fmt.Fprint(&text, element(part.DType, data[i*part.DType.Size():]), " ")
		if axes := len(part.Shape); axes > 1 && (i+1)%part.Shape[axes-1] == 0 {
			text.WriteString("\n")
		}
	}
	if count > shownValues {
		text.WriteString("…")
	}
	return strings.TrimSpace(text.String()) + "\n"
}

func element(dtype protocol.DType, data []byte) any {
	switch dtype {
	case protocol.Int32:
		return int32(binary.LittleEndian.Uint32(data))
	case protocol.Int64:
		return int64(binary.LittleEndian.Uint64(data))
	case protocol.Float32:
		return math.Float32frombits(binary.LittleEndian.Uint32(data))
	case protocol.Float64:
		return math.Float64frombits(binary.LittleEndian.Uint64(data))
	}
	return data[0]
}
