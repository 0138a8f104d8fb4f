package tasks

import (
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
)

// FollowArrow needs a sign read and remembered.
var FollowArrow = &world3d.Task{
	ID:          "FollowArrow-v0",
	Description: "Touch the flag that the arrow points to (+10). The other fails (-10).",
	Maps:        []*world3d.Map{maps.TCorridor},
	Setup:       goalAndDecoy,
}
