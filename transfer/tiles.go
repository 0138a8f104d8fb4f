package transfer

import (
	"math"

	"github.com/mashgym/mashgym/protocol"
)

// Tiles is hashed tile coding: Tilings offset grids of unit tiles, whose tiles share Slots features.
// Points that lie close together share most of their tiles, and so most of their value.
type Tiles struct{ Tilings, Slots int }

// DefaultTiles has the nine tilings of Machado's thesis.
var DefaultTiles = Tiles{Tilings: 9, Slots: 1 << 16}

// Size is the number of features.
func (t Tiles) Size() int { return t.Slots }

// Append appends the tile that holds the point in each tiling. Points with different tags share nothing.
func (t Tiles) Append(dst []int32, tag int, point ...float64) []int32 {
	for tiling := range t.Tilings {
		hash := scramble(uint64(tag*t.Tilings + tiling))
		for axis, x := range point {
			// Each axis shifts at its own odd pace: equal shifts would generalise along the diagonal only.
			shift := float64(tiling*(2*axis+1)%t.Tilings) / float64(t.Tilings)
			hash = scramble(hash + uint64(int64(math.Floor(x+shift))))
		}
		dst = append(dst, int32(hash%uint64(t.Slots)))
	}
	return dst
}

// scramble is a step of SplitMix64. Saved values depend on it.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// BoxTiles codes a bounded box, with Across tiles between its bounds on every axis.
type BoxTiles struct {
	Tiles
	Space  protocol.Space
	Across float64
}

// Encode implements Coder.
func (b BoxTiles) Encode(dst []int32, obs []byte) []int32 {
	point := make([]float64, 0, maxTiledEntries)
	entries := protocol.Tensor{DType: b.Space.DType, Data: obs}
	for i := range entries.Len() {
		point = append(point, (entries.Float(i)-b.Space.Low)*b.Across/(b.Space.High-b.Space.Low))
	}
	return b.Append(dst, 0, point...)
}
