package tasks

import (
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
)

// UniqueFlag needs colours compared, since no colour is right in every episode.
var UniqueFlag = &world3d.Task{
	ID:          "UniqueFlag-v0",
	Description: "Of three flags, touch the one whose colour is unique (+10). Another costs 5.",
	Maps:        maps.Rooms,
	Setup: func(w *world3d.World) {
		odd, common := world3d.PickTwo(&w.Random, flagInks...)
		w.Add(world3d.Flag(odd), win)
		w.Add(world3d.Flag(common), mistake)
		w.Add(world3d.Flag(common), mistake)
	},
}
