// Package preview lays out captioned pictures of environments.
package preview

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/internal/atomicfile"
)

const gap, captionHeight = 6, 18

// Sheet is a table of pictures of one size, filled row by row.
type Sheet struct {
	image    *image.RGBA
	tile     image.Point
	cols, at int
}

// NewSheet returns an empty table.
func NewSheet(cols, rows int, tile image.Point) *Sheet {
	s := &Sheet{tile: tile, cols: cols}
	s.image = image.NewRGBA(image.Rectangle{Max: s.corner(cols, rows)})
	draw.Draw(s.image, s.image.Rect, image.White, image.Point{}, draw.Src)
	return s
}

func (s *Sheet) corner(col, row int) image.Point {
	return image.Pt(gap+col*(s.tile.X+gap), gap+row*(s.tile.Y+captionHeight+gap))
}

// Add draws one view of an environment in the next place.
func (s *Sheet) Add(env envs.Drawer, view, caption string) error {
	picture, err := env.Draw(view, s.tile)
	if err != nil {
		return err
	}
	corner := s.corner(s.at%s.cols, s.at/s.cols)
	s.at++
	draw.Draw(s.image, picture.Rect.Add(corner), picture, image.Point{}, draw.Src)
	pen := font.Drawer{Dst: s.image, Src: image.NewUniform(color.Gray{Y: 32}), Face: basicfont.Face7x13}
	pen.Dot = fixed.P(corner.X, corner.Y+s.tile.Y+captionHeight-4)
	pen.DrawString(caption)
	return nil
}

// Save writes the sheet as a PNG.
func (s *Sheet) Save(path string) error {
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	return atomicfile.Write(path, func(w io.Writer) error { return encoder.Encode(w, s.image) })
}
