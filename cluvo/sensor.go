package cluvo

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/mashgym/mashgym/macros"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

// Sensor turns an observation into its active features. A feature's resting value is the one
// that it takes at least half of the time. One that has none, such as a grey level, is never active.
type Sensor struct {
	rest []byte
	mask []byte // 0xff where the feature has a resting value
}

// NewSensor finds the resting values in a sample of observations, of which there is at least one.
func NewSensor(sample [][]byte) *Sensor {
	s := &Sensor{make([]byte, len(sample[0])), make([]byte, len(sample[0]))}
	for f := range s.rest {
		var counts [256]int32
		for _, obs := range sample {
			counts[obs[f]]++
		}
		if most := slices.Max(counts[:]); 2*int(most) >= len(sample) {
			s.rest[f], s.mask[f] = byte(slices.Index(counts[:], most)), 0xff
		}
	}
	return s
}

// Survey builds a sensor from that many steps of exploration, at least one for each environment.
func Survey(batch protocol.Batch, actions macros.Actions, random *rand.Rand, steps int) (*Sensor, error) {
	// Neighbouring observations are alike, so it keeps a few each from many short episodes.
	const length, every = 16, 4
	var sample [][]byte
	err := play.For(batch, steps, func() *play.Episode {
		explorer, age := macros.NewExplorer(actions, random), 0
		return &play.Episode{Seed: play.LearningSeed(random), Player: play.Func(func(obs []byte, _ float32) int {
			if age == length {
				return play.Quit
			}
			if age%every == 0 {
				sample = append(sample, slices.Clone(obs))
			}
			age++
			return explorer.Next(obs, 0)
		})}
	})
	if err != nil {
		return nil, err
	}
	return NewSensor(sample), nil
}

// Len is the number of features in an observation.
func (s *Sensor) Len() int { return len(s.rest) }

// Group returns those features, which ascend, with their resting values.
func (s *Sensor) Group(features []int32) Group {
	g := Group{features, make([]byte, len(features))}
	for i, f := range features {
		g.Rest[i] = s.rest[f]
	}
	return g
}

// All is the group of every feature that has a resting value.
func (s *Sensor) All() Group { return s.Group(s.masked(0xff)) }

func (s *Sensor) restless() []int32 { return s.masked(0) }

func (s *Sensor) masked(mask byte) (features []int32) {
	for f, m := range s.mask {
		if m == mask {
			features = append(features, int32(f))
		}
	}
	return features
}

// Active appends the active features of an observation, in order.
func (s *Sensor) Active(dst []int32, obs []byte) []int32 {
	word, f := binary.LittleEndian.Uint64, 0
	for ; f+8 <= len(obs); f += 8 { // few are active, so skip eight at a time
		for differ := (word(obs[f:]) ^ word(s.rest[f:])) & word(s.mask[f:]); differ != 0; {
			i := bits.TrailingZeros64(differ) / 8
			dst = append(dst, int32(f+i))
			differ &^= 0xff << (8 * i)
		}
	}
	for ; f < len(obs); f++ {
		if (obs[f]^s.rest[f])&s.mask[f] != 0 {
			dst = append(dst, int32(f))
		}
	}
	return dst
}
