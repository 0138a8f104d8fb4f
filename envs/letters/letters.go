// Package letters is Letters-v0, the letter draw: improve a rack of tiles, then submit it
// for the length of the longest word that it spells.
package letters

import (
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
)

const (
	slots      = 7
	alphabet   = 26
	maxRedraws = 20
	// Actions below submit redraw that slot.
	submit = slots
)

// tiles is the bag: 98 tiles in roughly the proportions of English.
const tiles = "aaaaaaaaabbccddddeeeeeeeeeeeeffggghhiiiiiiiiijkllllmmnnnnnnooooooooppqrrrrrrssssttttttuuuuvvwwxyyz"

type options struct {
	// Words is text or a list. Empty text stands for the built-in list.
	Words         any `option:"words"`
	SuccessLength int `option:"success_length" min:"1" max:"7"`
}

var defaults = options{Words: "", SuccessLength: 5}

// Spec is the environment's row in the table.
func Spec() envs.Spec {
	return envs.Spec{
		ID:          "Letters-v0",
		Description: "Redraw up to 20 tiles of a rack of seven, then submit it for the length of its longest word.",
		Defaults:    envs.EncodeOptions(defaults),
		Open:        open,
	}
}

func open(given map[string]any, limits envs.Limits) (*envs.Family, error) {
	o, err := envs.DecodeOptions(defaults, given)
	if err != nil {
		return nil, err
	}
	list, builtin := o.Words, o.Words == ""
	if builtin {
		list = builtinWords
	}
	words, err := readWords(list)
	if err != nil {
		return nil, err
	}
	sharedBytes := 32 * len(words)
	if limits.Bytes > 0 && sharedBytes > limits.Bytes {
		return nil, fmt.Errorf("option words has %d words, and this server has room for %d", len(words), limits.Bytes/32)
	}
	if !builtin {
		o.Words = strings.Join(words, " ")
	}
	actions := []string{submit: "submit"}
	for slot := range slots {
		actions[slot] = fmt.Sprint("redraw ", slot+1)
	}
	known := newLexicon(words)
	return &envs.Family{
		Options:     envs.EncodeOptions(o),
		Layout:      "letters/7x26",
		Actions:     actions,
		Space:       protocol.Space{Type: protocol.Box, DType: protocol.Uint8, Shape: []int{slots * alphabet}, High: 255},
		SharedBytes: sharedBytes,
		EnvBytes:    64,
		New:         func() envs.Env { return &game{lexicon: known, successLength: o.SuccessLength} },
	}, nil
}

type game struct {
	lexicon       lexicon
	successLength int
	state
}

type state struct {
	random  rand.PCG
	rack    [slots]byte // places in tiles
	redraws byte
	score   byte // 0 until the rack is submitted
}

func (g *game) Seed(seed uint64) {
	// Seeding from a first stream's output keeps neighbouring seeds apart.
	mixer := rand.NewPCG(seed, 0x6c657474657273)
	g.random.Seed(mixer.Uint64(), mixer.Uint64())
}

func (g *game) Reset() {
	g.redraws, g.score = 0, 0
	for slot := range g.rack {
		g.rack[slot] = g.drawTile(g.rack[:slot])
	}
}

// drawTile picks any tile that is not held.
func (g *game) drawTile(held []byte) byte {
	for {
		tile, _ := bits.Mul64(g.random.Uint64(), uint64(len(tiles)))
		if !slices.Contains(held, byte(tile)) {
			return byte(tile)
		}
	}
}

func (g *game) Step(action int) envs.Outcome {
	if action != submit {
		// The old tile returns to the bag after its replacement is drawn.
		g.rack[action] = g.drawTile(g.rack[:])
		if g.redraws++; g.redraws < maxRedraws {
			return envs.Outcome{}
		}
	}
	g.score = byte(g.lexicon.longest(g.letters()))
	return envs.Outcome{Reward: float32(g.score), Terminated: true}
}

func (g *game) letters() (letters [slots]byte) {
	for slot, tile := range g.rack {
		letters[slot] = tiles[tile]
	}
	return letters
}

func (g *game) Success() bool { return int(g.score) >= g.successLength }

func (g *game) Observe(obs [][]byte) error {
	clear(obs[0])
	for slot, letter := range g.letters() {
		obs[0][slot*alphabet+int(letter-'a')] = 255
	}
	return nil
}

func (g *game) Info([][]byte) {}

func (g *game) AppendState(dst []byte) []byte {
	dst = append(append(dst, g.rack[:]...), g.redraws, g.score)
	dst, _ = g.random.AppendBinary(dst) // it cannot fail
	return dst
}

func (g *game) SetState(data []byte) error {
	damaged := errors.New("the state of Letters-v0 is damaged")
	if len(data) < slots+2 {
		return damaged
	}
	s := state{rack: [slots]byte(data), redraws: data[slots], score: data[slots+1]}
	if s.random.UnmarshalBinary(data[slots+2:]) != nil || s.redraws > maxRedraws || s.score > slots {
		return damaged
	}
	for slot, tile := range s.rack {
		if int(tile) >= len(tiles) || slices.Contains(s.rack[:slot], tile) {
			return damaged
		}
	}
	g.state = s
	return nil
}
