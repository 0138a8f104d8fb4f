package level_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/world3d/level"
	"github.com/mashgym/mashgym/world3d/tasks"
)

func TestEachMistakeHasItsLineAndCause(t *testing.T) {
	const room, hall = "map: SingleRoom\n", "plan: |\n  #######\n  #S.x.g#\n  #######\n"
	for text, want := range map[string]string{
		"":                                "line 1: the level is empty",
		"# nothing\n":                     "line 1: the level is empty",
		"levels/maze.yaml":                "line 1: a level is the text of a YAML file",
		"\x89PNG\x00\x00":                 "line 1: the level is not text",
		room + "props: {a: [}":            "line 2: this is not valid YAML",
		room + "---\n" + room:             "line 3: a second YAML document",
		"version: 2\nportals: 3":          "line 1: the level has version 2, and this release reads version 1",
		"description: bare":               "line 1: a level needs a map",
		room + "plan: ['..']":             "line 2: a level has a map or a plan, not both",
		"\nmap: Attic":                    `line 2: map must be one of SingleRoom, MediumRoom`,
		room + "cell: 3":                  "line 2: cell belongs with a plan",
		room + "MAP: HugeRoom":            "line 2: MAP is already set on line 1",
		room + "prop: {}":                 `line 2: a level has no setting "prop": its settings are version,`,
		room + "max_steps: 1.000":         "line 2: max_steps must be a whole number",
		room + "spacing: 2,5":             `line 2: spacing must be a number from 1 to 100, written like 2.5, not "2,5"`,
		room + "spacing: .nan":            "line 2: spacing must be a number",
		room + "props: [red]":             "line 2: props must hold `name: value` entries",
		room + "props: {a: &x {}, b: {}}": "line 2: a must hold `name: value` entries, not a YAML anchor",
		room + "rules: {wall: 0}":         "line 2: rules need props",

		"plan: |\n  ####\n\t#..#":                                                "line 3: this row's tabs differ",
		room + "props:\n  a:\n    colour:\n    - red\n    - pink":                `line 6: colour must be one of red, green, blue`,
		room + "props:\n  a: {type: disk, colour: red}":                          "line 3: a has type disk, which takes no colour",
		room + "props:\n  a: {zone: g}":                                          `line 3: zone must be one of anywhere, north, east, south, west, not "g"`,
		room + "props:\n  a: {count: 40}\n  b: {count: 40}":                      "line 4: b brings the props to 80, and the limit is 64",
		room + "props:\n  a: {count: 40}":                                        "line 2: there is no room",
		room + "props: {a: }\nrules:\n  order: [a, b]":                           `line 4: order names "b", which is not a prop: the props are a`,
		room + "props: {a: {end: success}}\nrules: {order: a}":                   "line 2: a takes no end",
		room + "props: {a: {then: vanish}}\nrules: {order: [a, a]}":              "line 2: the order is unreachable: it needs a 2 times, and its count is 1",
		room + "props: {a: {reward: 1, count: 2}}\nrules: {collect: 3}":          "line 3: collect is unreachable",
		room + "props: {a: {reward: 1}}\nrules: {collect: 1, order: [a]}":        "line 3: the rules have order or collect, not both",
		room + "props: {a: }\nrules: {too_early: -1}":                            "line 3: too_early needs an order",
		"plan:\n  ####\n  #..#\n  ####":                                          "line 1: the plan has no rows: write `plan: |`",
		"plan: >\n  S...\n  ....":                                                "line 1: the plan has no rows",
		"plan: |\n  ####\n  #..#\n #..##\n":                                      "line 4: this row is indented less",
		"plan: |\n\n  ###\n\n  #*#":                                              `line 5: the plan has '*' in column 2`,
		"plan: ['###']":                                                          "line 1: the plan has no floor",
		"plan: |\n  ...\n  ###\n  #..":                                           "line 4: the floor in column 2 is unreachable from the rest",
		"plan: |\n  S..\n  ###\n  ..S":                                           "line 4: the start in column 3 is walled off",
		"plan: |\n  S..\n  ###\n  .g.\nprops: {green: {zone: g}}":                "line 4: green is unreachable: walls cut its cell in column 2 off",
		hall + "props: {green: {zone: g}}":                                       "line 3: nothing uses the x in column 4",
		hall + "props: {green: {zone: [g, x, q]}}":                               "line 5: the plan has no cell marked q",
		hall + "walls: {x: red}\nprops: {green: {zone: [g, x]}}":                 "line 6: x is a wall",
		hall + "props: {green: {zone: g}, disk: {zone: x, end: failure}}":        "line 3: green is unreachable: a prop that ends in failure bars the only way",
		"floors: {a: red}\nplan: ['" + strings.Repeat("a.", 25) + "']":           "line 1: the floor paint makes 25 rectangles, and the limit is 24",
		"plan: |\n  " + strings.Repeat(".", 257):                                 "line 1: the plan is too large: it has 257 by 1 cells",
		"cell: 10\nplan: |\n" + strings.Repeat("  ..\n", 61):                     "line 2: the plan is too large: it has 2 by 61 cells of 10 m",
		room + strings.Repeat("# padding\n", level.MaxBytes/10):                  "line 1: the level is larger than the limit of 256 kB",
		room + "props: " + strings.Repeat("[", 9000) + strings.Repeat("]", 9000): "line 2: the level has more than the limit of 5000 YAML tokens",
	} {
		_, err := level.Parse([]byte(text), tasks.BlueThenRed)
		if message := fmt.Sprint(err); !strings.HasPrefix(message, want) || strings.Contains(message, "\n") {
			t.Errorf("%.80q\n gave %s\n want %s", text, message, want)
		}
	}
}

func TestOneRunReportsEveryMistakeInOrder(t *testing.T) {
	_, err := level.Parse([]byte("rules: {wall: much}\nprops:\n  a: {type: tree}\n  b: {count: 0}\nmap: Attic\n"), nil)
	var lines []int
	mistakes, _ := errors.AsType[level.Mistakes](err)
	for _, mistake := range mistakes {
		lines = append(lines, mistake.Line)
	}
	if fmt.Sprint(lines) != "[1 3 4 5]" {
		t.Errorf("got\n%v", err)
	}
}
