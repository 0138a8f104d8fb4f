package raycast

import (
	"github.com/mashgym/mashgym/heuristics"
	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
)

// probe is a list of pixels in column order, packed for the kernels.
type probe struct {
	pixels []heuristics.Pixel
	groups []kernel.Group
	// For each column and for the frame's edge, the first pixel and group in it or beyond.
	firstPixel, firstGroup []int32
}

func newProbes(l *lens, sample *heuristics.Sample) [][]probe {
	probes := make([][]probe, len(sample.Heuristics))
	for h, heuristic := range sample.Heuristics {
		pixels, _ := sample.Of(h)
		probes[h] = append(probes[h], newProbe(l, pixels))
		for _, offset := range heuristic.Neighbours {
			moved := make([]heuristics.Pixel, len(pixels))
			for i, p := range pixels {
				moved[i] = sample.Neighbour(p, offset)
			}
			probes[h] = append(probes[h], newProbe(l, moved))
		}
	}
	return probes
}

func newProbe(l *lens, pixels []heuristics.Pixel) probe {
	p := probe{
		pixels:     pixels,
		groups:     make([]kernel.Group, 0, len(pixels)/kernel.Lanes+l.width/kernel.GroupColumns+1),
		firstPixel: make([]int32, l.width+1),
		firstGroup: make([]int32, l.width+1),
	}
	for next := 0; next < len(pixels); {
		g := kernel.Group{X: int32(pixels[next].X), Out: int32(next)}
		for lane := range kernel.Lanes {
			g.Y[lane], g.Shift[lane] = kernel.NoRow, uint8(l.shift[0])
			if next < len(pixels) && int32(pixels[next].X) < g.X+kernel.GroupColumns {
				pixel := pixels[next]
				g.Y[lane], g.DX[lane] = pixel.Y, uint8(int32(pixel.X)-g.X)
				g.Distance[lane], g.Shift[lane] = l.distance[pixel.Y], uint8(l.shift[pixel.Y])
				p.firstPixel[int(pixel.X)+1]++
				next++
			}
		}
		p.groups = append(p.groups, g)
		p.firstGroup[g.X+1]++
	}
	for x := range l.width {
		p.firstPixel[x+1] += p.firstPixel[x]
		p.firstGroup[x+1] += p.firstGroup[x]
	}
	return p
}

// onPatch returns the range of groups that lie wholly within a patch's columns,
// which were widened so that no other group touches the patch.
func (p *probe) onPatch(l *layer) (from, to int) {
	return int(p.firstGroup[l.x0]), int(p.firstGroup[l.x1-kernel.GroupColumns+1])
}
