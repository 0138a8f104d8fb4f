package letters

import (
	"fmt"
	"image"
	"image/color"
	"strings"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

var (
	table = image.NewUniform(color.RGBA{0x1f, 0x4d, 0x3a, 0xff})
	ivory = image.NewUniform(color.RGBA{0xf2, 0xe6, 0xc9, 0xff})
)

// Draw shows the rack, which looks the same from every view.
func (g *game) Draw(_ string, size image.Point) (*image.RGBA, error) {
	small := image.NewRGBA(image.Rect(0, 0, 128, 96))
	draw.Draw(small, small.Rect, table, image.Point{}, draw.Src)
	write := func(text string, ink image.Image, x, y int) {
		(&font.Drawer{Dst: small, Src: ink, Face: basicfont.Face7x13, Dot: fixed.P(x, y)}).DrawString(text)
	}
	for slot, letter := range g.letters() {
		left := 5 + 17*slot
		draw.Draw(small, image.Rect(left, 30, left+16, 48), ivory, image.Point{}, draw.Src)
		write(strings.ToUpper(string(letter)), image.Black, left+5, 44)
	}
	write(fmt.Sprintf("%2d redraws left", maxRedraws-g.redraws), ivory, 11, 70)

	if size == (image.Point{}) {
		size = small.Rect.Max.Mul(3)
	}
	picture := image.NewRGBA(image.Rectangle{Max: size})
	draw.NearestNeighbor.Scale(picture, picture.Rect, small, small.Rect, draw.Src, nil)
	return picture, nil
}
