//go:build g3n

package g3nrender

import (
	"math"
	"testing"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/scene"
	"github.com/mashgym/mashgym/world3d/tasks"
)

func TestSlabsHaveTheAreaOfThePlan(t *testing.T) {
	for task, on := range tasks.Pairs {
		walls := world3d.New(task, on, 1).Scene().Walls
		var want, got float64
		for _, w := range walls {
			want += scene.Cross(w.A, w.B) / 2
		}
		for _, s := range slabs(walls) {
			got += (s[3][0] - s[0][0] + s[2][0] - s[1][0]) / 2 * (s[1][1] - s[0][1])
		}
		if math.Abs(got-want) > 1e-6 {
			t.Errorf("%s on %s: the floor has %v square metres, and its slabs %v", task.ID, on.Name, want, got)
		}
	}
}
