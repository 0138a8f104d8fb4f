package scene

// RGB is a colour as red, green and blue bytes.
type RGB = [3]uint8

// Light tints a whole scene. Each channel is scaled by (value+1)/256.
type Light RGB

// The lights that tasks use.
var (
	WhiteLight = Light{255, 255, 255}
	RedLight   = Light{255, 84, 72}
	GreenLight = Light{76, 255, 88}
)

// Ink is a colour that can be painted in shades.
type Ink uint8

// The inks. Grey has 128 shades from black to white. Each of the others has 16, all bright
// enough to stay in its heuristic's colour class.
const (
	Red Ink = iota
	Green
	Blue
	Yellow
	Gold
	Purple
	Cyan
	Brown
	Grey
)

// InkNames names each Ink.
var InkNames = []string{"red", "green", "blue", "yellow", "gold", "purple", "cyan", "brown", "grey"}

var inks = [...]RGB{
	Red: {236, 36, 32}, Green: {32, 204, 52}, Blue: {36, 72, 244}, Yellow: {248, 224, 36},
	Gold: {255, 196, 56}, Purple: {168, 72, 220}, Cyan: {48, 212, 220}, Brown: {168, 116, 76},
	Grey: {255, 255, 255},
}

// Texel is a shade of an ink in one byte, which is what lets a CPU move 32 pixels at once.
// Below FirstInk it is half a grey level. From there up, the high four bits pick the ink
// and the low four the shade.
type Texel uint8

const (
	// Clear is a hole in a billboard. Ink.Shade never returns it.
	Clear Texel = 0
	// FirstInk is the lowest Texel that is not grey.
	FirstInk Texel = 128

	darkestShade, shadeStep = 105, 10
)

// Shade returns the ink's nearest shade to a level from 0 (black) to 255 (full).
func (i Ink) Shade(level int) Texel {
	if i == Grey {
		return Texel(min(max((level+1)/2, 1), 127))
	}
	return FirstInk | Texel(i)<<4 | Texel(min(max((level-darkestShade+shadeStep/2)/shadeStep, 0), 15))
}

// Ink returns the texel's ink.
func (t Texel) Ink() Ink {
	if t < FirstInk {
		return Grey
	}
	return Ink(t >> 4 & 7)
}

// Level returns the texel's brightness, from 0 to 255.
func (t Texel) Level() int {
	if t < FirstInk {
		return 2 * int(t)
	}
	return darkestShade + shadeStep*int(t&15)
}

// Tint is the colour of an ink at full level under this light.
func (l Light) Tint(ink Ink) (c RGB) {
	for i := range c {
		c[i] = uint8(int(inks[ink][i]) * (int(l[i]) + 1) >> 8)
	}
	return c
}

// Colour is how a texel looks under this light.
func (l Light) Colour(t Texel) RGB {
	c := l.Tint(t.Ink())
	for i := range c {
		c[i] = uint8((int(c[i]) + 1) * t.Level() >> 8)
	}
	return c
}

// Facing is one of the few directions that lighting tells apart.
type Facing uint8

// Facings is the number of Facing values.
const Facings = 4

// Facing returns which way the wall's visible side looks, from best lit to worst.
func (w *Wall) Facing() Facing {
	along := w.B.Sub(w.A)
	switch {
	case along[0] > 0 && along[0] >= max(along[1], -along[1]):
		return 0 // south
	case along[0] < 0 && -along[0] >= max(along[1], -along[1]):
		return 1 // north
	case along[1] > 0:
		return 2 // west
	}
	return 3 // east
}

// Lit returns a texel as it looks on an upright face. Floors and ceilings are lit as Facing 0.
func (f Facing) Lit(t Texel) Texel {
	if t == Clear {
		return Clear
	}
	return t.Ink().Shade(t.Level() * [Facings]int{256, 240, 220, 204}[f] >> 8)
}
