package reproduce

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/mashgym/mashgym/envs/gridworld"
	"github.com/mashgym/mashgym/transfer"
)

// Optimal returns a grid's optimal action values, by value iteration. Walls and exits keep zeros.
func Optimal(grid *gridworld.Grid, noise, gamma float64) *transfer.Values {
	values := &transfer.Values{Actions: gridworld.Moves, Weights: make([]float64, len(grid.Cells)*gridworld.Moves)}
	for change := 1.0; change > 1e-12; {
		change = 0
		for _, cell := range grid.Starts {
			var worth [gridworld.Moves]float64
			astray := 0.0
			for move, next := range grid.Next[cell] {
				worth[move] = gamma * slices.Max(values.Row(int(next)))
				if grid.Cells[next] == gridworld.Exit {
					worth[move] = 1
				}
				astray += worth[move] / gridworld.Moves
			}
			row := values.Row(int(cell))
			for move := range row {
				value := (1-noise)*worth[move] + noise*astray
				change, row[move] = max(change, math.Abs(value-row[move])), value
			}
		}
	}
	return values
}

// smoothings is how often the random field is blurred, which sets the size of the patches. The thesis gives no figure.
const smoothings = 10

// Patches picks a share of the floor as annex A does: the lowest cells of a smoothed random field.
func Patches(grid *gridworld.Grid, share float64, random *rand.Rand) []int32 {
	field := make([]float64, len(grid.Cells))
	for cell := range field {
		field[cell] = random.Float64()
	}
	for range smoothings {
		before := slices.Clone(field)
		for cell := range field {
			sum, weight := 2*before[cell], 2.0
			for _, step := range [][2]int{{0, -1}, {0, 1}, {-1, 0}, {1, 0}} {
				if x, y := cell%grid.Width+step[0], cell/grid.Width+step[1]; x >= 0 && x < grid.Width && y >= 0 && y < grid.Height {
					sum, weight = sum+before[y*grid.Width+x], weight+1
				}
			}
			field[cell] = sum / weight
		}
	}
	floor := slices.Clone(grid.Starts)
	slices.SortStableFunc(floor, func(a, b int32) int { return cmp.Compare(field[a], field[b]) })
	return floor[:int(math.Round(share*float64(len(floor))))]
}

// Spoiling rewrites one cell's optimal values. draw gives the optimal value of a random action in a random cell.
type Spoiling func(row []float64, draw func() float64)

// Worst gives the best action's value to the worst action and erases the others.
func Worst(row []float64, _ func() float64) {
	best, worst := slices.Max(row), floats.MinIdx(row)
	clear(row)
	row[worst] = best
}

// Erased forgets the values.
func Erased(row []float64, _ func() float64) { clear(row) }

// Drawn takes each value from elsewhere in the grid.
func Drawn(row []float64, draw func() float64) {
	for action := range row {
		row[action] = draw()
	}
}

// Altered is Drawn, repeated until the best action has changed, so that k spoilt cells give a k-altered policy.
func Altered(row []float64, draw func() float64) {
	for optimal := floats.MaxIdx(row); row[optimal] == slices.Max(row); {
		Drawn(row, draw)
	}
}

// Spoil returns a copy of the optimal values, spoilt in the given cells.
func Spoil(grid *gridworld.Grid, optimal *transfer.Values, cells []int32, how Spoiling, random *rand.Rand) *transfer.Values {
	spoilt := optimal.Clone()
	draw := func() float64 {
		return optimal.Row(int(grid.Starts[random.IntN(len(grid.Starts))]))[random.IntN(optimal.Actions)]
	}
	for _, cell := range cells {
		how(spoilt.Row(int(cell)), draw)
	}
	return spoilt
}

// advice is a source that gives one fixed action in each cell.
type advice []int

func greedy(values *transfer.Values) advice {
	best := make(advice, len(values.Weights)/values.Actions)
	for cell := range best {
		best[cell] = floats.MaxIdx(values.Row(cell))
	}
	return best
}

func (a advice) Act(obs []byte, _ float32) int { return a[binary.LittleEndian.Uint64(obs)] }

func (advice) Took(int) {}

func (a advice) equip() transfer.Equip {
	coder, source := transfer.Coder(transfer.Table(len(a))), transfer.Source(a)
	return func(uint64) (transfer.Coder, transfer.Source) { return coder, source }
}
