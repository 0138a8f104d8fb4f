package art

import "github.com/mashgym/mashgym/world3d/scene"

// Pattern is what is painted on a pillar.
type Pattern uint8

// The patterns. Right-leaning stripes rise to the right.
const (
	RightStripes Pattern = iota
	LeftStripes
	HorizontalStripes
	VerticalStripes
	Squares
)

// PatternNames names each Pattern.
var PatternNames = []string{"right-stripes", "left-stripes", "horizontal-stripes", "vertical-stripes", "squares"}

// Pillar is 0.4 m square and reaches the ceiling. Its pattern is the ink on white.
func Pillar(ink scene.Ink, pattern Pattern) *scene.Model { return pillars[ink][pattern] }

var pillars = eachInk(func(ink scene.Ink) (models [Squares + 1]*scene.Model) {
	for i := range models {
		name := scene.InkNames[ink] + " pillar with " + PatternNames[i]
		texture := scene.NewTexture(name, 32, 256, func(u, v int) scene.Texel {
			if Pattern(i).inked(u, v) {
				return ink.Shade(236 + grain(u, v, 4)/16)
			}
			return scene.Grey.Shade(244)
		})
		models[i] = &scene.Model{Name: name, Parts: []scene.Part{
			{Width: 0.4, Depth: 0.4, Top: scene.RoomHeight, Texture: texture, Cap: ink.Shade(200), Class: scene.ClassPillar},
		}}
	}
	return models
})

func (p Pattern) inked(u, v int) bool {
	switch p {
	case RightStripes:
		return (u+v)&16 == 0
	case LeftStripes:
		return (u-v)&16 == 0
	case HorizontalStripes:
		return v&16 == 0
	case VerticalStripes:
		return u&8 == 0
	default:
		return (u^v)&16 == 0
	}
}
