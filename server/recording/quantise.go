package recording

import (
	"cmp"
	"image"
	"image/color"
	"slices"
)

// A shade is the pixels whose colours agree in the top shadeBits of each channel.
type shade struct {
	key, pixels int
	mean        [3]float64
}

const shadeBits = 7

func shadeKey(pixel []byte) int {
	const drop = 8 - shadeBits
	return int(pixel[0]>>drop)<<(2*shadeBits) | int(pixel[1]>>drop)<<shadeBits | int(pixel[2]>>drop)
}

// quantise gives a picture its own 256 colours, by splitting the most varied box of colours
// again and again. The standard library has only fixed palettes, which make a room look like noise.
func quantise(picture *image.RGBA) *image.Paletted {
	var shades []shade
	place := make([]int32, 1<<(3*shadeBits)) // in shades plus 1, and later in the palette
	for pixel := range slices.Chunk(picture.Pix, 4) {
		key := shadeKey(pixel)
		if place[key] == 0 {
			shades = append(shades, shade{key: key})
			place[key] = int32(len(shades))
		}
		s := &shades[place[key]-1]
		s.pixels++
		for c := range s.mean {
			s.mean[c] += (float64(pixel[c]) - s.mean[c]) / float64(s.pixels)
		}
	}

	boxes := []box{newBox(shades)}
	for len(boxes) < 256 {
		slices.SortStableFunc(boxes, func(a, b box) int { return cmp.Compare(b.spread, a.spread) })
		worst := boxes[0]
		if len(worst.shades) < 2 {
			break
		}
		low, high := worst.split()
		boxes[0], boxes = low, append(boxes, high)
	}

	paletted := image.NewPaletted(picture.Rect, nil)
	for i, b := range boxes {
		paletted.Palette = append(paletted.Palette, color.RGBA{R: uint8(b.mean[0] + 0.5), G: uint8(b.mean[1] + 0.5), B: uint8(b.mean[2] + 0.5), A: 255})
		for _, s := range b.shades {
			place[s.key] = int32(i)
		}
	}
	for i := range paletted.Pix {
		paletted.Pix[i] = uint8(place[shadeKey(picture.Pix[4*i:])])
	}
	return paletted
}

// A box is the shades that share a colour of the palette.
type box struct {
	shades []shade
	mean   [3]float64
	// spread is the squared error in the channel that varies most.
	spread  float64
	channel int
}

func newBox(shades []shade) box {
	b := box{shades: shades, spread: -1}
	for c := range b.mean {
		var pixels, sum, squares float64
		for _, s := range shades {
			weight := float64(s.pixels)
			pixels, sum, squares = pixels+weight, sum+weight*s.mean[c], squares+weight*s.mean[c]*s.mean[c]
		}
		b.mean[c] = sum / pixels
		if spread := squares - sum*b.mean[c]; spread > b.spread && len(shades) > 1 {
			b.spread, b.channel = spread, c
		}
	}
	return b
}

func (b box) split() (low, high box) {
	slices.SortFunc(b.shades, func(x, y shade) int { return cmp.Compare(x.mean[b.channel], y.mean[b.channel]) })
	cut := 1
	for cut < len(b.shades)-1 && b.shades[cut].mean[b.channel] < b.mean[b.channel] {
		cut++
	}
	return newBox(b.shades[:cut]), newBox(b.shades[cut:])
}
