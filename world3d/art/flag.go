package art

import "github.com/mashgym/mashgym/world3d/scene"

// Flag is a pole 2 m tall whose top 0.4 m is inside a cloth.
func Flag(ink scene.Ink) *scene.Model { return flags[ink] }

var pole = scene.NewTexture("pole", 4, 1, func(u, _ int) scene.Texel {
	return scene.Grey.Shade([]int{84, 116, 88, 68}[u])
})

var flags = eachInk(func(ink scene.Ink) *scene.Model {
	name := scene.InkNames[ink]
	cloth := scene.NewTexture(name+" cloth", 64, 64, func(u, v int) scene.Texel {
		fold := abs((u+v/4+cloud(u, v, 4, 64)/40+24)%24 - 12)
		return ink.Shade(204 + 4*fold)
	})
	return &scene.Model{Name: name + " flag", Parts: []scene.Part{
		{Width: 0.04, Top: 1.6, Texture: pole, Class: scene.ClassPole},
		{Width: 0.5, Depth: 0.1, Bottom: 1.6, Top: 2, Texture: cloth, Cap: ink.Shade(200), Class: scene.ClassCloth},
	}}
})
