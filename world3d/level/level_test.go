package level_test

import (
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/art"
	"github.com/mashgym/mashgym/world3d/level"
	"github.com/mashgym/mashgym/world3d/scene"
	"github.com/mashgym/mashgym/world3d/tasks"
)

func open(t *testing.T, text string, base *world3d.Task) *world3d.World {
	t.Helper()
	loaded, err := level.Parse([]byte(text), base)
	if err != nil {
		t.Fatal(err)
	}
	w := world3d.New(loaded.Task, loaded.Map, 1)
	w.MaxSteps = loaded.MaxSteps
	return w
}

// sample is a file in format 1 that uses every setting of a plan. Never change it.
func sample(t testing.TB) string {
	text, err := os.ReadFile("testdata/version1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestVersion1MeansWhatItSays(t *testing.T) {
	w := open(t, sample(t), nil)
	s := w.Scene()
	low, high := scene.Bounds(s.Walls)
	if low != (scene.Vec{3, 3}) || high != (scene.Vec{21, 12}) || w.Heading != 0 || w.MaxSteps != 500 || w.Pos[0] > 6 || w.Pos[1] > 6 {
		t.Errorf("the plan spans %v to %v, and starts at %v with %d steps", low, high, w.Camera(), w.MaxSteps)
	}
	// Eight sides, of which paint cuts one in three.
	if painted := slices.IndexFunc(s.Walls, func(w scene.Wall) bool { return w.Texture == art.WallPaint(scene.Red) }); len(s.Walls) != 10 ||
		s.Walls[painted].A != (scene.Vec{9, 3}) || s.Walls[painted].B != (scene.Vec{15, 3}) {
		t.Errorf("the walls are %v", s.Walls)
	}
	if len(s.Patches) != 2 || s.Patches[0] != world3d.Box(15, 9, 21, 12).Patch(art.Paint(scene.Gold), scene.ClassFloor) || s.Patches[1].Class != scene.ClassDisk {
		t.Errorf("the patches are %v", s.Patches)
	}
	if len(s.Props) != 3 || s.Props[0].Model != art.Flag(scene.Green) || s.Props[1].Model != art.Pillar(scene.Blue, art.Squares) || s.Props[2].Model.Name != "lamp" {
		t.Errorf("the props are %v", s.Props)
	}
	var total float64
	for w.Ending == world3d.Playing {
		total += float64(w.Step(w.Teach()))
	}
	if want := 2.5 + 5 + 10 - 0.01*float64(w.Steps-1); !w.Succeeded() || math.Abs(total-want) > 1e-4 {
		t.Errorf("the teacher's return is %g, want %g", total, want)
	}
}

func TestLooseFilesReadLikeCleanOnes(t *testing.T) {
	clean := sample(t)
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replace("\n", "\r\n"))
	summary := func(text string) []any {
		w := open(t, text, nil)
		return []any{*w.Scene(), w.Camera(), w.MaxSteps, world3d.Play(w, (*world3d.World).Teach, 0, 2), world3d.Play(w, world3d.RandomPolicy(0), 0, 2)}
	}
	want := summary(clean)
	for name, text := range map[string]string{
		"Notepad":          "\ufeff" + replace("\n", "\r\n"),
		"PowerShell":       utf16,
		"old Mac":          replace("\n", "\r"),
		"Latin-1 comment":  "# caf\xe9\n" + clean,
		"capitals":         strings.ToUpper(clean),
		"lower case":       strings.ToLower(clean),
		"blank lines":      "\n" + replace("\n", "\n\n"),
		"trailing space":   replace("\n", " \t\n"),
		"no last newline":  strings.TrimSpace(clean),
		"tabs":             replace("\n    ", "\n\t\t", "\n  ", "\n\t"),
		"indented":         "  " + replace("\n", "\n  "),
		"no-break spaces":  replace(" ", "\u00a0"),
		"word processor":   replace("zone: g", "zone: \u201cg\u201d", "-0.01", "\u22120.01"),
		"document markers": "%YAML 1.2\n---\n" + clean + "...\n",
		"spellings":        replace("colour", "color", "disk", "disc", "max_steps", "max steps", "too_early", "too-early"),
		"tight colons":     replace(": ", ":"),
		"bare list":        replace("[green, post, prize]", "green, post, prize"),
		"spaces for floor": replace("#S.", "#S ", "..#", "  #"),
		"numbers":          replace("2.5", "+2.50", "500", `"500"`, "cell: 3", "cell: 3.0"),
	} {
		t.Run(name, func(t *testing.T) {
			if got := summary(text); !reflect.DeepEqual(got, want) {
				t.Errorf("got %v, want %v", got[1:], want[1:])
			}
		})
	}
}

func TestPlanMayBeAListOrAQuotedString(t *testing.T) {
	want := open(t, "plan: |\n  S.#\n  ...", tasks.ReachFlag).Scene()
	for _, text := range []string{"plan:\n- 'S.#'\n- '...'", `{"plan": "S.#\n..."}`} {
		if got := open(t, text, tasks.ReachFlag).Scene(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %v", text, got.Walls)
		}
	}
}

func TestBlanksOutsideTheWallsAreNotFloor(t *testing.T) {
	w := open(t, "plan: ['  #####', '  #   #', '###   #', '#     #', '#######']", tasks.ReachFlag)
	if area := w.Plan.Floor.Area(); area != 11*4 {
		t.Errorf("the floor has %g square metres", area)
	}
}

func TestLevelWithoutPropsPlaysTheEnvironmentsRules(t *testing.T) {
	for _, task := range tasks.All {
		text := "plan: ['......', '..##..', '......', '......']"
		if task.Maps[0].Guided {
			if _, err := level.Parse([]byte(text), task); err == nil || !strings.Contains(err.Error(), "needs the map "+task.Maps[0].Name) {
				t.Errorf("%s on a plan gave %v", task.ID, err)
			}
			text = "map: " + task.Maps[0].Name
		}
		w := open(t, text, task)
		if score := world3d.Play(w, (*world3d.World).Teach, 0, 3); score.SuccessRate != 1 || len(w.Targets) != len(world3d.New(task, task.Maps[0], 0).Targets) {
			t.Errorf("%s: %v with %d targets", task.ID, score, len(w.Targets))
		}
	}
}

func TestZonesOfBuiltInMaps(t *testing.T) {
	w := open(t, "map: TCorridor\nstart: {facing: south}\nprops: {red: {zone: goal}, blue: {zone: south}, green: {zone: west}}", nil)
	for range 50 {
		w.Reset()
		size, red, blue, green := w.Plan.Bounds().High, w.Targets[0].Pos, w.Targets[1].Pos, w.Targets[2].Pos
		if w.Heading != 270 || w.Pos[1] < size[1]-1.3 || min(red[0], size[0]-red[0]) > 1.3 || blue[1] < size[1]/2 || green[0] > size[0]/2 {
			t.Fatalf("in %v the avatar is at %v and the flags at %v, %v and %v", size, w.Camera(), red, blue, green)
		}
	}
}

func TestRules(t *testing.T) {
	const wall = -1
	for _, c := range []struct {
		text    string
		touches []int
		rewards []float32
		ending  world3d.Ending
	}{
		{"props: {green:, blue:, red: }\nrules: {order: [green, blue, red]}", []int{2, 1, 0, 0, 2, 1, 0, 2}, []float32{-5, -5, 5, 0, -5, 5, 0, 10}, world3d.Success},
		{"props: {a: {reward: 1}, b: {}}\nrules: {order: [a, b, a], too_early: -2}", []int{1, 0, 0, 1, 0}, []float32{-2, 1, -2, 5, 1}, world3d.Success},
		{"props: {a: {}, b: {}}\nrules: {order: [a, b], too_early: {end: failure}}", []int{1}, []float32{-10}, world3d.Failure},
		{"props: {a: {count: 2, then: vanish}, coin: {reward: 1}}\nrules: {order: [a, a]}", []int{1, 1, 2, 2, 0}, []float32{5, 0, 1, 0, 10}, world3d.Success},
		{"props: {coin: {count: 2, reward: 1}, thorn: {reward: -3}}\nrules: {collect: 2}", []int{0, 0, 2, 2, 1}, []float32{1, 0, -3, -3, 1}, world3d.Success},
		{"props: {coin: {reward: 1, then: move}}\nrules: {collect: 3}", []int{0, 0, 0}, []float32{1, 1, 1}, world3d.Success},
		{"props: {exit: {end: success}, pit: {end: failure, reward: -1}}", []int{wall, 1}, []float32{-1, -1}, world3d.Failure},
		{"props: {exit: {end: success}}\nrules: {wall: -0.1, step: 1}", []int{wall, 0}, []float32{0.9, 10}, world3d.Success},
		{"props: {exit: {end: success}}\nrules: {wall: {end: failure}}", []int{wall}, []float32{-10}, world3d.Failure},
		{"props: {coin: {reward: 1}}\nrules: {patience: 2, wall: 0}", []int{wall, 0, wall, wall}, []float32{0, 1, 0, 0}, world3d.Failure},
	} {
		w := open(t, "map: HugeRoom\n"+c.text, nil)
		var rewards []float32
		for _, target := range c.touches {
			at := world3d.Vec{5, 0.25}
			if target != wall {
				at = w.Targets[target].Pos
			}
			if err := w.Place(at, 0); err != nil || w.Ending != world3d.Playing {
				t.Fatalf("%s: %v with ending %d", c.text, err, w.Ending)
			}
			rewards = append(rewards, w.Step(world3d.TurnLeft))
		}
		if !slices.Equal(rewards, c.rewards) || w.Ending != c.ending {
			t.Errorf("%s: got %v with ending %d, want %v with %d", c.text, rewards, w.Ending, c.rewards, c.ending)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Add("map: Line\nprops: {a: {zone: goal, end: success, type: disk}}")
	f.Add("plan: ['S.', '.#']\ncell: 1")
	f.Fuzz(func(t *testing.T, text string) {
		loaded, err := level.Parse([]byte(text), tasks.AllYouCanEat)
		if err != nil {
			return
		}
		again, err := level.Parse([]byte(loaded.Text), tasks.AllYouCanEat)
		if err != nil || again.Map.Name != loaded.Map.Name {
			t.Fatalf("the tidied text is another level: %v", err)
		}
		w := world3d.New(loaded.Task, loaded.Map, 1)
		for range 50 {
			w.Step(w.Teach())
		}
		if err := w.SetState(w.AppendState(nil)); err != nil {
			t.Fatal(err)
		}
	})
}
