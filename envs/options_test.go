package envs_test

import (
	"math"
	"reflect"
	"testing"

	"github.com/mashgym/mashgym/envs"
)

type sampleOptions struct {
	Size  int      `option:"size" min:"2" max:"64"`
	Count int      `option:"count" min:"1"`
	Noise float64  `option:"noise" min:"0" max:"1"`
	Seed  uint64   `option:"seed"`
	Mode  string   `option:"mode" oneof:"easy,hard"`
	Loud  bool     `option:"loud"`
	Names []string `option:"names"`
}

func TestOptionsTakeAnyNumberThatFits(t *testing.T) {
	defaults := sampleOptions{Size: 8, Count: 3, Mode: "easy"}
	got, err := envs.DecodeOptions(defaults, map[string]any{
		"size": uint8(9), "count": nil, "noise": int8(1), "seed": uint64(math.MaxUint64), "loud": true, "names": []any{"a", "b"},
	})
	want := sampleOptions{9, 3, 1, math.MaxUint64, "easy", true, []string{"a", "b"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, %v; want %v", got, err, want)
	}
	again, err := envs.DecodeOptions(defaults, envs.EncodeOptions(got))
	if err != nil || !reflect.DeepEqual(again, want) {
		t.Fatalf("after encoding got %v, %v; want %v", again, err, want)
	}
}

func TestBadOptionsNameWhatIsAllowed(t *testing.T) {
	for _, c := range []struct {
		name  string
		value any
		want  string
	}{
		{"sise", 1, `unknown option "sise": the options are count, loud, mode, names, noise, seed, size`},
		{"size", 65, "option size must be an integer from 2 to 64, not 65"},
		{"size", 2.5, "option size must be an integer from 2 to 64, not 2.5"},
		{"size", "4", `option size must be an integer from 2 to 64, not "4"`},
		{"count", uint64(math.MaxUint64), "option count must be an integer from 1 up, not 18446744073709551615"},
		{"noise", math.NaN(), "option noise must be a number from 0 to 1, not NaN"},
		{"seed", -1, "option seed must be an integer from 0 to 2^64-1, not -1"},
		{"mode", "fair", `option mode must be one of easy, hard, not "fair"`},
		{"loud", 1, "option loud must be true or false, not 1"},
		{"names", []any{"a", 2}, "option names must be a list of strings, not [a 2]"},
	} {
		_, err := envs.DecodeOptions(sampleOptions{}, map[string]any{c.name: c.value})
		if err == nil || err.Error() != c.want {
			t.Errorf("%s=%v: got %v, want %s", c.name, c.value, err, c.want)
		}
	}
}
