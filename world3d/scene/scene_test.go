package scene

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestHeadingsPointWhereTheirAnglesDo(t *testing.T) {
	for h := range Heading(360) {
		sin, cos := math.Sincos(h.Radians())
		if Length(h.Forward().Sub(Vec{cos, -sin})) > 1e-9 || h.Right() != h.Turn(-90).Forward() {
			t.Errorf("heading %d looks along %v with %v on its right", h, h.Forward(), h.Right())
		}
	}
}

func TestTexelsKeepTheirInkAndLevel(t *testing.T) {
	for i := 1; i < 256; i++ {
		texel := Texel(i)
		if got := texel.Ink().Shade(texel.Level()); got != texel {
			t.Errorf("texel %d came back as %d", texel, got)
		}
		for facing := range Facing(Facings) {
			if lit := facing.Lit(texel); lit == Clear || lit.Ink() != texel.Ink() || lit.Level() > texel.Level() {
				t.Errorf("facing %d lights texel %d as %d", facing, texel, lit)
			}
		}
	}
}

func TestBoxSidesFaceOutwards(t *testing.T) {
	prop := Prop{Pos: Vec{3, 4}, Heading: 25}
	sides, n := prop.Sides(&Part{Width: 2, Depth: 1}, 0)
	for _, side := range sides[:n] {
		if area := Cross(side.A.Sub(prop.Pos), side.B.Sub(prop.Pos)); math.Abs(area+1) > 1e-6 {
			t.Errorf("side %v spans %v from the centre, want -1", side, area)
		}
	}
}

func TestGridListsAWallInEveryCellItCrosses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		coordinate := rapid.Float64Range(-30, 30)
		walls := make([]Wall, 5)
		for i := range walls {
			walls[i].A = Vec{coordinate.Draw(t, "x"), coordinate.Draw(t, "z")}
			walls[i].B = Vec{coordinate.Draw(t, "x"), coordinate.Draw(t, "z")}
		}
		grid := NewWallGrid(walls)
		for i, w := range walls {
			p := w.A.Add(Scale(w.B.Sub(w.A), rapid.Float64Range(0, 0.999).Draw(t, "share")))
			if !slices.Contains(grid.Cell(grid.Locate(p)), int32(i)) {
				t.Errorf("wall %d is missing at %v", i, p)
			}
		}
	})
}
