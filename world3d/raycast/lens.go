package raycast

import (
	"math"

	"github.com/mashgym/mashgym/world3d/raycast/internal/kernel"
	"github.com/mashgym/mashgym/world3d/scene"
)

const (
	// tanHalfView is tan(scene.FieldOfView / 2), which math.Tan could round differently on each CPU.
	tanHalfView = math.Sqrt2 - 1
	// nearestFloor is the depth at which the floor comes into view.
	nearestFloor = scene.EyeHeight / tanHalfView
	farthest     = 1 / kernel.MinInvDepth
	// distanceUnit is how many steps of kernel.View.Distance make a metre.
	distanceUnit = 256
)

// lens holds what depends only on the size of the frame.
type lens struct {
	width, height int
	focal         float64 // pixels that one metre covers at a depth of one metre
	screen        kernel.Screen

	// For each row of floor or ceiling.
	rowDepth        []float32
	distance, shift []uint32
	// For each column: 0, and the height.
	firstRow, lastRow []int32
}

func newLens(width, height int) lens {
	l := lens{
		width: width, height: height,
		focal:    float64(height) / (2 * tanHalfView),
		screen:   kernel.Screen{Height: float32(height), Middle: float32(height+1) / 2},
		rowDepth: make([]float32, height),
		distance: make([]uint32, height+kernel.Slack),
		shift:    make([]uint32, height+kernel.Slack),
		firstRow: make([]int32, width),
		lastRow:  make([]int32, width+kernel.GroupColumns),
	}
	for x := range l.lastRow {
		l.lastRow[x] = int32(height)
	}
	for y := range l.shift {
		drop, below := scene.EyeHeight, float64(2*y+1-height)/2
		if below < 0 {
			drop, below = scene.RoomHeight-scene.EyeHeight, -below
		}
		depth := min(drop*l.focal/below, farthest)
		if y < height {
			l.rowDepth[y] = float32(depth)
		}
		l.distance[y] = uint32(depth * distanceUnit)
		l.shift[y] = 32 - groundBits + groundMip(depth/l.focal, depth/drop)
	}
	return l
}

// groundMip picks a level for pixels that cover a width of ground, and stretch times that in
// depth. Their geometric mean trades blur across for shimmer along.
func groundMip(width, stretch float64) uint32 {
	_, exponent := math.Frexp(width * math.Sqrt(stretch) * (scene.GroundSize / scene.GroundPeriod))
	return uint32(min(max(exponent-1, 0), groundBits-1))
}

// slope is how far right the ray of column x goes for each metre ahead.
func (l *lens) slope(x int) float64 { return float64(2*x+1-l.width) / (2 * l.focal) }

// column is the first screen column to the right of a point.
func (l *lens) column(right, ahead float64) int {
	x := right*l.focal/ahead + float64(float64(l.width+1)/2)
	switch {
	case x <= 0:
		return 0
	case x >= float64(l.width):
		return l.width
	}
	return int(x)
}

// line describes a + b*slope from column x on.
func (l *lens) line(x int, a, b float64) kernel.Line {
	return kernel.Line{First: float32(a + float64(b*l.slope(x))), Step: float32(b / l.focal)}
}

// drop is how many pixels below the horizon a height appears at a depth of one metre.
func (l *lens) drop(height float64) float32 { return float32((scene.EyeHeight - height) * l.focal) }

// cover returns columns that include all of an upright box around a point in camera space,
// beyond a near depth, and the depth at which it starts.
func (l *lens) cover(centre, half scene.Vec, near float64) (x0, x1 int, depth float64) {
	low, high := centre.Sub(half), centre.Add(half)
	if high[1] < near {
		return 0, 0, near
	}
	if low[1] > near {
		near = low[1]
	}
	left, right := high[1], high[1]
	if low[0] < 0 {
		left = near
	}
	if high[0] > 0 {
		right = near
	}
	return l.column(low[0], left), l.column(high[0], right), near
}
