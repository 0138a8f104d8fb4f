package transfer

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/mashgym/mashgym/protocol"
)

// Coder turns an observation into the binary features that are on.
// Values are linear in those features, whichever coder made them.
type Coder interface {
	// Size is the number of features.
	Size() int
	// Encode appends the features that are on: at least one, each below Size.
	Encode(dst []int32, obs []byte) []int32
}

// maxTiledEntries is the widest box that is tiled. Tiles over more entries would hardly ever be met twice.
const maxTiledEntries = 8

// CoderFor picks the coder that suits a space: a table for a discrete one,
// tiles for a small bounded box, and sparse features for any other box.
func CoderFor(space protocol.Space) (Coder, error) {
	switch space.Type {
	case protocol.Discrete:
		return Table(space.N), nil
	case protocol.Box:
		entries, span := protocol.Uint8.Bytes(space.Shape), space.High-space.Low
		if entries <= maxTiledEntries && span > 0 && !math.IsInf(span, 0) {
			return BoxTiles{Tiles: DefaultTiles, Space: space, Across: 8}, nil
		}
		return Sparse{DType: space.DType, Entries: entries}, nil
	}
	return nil, fmt.Errorf("values need a discrete or box observation, not a %s", space.Type)
}

// Table codes a discrete observation with this many states: one feature for each.
type Table int

// Size implements Coder.
func (t Table) Size() int { return int(t) }

// Encode implements Coder.
func (t Table) Encode(dst []int32, obs []byte) []int32 {
	return append(dst, int32(binary.LittleEndian.Uint64(obs)))
}

// Sparse codes a box: one feature for each entry that is not zero, and one that is always on.
type Sparse struct {
	DType   protocol.DType
	Entries int
}

// Size implements Coder.
func (s Sparse) Size() int { return s.Entries + 1 }

// Encode implements Coder.
func (s Sparse) Encode(dst []int32, obs []byte) []int32 {
	entries := protocol.Tensor{DType: s.DType, Data: obs}
	for i := range s.Entries {
		if entries.Bool(i) {
			dst = append(dst, int32(i))
		}
	}
	return append(dst, int32(s.Entries))
}
