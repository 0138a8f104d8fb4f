// Package heuristics turns pixels into features: small functions of a pixel and its
// neighbours, applied to a seeded sample of the frame.
package heuristics

import "image"

// RGB is a pixel as red, green and blue bytes.
type RGB = [3]uint8

// Heuristic computes one feature of a pixel.
type Heuristic struct {
	Name string
	// Neighbours lists the other pixels that Value reads, as offsets with y down.
	// One that falls outside the frame reads the nearest pixel inside.
	Neighbours []image.Point
	// Value gets the neighbours in the order listed. It must depend on nothing else,
	// because renderers tabulate it.
	Value func(pixel RGB, neighbours []RGB) uint8
}

// The built-in heuristics.
var (
	Blue     = class("blue", func(p RGB) bool { return dominant(p[2], p[0], p[1]) })
	Red      = class("red", isRed)
	Identity = Heuristic{Name: "identity", Value: func(p RGB, _ []RGB) uint8 { return grey(p) }}
	Green    = class("green", isGreen)
	Yellow   = class("yellow", func(p RGB) bool {
		return dominant(min(p[0], p[1]), p[2], 0) && !isRed(p) && !isGreen(p)
	})
	Black = class("black", func(p RGB) bool { return max(p[0], p[1], p[2]) < 24 })
	Edge  = Heuristic{Name: "edge", Neighbours: []image.Point{{X: 1}, {Y: 1}}, Value: edge}
)

// Builtin lists the built-in heuristics.
func Builtin() []Heuristic { return []Heuristic{Blue, Red, Identity, Green, Yellow, Black, Edge} }

// Default lists the heuristics of an observation that names none.
func Default() []Heuristic { return []Heuristic{Blue, Red, Identity} }

func class(name string, holds func(RGB) bool) Heuristic {
	return Heuristic{Name: name, Value: func(p RGB, _ []RGB) uint8 {
		if holds(p) {
			return 255
		}
		return 0
	}}
}

func dominant(c, a, b uint8) bool { return c >= 64 && int(c) > 2*int(max(a, b)) }
func isRed(p RGB) bool            { return dominant(p[0], p[1], p[2]) }
func isGreen(p RGB) bool          { return dominant(p[1], p[0], p[2]) }

func grey(p RGB) uint8 { return uint8((77*int(p[0]) + 150*int(p[1]) + 29*int(p[2])) >> 8) }

func edge(p RGB, neighbours []RGB) uint8 {
	here, right, below := grey(p), grey(neighbours[0]), grey(neighbours[1])
	return max(max(here, right, below)-here, here-min(here, right, below))
}
