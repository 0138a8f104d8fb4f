package letters

import (
	"bytes"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"
	"pgregory.net/rapid"

	"github.com/mashgym/mashgym/envs"
)

func start(t testing.TB, options map[string]any, seed uint64) *game {
	family, err := open(options, envs.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	g := family.New().(*game)
	g.Seed(seed)
	g.Reset()
	return g
}

// seen reads the rack from the observation.
func seen(g *game) (rack string) {
	obs := bytes.Repeat([]byte{9}, slots*alphabet)
	_ = g.Observe([][]byte{obs})
	for i, value := range obs {
		if value != 0 {
			rack += string(rune('a' + i%alphabet))
		}
	}
	return rack
}

func spells(rack, word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool {
		return strings.Count(word, string(r)) > strings.Count(rack, string(r))
	})
}

func TestRules(t *testing.T) {
	g, words := start(t, nil, 0), strings.Fields(builtinWords)
	rapid.Check(t, func(t *rapid.T) {
		g.Seed(rapid.Uint64().Draw(t, "seed"))
		g.Reset()
		var outcome envs.Outcome
		for step := 1; !outcome.Terminated; step++ {
			before, action := seen(g), rapid.IntRange(0, submit).Draw(t, "action")
			outcome = g.Step(action)
			for slot, letter := range []byte(seen(g)) {
				if slot != action && letter != before[slot] {
					t.Fatalf("action %d made %s into %s", action, before, seen(g))
				}
			}
			if outcome.Terminated != (action == submit || step == 20) || !outcome.Terminated && outcome.Reward != 0 {
				t.Fatalf("action %d at step %d gave %+v", action, step, outcome)
			}
			if !spells(tiles, seen(g)) || len(seen(g)) != slots {
				t.Fatalf("the bag cannot give %q", seen(g))
			}
		}
		longest := 0
		for _, word := range words {
			if spells(seen(g), word) {
				longest = max(longest, len(word))
			}
		}
		if outcome.Reward != float32(longest) || g.Success() != (longest >= 5) {
			t.Fatalf("%s paid %v with success %v, want %d", seen(g), outcome.Reward, g.Success(), longest)
		}
	})
}

func TestRecordingsStayValid(t *testing.T) {
	g := start(t, nil, 1)
	g.Step(2)
	words := strings.Join(strings.Fields(builtinWords), " ")
	if rack, hash := seen(g), xxhash.Sum64String(words); rack != "edhlnei" || hash != 0xc19df7702f34823 {
		t.Errorf("seed 1 gives %q and the list hashes to %#x", rack, hash)
	}
}

func TestStateCarriesTheFuture(t *testing.T) {
	g, twin := start(t, nil, 1), start(t, nil, 2)
	g.Step(0)
	state := g.AppendState(nil)
	for _, damaged := range [][]byte{nil, state[:len(state)-1], append([]byte{200}, state[1:]...), append([]byte{state[1]}, state[1:]...)} {
		if before := twin.state; twin.SetState(damaged) == nil || twin.state != before {
			t.Errorf("state %v was taken", damaged)
		}
	}
	if err := twin.SetState(state); err != nil {
		t.Fatal(err)
	}
	for step := range 19 {
		if g.Step(step%slots) != twin.Step(step%slots) || seen(g) != seen(twin) {
			t.Fatalf("the restored game differs at step %d", step)
		}
	}
}

func TestWordListsAsTyped(t *testing.T) {
	for _, list := range []any{
		"ant bee", "\ufeffBee\r\n\r\nANT\r\n", "bee, ant,ant", []byte("ant\nbee"), []string{"bee", "ant"},
		[]any{"ant", "bee"}, "ant ant's antelopes bee café",
	} {
		family, err := open(map[string]any{"words": list}, envs.Limits{})
		if want := (map[string]any{"words": "ant bee", "success_length": 5}); err != nil || !reflect.DeepEqual(family.Options, want) {
			t.Errorf("%q gave %v, %v", list, family, err)
		}
	}
	rack := seen(start(t, nil, 3))
	g := start(t, map[string]any{"words": rack[1:]}, 3)
	if outcome := g.Step(submit); outcome.Reward != 6 || !g.Success() {
		t.Errorf("%s paid %v with the word %s", rack, outcome.Reward, rack[1:])
	}
}

func TestRefusals(t *testing.T) {
	for want, list := range map[string]any{
		"not a path": "/usr/share/dict/words", "item 1": []any{"ant", 3}, "not int": 3, "UTF-16": "a\x00n\x00",
		"at most": strings.Repeat("a", maxListBytes+1), "room for 2": "ant bee cow",
	} {
		if _, err := open(map[string]any{"words": list}, envs.Limits{Bytes: 64}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestDrawShowsTheRack(t *testing.T) {
	var one, other envs.Drawer = start(t, nil, 1), start(t, nil, 2)
	a, _ := one.Draw(envs.CameraView, image.Pt(320, 240))
	b, _ := other.Draw(envs.CameraView, image.Pt(320, 240))
	if a.Rect.Dx() != 320 || slices.Equal(a.Pix, b.Pix) {
		t.Errorf("two racks look the same in %v", a.Rect)
	}
}
