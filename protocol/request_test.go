package protocol

import (
	"errors"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/vmihailenco/msgpack/v5"
)

func pack(t testing.TB, value any) []byte {
	t.Helper()
	if raw, ok := value.(string); ok {
		return []byte(raw)
	}
	data, err := msgpack.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func newDecoder() *RequestDecoder { return &RequestDecoder{MaxEnvs: 64, MaxNesting: 8} }

func TestRefusalsNameTheFieldAndKeepTheID(t *testing.T) {
	for want, request := range map[string]fields{
		"op: missing":                                  {},
		"op: got an integer, want a string":            {"op": 1},
		`unknown field "action"; step takes op, id, a`: {"op": "step", "action": 1},
		"actions: got a map, want a list":              {"op": "step", "actions": fields{}},
		"actions: entry 1: got a float, want an int":   {"op": "step", "actions": []any{0, 1.0}},
		"actions: entry 0: got a bool":                 {"op": "step", "actions": []bool{true}},
		"actions: entry 0: got nil":                    {"op": "step", "actions": []any{nil}},
		"18446744073709551615 is too large":            {"op": "step", "actions": []uint64{math.MaxUint64}},
		"seeds: entry 0: got -1, want 0 or more":       {"op": "reset", "seeds": []int{-1}},
		"seeds: got an empty list":                     {"op": "reset", "seeds": []int{}},
		"poses: entry 0: want a list of three numbers": {"op": "reset", "poses": [][]int{{1, 2}}},
		"poses: entry 0: got NaN":                      {"op": "reset", "poses": [][]float64{{1, 2, math.NaN()}}},
		"states: entry 0: got a string, want a bin":    {"op": "restore", "states": []string{"x"}},
		"num_envs: got 0, want 1 to 64":                {"op": "make", "num_envs": 0},
		"options: got an integer, want a string":       {"op": "make", "options": map[int]int{1: 1}},
		"options: more than 65536 values":              {"op": "make", "options": fields{"a": make([]any, maxOptionValues)}},
		"text: entry 0: 4097 bytes of text":            {"op": "annotate", "text": []string{strings.Repeat("x", 4097)}},
		`groups: entry 0: unknown field "colour"`:      {"op": "annotate", "groups": []fields{{"colour": 1}}},
	} {
		request["id"] = uint64(math.MaxUint64)
		q, err := newDecoder().Decode(pack(t, request))
		var reply struct {
			ID    uint64 `msgpack:"id"`
			Error Error  `msgpack:"error"`
		}
		if err == nil {
			t.Fatalf("%.100v was accepted", request)
		}
		if err := msgpack.Unmarshal(EncodeError(q.ID, err), &reply); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(reply.Error.Message, want) || reply.ID != math.MaxUint64 {
			t.Errorf("got %+v, want %q", reply, want)
		}
	}
}

func TestHostileMessagesCostNothing(t *testing.T) {
	const huge = "\xff\xff\xff\xff"
	options := "\x82\xa2op\xa4make\xa7options\x81\xa1a"
	for want, message := range map[string]string{
		"a map claims":    "\xdf" + huge,
		"a list claims":   "\x82\xa2op\xa4step\xa7actions\xdd" + huge,
		"a bin claims":    "\x82\xa2op\xa7restore\xa6states\x91\xc6" + huge,
		"a string claims": options + "\xdb" + huge,
		"an extension":    "\x82\xa1a\xc9" + huge + "\x01",
		"nested deeper":   options + strings.Repeat("\x91", 1<<20) + "\x00",
		`field "a"`:       "\x82\xa1a" + strings.Repeat("\x91", 1<<20) + "\x00\xa2op\xa4list",
		"given twice":     "\x82\xa2op\xa4list\xa2op\xa4list",
	} {
		data := []byte(message)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := newDecoder().Decode(data)
		runtime.ReadMemStats(&after)
		if _, refused := errors.AsType[*Error](err); !refused || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 64<<10 {
			t.Errorf("%q allocated %d bytes", want, used)
		}
	}
}

func TestOptionsHaveOneTypeForEachKind(t *testing.T) {
	sent := fields{"a": int8(-1), "b": uint64(7), "c": uint64(math.MaxUint64), "d": float32(0.5), "e": []byte("x"), "f": []string{"y"}, "g": nil}
	want := fields{"a": -1, "b": 7, "c": uint64(math.MaxUint64), "d": 0.5, "e": []byte("x"), "f": []any{"y"}, "g": nil}
	q, err := newDecoder().Decode(pack(t, fields{"op": "make", "options": sent}))
	if err != nil || !reflect.DeepEqual(q.Make.Options, want) {
		t.Errorf("got %#v, %v", q.Make.Options, err)
	}
}

func TestDecodingAStepAllocatesNothing(t *testing.T) {
	d, message := newDecoder(), pack(t, fields{"op": "step", "id": 1000, "actions": make([]int, 64)})
	if n := testing.AllocsPerRun(10, func() {
		if q, err := d.Decode(message); err != nil || len(q.Actions) != 64 {
			t.Fatal(q, err)
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
