package tasks

import (
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
)

// WallFlag hides its rule in where the flags stand.
var WallFlag = &world3d.Task{
	ID:          "WallFlag-v0",
	Description: "Touch the flag near a wall (+10). The one at the centre fails (-10).",
	Maps:        []*world3d.Map{maps.WallFlagRoom},
	Setup:       goalAndDecoy,
}
