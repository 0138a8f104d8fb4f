package kernel

import "math"

// Columns says, for a run of screen columns, which rows a surface covers and where its
// texels are. Row y of column i shows the atlas at Base[i] + (V[i] + y*Step[i])>>16.
type Columns struct {
	InvDepth      []float32
	Top, Bottom   []int32
	Base, V, Step []int32
}

// Line is a quantity that changes evenly from one screen column to the next.
type Line struct{ First, Step float32 }

func (l Line) at(i int) float32 { return l.First + float32(float32(i)*l.Step) }

// Screen is the frame's height, and its middle plus the half that makes truncation round.
type Screen struct{ Height, Middle float32 }

func (s Screen) row(drop, invDepth float32) int32 {
	return int32(clamp(s.Middle+float32(drop*invDepth), 0, s.Height))
}

// Bounds that keep every conversion to an integer in range, where CPUs agree.
const (
	MinInvDepth = 1.0 / (1 << 14)
	MaxInvDepth = 1 << 14
	MaxU        = 1 << 24
	MaxStep     = 1<<16 - 1
)

// MaxMip is the last mip level of every texture.
const MaxMip = 7

// MipOffset is where a level starts within one column of an upright texture.
// Each level is followed by a spare texel, which absorbs rounding at the bottom edge.
func MipOffset(height, mip int32) int32 { return 2*height - 2*height>>mip + 2*mip }

// Face is an upright textured rectangle as the camera sees it.
type Face struct {
	Screen
	InvDepth, UOverDepth Line
	// TopDrop and BottomDrop are pixels below the horizon at a depth of one metre.
	TopDrop, BottomDrop float32
	// Down is texels a row at a depth of one metre. Across, times depth squared, is texels a column.
	Down, Across float32
	// The texture's address, width less one, height, and bytes from column to column.
	Texture, UMask, Texels, Stride int32
}

// project writes n columns of a face from index at, wherever it is nearer than what they hold.
func project(f *Face, c *Columns, at, n int) {
	for i := range n {
		invDepth := clamp(f.InvDepth.at(i), MinInvDepth, MaxInvDepth)
		j := at + i
		if invDepth <= c.InvDepth[j] {
			continue
		}
		depth := 1 / invDepth
		down, across := depth*f.Down, depth*depth*f.Across
		// The first level with less than one texel a pixel, read off the float's exponent.
		mip := min(max(int32(max(math.Float32bits(down), math.Float32bits(across))>>23)-126, 0), MaxMip)
		step := clamp(down*float32(int32(1<<16)>>mip), 0, MaxStep)
		u := int32(clamp(f.UOverDepth.at(i)*depth, 0, MaxU)) & f.UMask
		top := f.row(f.TopDrop, invDepth)
		edge := f.Middle + float32(f.TopDrop*invDepth)

		c.InvDepth[j] = invDepth
		c.Top[j], c.Bottom[j] = top, f.row(f.BottomDrop, invDepth)
		c.Base[j] = f.Texture + u>>mip*f.Stride + MipOffset(f.Texels, mip)
		c.Step[j] = int32(step)
		c.V[j] = int32((float32(top+1)-edge)*step) - top*int32(step)
	}
}

// Flat is a level disc or rectangle as the camera sees it.
type Flat struct {
	Screen
	// Drop is pixels below the horizon at a depth of one metre.
	Drop float32
	// Nearest is the inverse depth at which it is clipped.
	Nearest float32

	// A rectangle's inverse depth lies above every Far and below every Near.
	Far  [4]Line
	Near [2]Line

	// A disc's is where (1 + Slope²) - 2 Towards d + Outside d² is not positive.
	Disc                bool
	Slope, Towards      Line
	Outside, InvOutside float32
}

// flatten finds the rows of a flat's far and near edges in each column, hiding what lies
// behind the walls, whose inverse depths it is given.
func flatten(f *Flat, walls []float32, far, near []int32) {
	for i := range far {
		var low, high float32
		if f.Disc {
			slope, b := f.Slope.at(i), f.Towards.at(i)
			a := 1 + float32(slope*slope)
			root := float32(math.Sqrt(float64(above(float32(b*b)-float32(a*f.Outside), 0))))
			sum := above(b+root, MinInvDepth)
			low, high = a/sum, sum*f.InvOutside
		} else {
			low = above(above(f.Far[0].at(i), f.Far[1].at(i)), above(f.Far[2].at(i), f.Far[3].at(i)))
			high = below(f.Near[0].at(i), f.Near[1].at(i))
		}
		far[i], near[i] = f.row(f.Drop, above(low, walls[i])), f.row(f.Drop, below(high, f.Nearest))
	}
}

// The built-in min and max spend most of their time on NaNs, which cannot occur here.

func above(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

func below(a, b float32) float32 {
	if a < b {
		return a
	}
	return b
}

func clamp(x, low, high float32) float32 { return below(above(x, low), high) }
