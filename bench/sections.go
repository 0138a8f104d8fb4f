package main

import (
	"fmt"
	"image"
	"math"

	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/world3d/tasks"
)

// sections each vary one axis. A row that an earlier section printed is not printed again.
var sections = []struct {
	title string
	run   func(*table)
}{
	// First, because a child's peak memory is never reported as less than its parent's.
	{"targets for training", trainingTargets},
	{"targets in process", inProcessTargets},
	{"targets over the wire", wireTargets},
	{"targets through Python", pythonTargets},
	{"targets for start-up and memory", footprintTargets},
	{"observations", observations},
	{"frame sizes", frameSizes},
	{"feature counts", featureCounts},
	{"batch sizes", batchSizes},
	{"operations", operations},
	{"targets for maps", maps},
}

var (
	large, small = usual.rgb(320, 240), usual.rgb(160, 120)
	vizdoom      = large.by("vizdoom").oneCore()
)

func inProcessTargets(t *table) {
	for _, frame := range []trial{large, small} {
		peer := t.rate(frame.by("vizdoom").oneCore())
		t.atLeast(frame.what()+", one core, over ViZDoom", t.rate(frame.oneCore())/peer, 8, "x")
		t.atLeast("the same in plain Go", t.rate(frame.by(plainGo).oneCore())/peer, 1, "x")
	}
	t.atLeast("10,000 features (less work a step), one core, over ViZDoom at 320x240", t.rate(usual.oneCore())/t.rate(vizdoom), 45, "x")
	t.rate(usual.by(plainGo).oneCore())
	for _, work := range []trial{usual.batch(64), small.batch(64)} {
		t.atLeast(work.what()+", batch of 64, all cores over one", t.rate(work)/t.rate(work.oneCore()), 1.8, "x")
	}
}

func wireTargets(t *table) {
	for _, subject := range []string{goClient, goSocket} {
		batched, single := usual.batch(64).by(subject), usual.by(subject)
		t.atLeast(subject+", features, batch of 64, over ViZDoom at 320x240", t.rate(batched)/t.rate(vizdoom), 25, "x")
		t.atLeast("the same, of the lower of in process and echo", 100*t.rate(batched)/min(t.rate(usual.batch(64)), t.ceiling(batched)), 70, "%")
		t.atLeast(subject+", features, unbatched, of the echo", 100*t.rate(single)/t.ceiling(single), 50, "%")
	}
}

func pythonTargets(t *table) {
	// Each side gets its best batch size.
	best := func(subject string, batches ...int) (rate float64) {
		for _, n := range batches {
			rate = max(rate, t.rate(small.by(subject).batch(n)))
		}
		return rate
	}
	peer := max(best("envpool", 2, 8, 32), best("vizdoom-vector", 2, 8))
	t.atLeast("Python vector, rgb 160x120, over the best peer", best("mashgym-vector", 8, 32)/peer, 3, "x")
	// ViZDoom runs fastest pinned to one core with its engine.
	peer = max(t.rate(small.by("vizdoom-gym")), t.rate(small.by("vizdoom-gym").oneCore()))
	t.atLeast("Python single, rgb 160x120, over ViZDoom's Gymnasium environment", t.rate(small.by("mashgym"))/peer, 2, "x")
}

// everyInterface measures one kind of work through each of mashgym's interfaces.
func (t *table) everyInterface(work trial) {
	t.rate(work.oneCore())
	t.rate(work.by(goClient))
	t.rate(work.by("mashgym"))
	t.rate(work.by("mashgym-vector").batch(16))
	t.rate(work.by("mashgym-sb3").batch(16))
}

func observations(t *table) {
	for _, kind := range []string{"features", "rgb", "depth", "segmentation"} {
		t.everyInterface(usual.seeing(kind))
	}
	t.rate(usual.by(g3n))
}

func frameSizes(t *table) {
	for _, size := range []image.Point{{64, 64}, {84, 84}, {160, 120}, {320, 240}, {641, 479}, {1280, 960}} {
		frame := usual.rgb(size.X, size.Y)
		t.everyInterface(frame)
		t.rate(frame.by(g3n))
		t.rate(frame.by("miniworld"))
	}
	// ViZDoom draws only at fixed sizes.
	for _, size := range []image.Point{{160, 120}, {320, 240}, {640, 480}, {1280, 960}} {
		t.rate(vizdoom.rgb(size.X, size.Y))
	}
}

func featureCounts(t *table) {
	for _, n := range []int{1000, 10000, 100000} {
		t.everyInterface(usual.features(n))
	}
}

func batchSizes(t *table) {
	for _, work := range []trial{usual, small} {
		for _, subject := range []string{inProcess, goClient, goSocket, "mashgym-vector", "mashgym-url", "mashgym-sb3"} {
			for _, n := range []int{1, 8, 64, 1024} {
				t.rate(work.by(subject).batch(n))
			}
		}
	}
}

func operations(t *table) {
	for _, op := range []string{protocol.OpReset, protocol.OpSnapshot, protocol.OpRestore} {
		t.rate(usual.doing(op).oneCore())
		t.rate(usual.doing(op).by(goClient))
		t.rate(usual.doing(op).by(goClient).batch(64))
		t.rate(usual.doing(op).by("mashgym"))
		t.rate(usual.doing(op).by("mashgym-vector").batch(64))
	}
	t.rate(usual.doing(protocol.OpReset).by("mashgym-sb3").batch(64))
}

func maps(t *table) {
	// worst finds the pair with the lowest ratio.
	worst := func(ratio func(env, m string) float64) (lowest float64, pair string) {
		lowest = math.Inf(1)
		for task, m := range tasks.Pairs {
			if r := ratio(task.ID, m.Name); !(r >= lowest) {
				lowest, pair = r, fmt.Sprintf(" (%s %s)", task.ID, m.Name)
			}
		}
		return lowest, pair
	}
	for _, work := range []trial{usual.oneCore(), large.oneCore()} {
		// The machine's speed drifts, so the base is measured again here.
		delete(t.rates, work)
		delete(t.shown, work)
		share := func(env, m string) float64 { return 100 * t.rate(work.on(env, m)) / t.rate(work) }
		lowest, pair := worst(share)
		t.atLeast(work.what()+", slowest pair of the usual one"+pair, lowest, 50, "%")
		t.atLeast(work.what()+", "+bigMaze+" of the usual pair", share(usual.Env, bigMaze), 33.4, "%")
	}
	resets := func(env, m string) float64 {
		return t.rate(large.oneCore().on(env, m).doing(protocol.OpReset)) / t.rate(large.oneCore())
	}
	lowest, pair := worst(resets)
	t.atMost("dearest reset, with its frame"+pair, 1/lowest, 10, " RGB steps")
	t.atMost("reset in the "+bigMaze, 1/resets(usual.Env, bigMaze), 10, " RGB steps")
}
