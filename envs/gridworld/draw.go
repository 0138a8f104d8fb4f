package gridworld

import (
	"image"
	"image/color"
	"image/draw"
)

var (
	cellColours = map[byte]color.RGBA{
		Floor: {236, 236, 232, 255},
		Wall:  {56, 60, 70, 255},
		Exit:  {240, 190, 30, 255},
		Start: {190, 215, 240, 255},
	}
	lineColour  = color.RGBA{212, 212, 208, 255}
	agentColour = color.RGBA{215, 45, 45, 255}
)

// ownSide is roughly the longer side of a picture whose size is left to the environment.
const ownSide = 480

// Draw shows the map from above, whichever view is asked for, centred and with square cells.
func (e *env) Draw(_ string, size image.Point) (*image.RGBA, error) {
	cells := image.Pt(e.grid.Width, e.grid.Height)
	if size == (image.Point{}) {
		size = cells.Mul(max(ownSide/max(cells.X, cells.Y), 1))
	}
	scale := min(float64(size.X)/float64(cells.X), float64(size.Y)/float64(cells.Y))
	corner := func(x, y int) image.Point { return image.Pt(int(float64(x)*scale), int(float64(y)*scale)) }
	margin := size.Sub(corner(cells.X, cells.Y)).Div(2)
	square := func(cell int) image.Rectangle {
		x, y := cell%cells.X, cell/cells.X
		return image.Rectangle{corner(x, y), corner(x+1, y+1)}.Add(margin)
	}

	picture := image.NewRGBA(image.Rectangle{Max: size})
	ink := &image.Uniform{}
	fill := func(area image.Rectangle, colour color.RGBA) {
		ink.C = colour
		draw.Draw(picture, area, ink, image.Point{}, draw.Src)
	}
	fill(picture.Rect, cellColours[Wall])
	for cell, kind := range e.grid.Cells {
		area := square(cell)
		if kind != Wall && scale >= 6 {
			fill(area, lineColour)
			area.Min = area.Min.Add(image.Pt(1, 1))
		}
		fill(area, cellColours[kind])
	}
	// The agent keeps at least a pixel when the picture has fewer pixels than the map has cells.
	agent := square(int(e.cell)).Inset(int(scale / 6))
	fill(agent.Union(image.Rectangle{agent.Min, agent.Min.Add(image.Pt(1, 1))}), agentColour)
	return picture, nil
}
