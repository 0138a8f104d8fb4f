package server

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
)

func TestGoldenExamplesOfTheProtocolPage(t *testing.T) {
	page := string(ok(os.ReadFile("../docs/protocol.md"))(t))
	r := dialRaw(t, start(t, Config{Envs: catalog.All(envs.Config{})}))
	bins, ops := map[string][]byte{}, map[any]bool{}
	for _, example := range strings.Split(page, "\n→ ")[1:] {
		asked, answered, _ := strings.Cut(example, "\n← ")
		request := fromPage(firstJSON(t, asked), bins).(fields)
		if ops[request["op"]] = true; request["op"] == protocol.OpShare && runtime.GOOS != "linux" {
			continue
		}
		reply, _ := r.ask(request) // a failure is compared like any reply
		if got := toPage(reply, bins); !fits(firstJSON(t, answered), got) {
			t.Errorf("%s\ngave %s", asked, ok(json.Marshal(got))(t))
		}
	}

	_, err := r.ask(fields{"op": "?"})
	_, all, _ := strings.Cut(err.Error(), "the ops are ")
	for op := range strings.SplitSeq(all, ", ") {
		if !ops[op] {
			t.Errorf("the page has no example of %q", op)
		}
	}

	var dump string
	for _, line := range regexp.MustCompile(`(?m)^([0-9a-f]{2} )+  `).FindAllString(page, -1) {
		dump += strings.ReplaceAll(line, " ", "")
	}
	decoder := protocol.RequestDecoder{MaxEnvs: 2}
	if q := ok(decoder.Decode(ok(hex.DecodeString(dump))(t)))(t); q.Op != protocol.OpStep || !reflect.DeepEqual(q.Actions, []int{0, 2}) {
		t.Errorf("the bytes on the page are %+v", q)
	}
}

func firstJSON(t *testing.T, text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	ok(0, decoder.Decode(&value))(t)
	return value
}

func mapLeaves(value any, change func(any) any) any {
	switch v := value.(type) {
	case fields:
		for key := range v {
			v[key] = mapLeaves(v[key], change)
		}
	case []any:
		for i := range v {
			v[i] = mapLeaves(v[i], change)
		}
	default:
		return change(v)
	}
	return value
}

// fromPage gives numbers their types, and a bin the bytes of the first that was shown so.
func fromPage(value any, bins map[string][]byte) any {
	return mapLeaves(value, func(leaf any) any {
		if number, is := leaf.(json.Number); is {
			if n, err := number.Int64(); err == nil {
				return n
			}
			x, _ := number.Float64()
			return x
		}
		if data := bins[fmt.Sprint(leaf)]; data != nil {
			return data
		}
		return leaf
	})
}

func toPage(value any, bins map[string][]byte) any {
	return mapLeaves(value, func(leaf any) any {
		switch v := leaf.(type) {
		case nil, bool, string:
			return v
		case []byte:
			shown := fmt.Sprintf("<%d bytes>", len(v))
			if len(v) <= 8 {
				shown = fmt.Sprintf("<% x>", v)
			}
			if bins[shown] == nil {
				bins[shown] = bytes.Clone(v)
			}
			return shown
		}
		return json.Number(fmt.Sprint(leaf))
	})
}

// fits is equality, except that "…" stands for any value, or for the rest of a list.
func fits(want, got any) bool {
	switch w := want.(type) {
	case fields:
		g, is := got.(fields)
		for key := range w {
			_, has := g[key]
			is = is && has && fits(w[key], g[key])
		}
		return is && len(g) == len(w)
	case []any:
		g, is := got.([]any)
		for i := range w {
			is = is && i < len(g) && fits(w[i], g[i])
		}
		return is && (len(g) == len(w) || len(w) > 0 && w[len(w)-1] == "…")
	}
	return want == "…" || want == got
}
