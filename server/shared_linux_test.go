//go:build amd64 || arm64

package server

import (
	"bytes"
	"os"
	"reflect"
	"runtime"
	"testing"

	"github.com/mashgym/mashgym/protocol"
)

func TestALoanChangesNoResult(t *testing.T) {
	const size = 5000
	m := protocol.Make{Env: "Toy-v0", NumEnvs: 2, Autoreset: protocol.SameStep, Options: fields{"dict": true, "bytes": size}}
	lender := start(t, Config{})
	borrower := running(t, lender, m)
	plain := ok(protocol.Dial(t.Context(), start(t, Config{}).URL(), protocol.WithoutSharedMemory()))(t)
	ok(plain.Make(m))(t)
	ok(plain.Reset(protocol.Seeded(1, 2)))(t)
	states := ok(plain.Snapshot())(t)

	for i, call := range []func(*protocol.Client) (*protocol.Result, error){
		func(c *protocol.Client) (*protocol.Result, error) { return c.Step([]int{wait, wait}) },
		func(c *protocol.Client) (*protocol.Result, error) {
			return c.Reset(protocol.Reset{Mask: []bool{false, true}})
		},
		func(c *protocol.Client) (*protocol.Result, error) { return c.Restore([][]byte{states[0], nil}) },
		func(c *protocol.Client) (*protocol.Result, error) { return c.Step([]int{wait, win}) },
	} {
		got, want := ok(call(borrower))(t), ok(call(plain))(t)
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("call %d gave another result", i)
		}
		clear(got.Obs.Dict["a"].Data) // a caller may work in place
	}
	// Only the one final observation has crossed the socket.
	if sent := metric(t, lender, "mashgym_sent_bytes_total"); sent > 3*size {
		t.Errorf("%v bytes were sent", sent)
	}
}

func TestALoanLastsAsLongAsItsLastTensor(t *testing.T) {
	loans := func() int {
		runtime.GC()
		return bytes.Count(ok(os.ReadFile("/proc/self/maps"))(t), []byte("/memfd:mashgym-"))
	}
	eventually(t, "earlier loans are gone", func() bool { return loans() == 0 })
	s, m := start(t, Config{}), protocol.Make{Env: "Toy-v0", NumEnvs: 1, Options: fields{"bytes": 1 << 20}}
	c := running(t, s, m)
	kept := ok(c.Step([]int{wait}))(t).Obs.Data
	want := bytes.Clone(kept)
	ok(c.Make(m))(t)
	ok(c.Reset(protocol.Seeded(2, 1)))(t)
	c.Close()
	waitForConnections(t, s, 0)
	eventually(t, "one mapping is left", func() bool { return loans() == 1 })
	if !bytes.Equal(kept, want) {
		t.Error("the observation has changed")
	}
	eventually(t, "none is left", func() bool { return loans() == 0 })
}

func TestAClientDoesWithoutALoanThatMemoryCannotCover(t *testing.T) {
	const size = 1 << 20
	s := start(t, Config{Limits: Limits{MemoryBytes: size * 3 / 2}})
	c := running(t, s, protocol.Make{Env: "Toy-v0", NumEnvs: 1, Options: fields{"bytes": size}})
	if got := len(ok(c.Step([]int{wait}))(t).Obs.Data); got != size || metric(t, s, `mashgym_errors_total{code="limit"}`) != 1 {
		t.Errorf("got %d bytes, and want %d after one refusal", got, size)
	}
}

func TestAskingAgainGivesTheSameLoan(t *testing.T) {
	r := dialRaw(t, start(t, Config{})).start(2, nil)
	share := fields{"op": "share"}
	if first, second := ok(r.ask(share))(t), ok(r.ask(share))(t); !reflect.DeepEqual(first, second) {
		t.Errorf("got %v, then %v", first, second)
	}
	r.start(2, nil)
	wantRefusal(t, failure(r.ask(fields{"op": "reset", "shared_offset": 0})), protocol.Unsupported, "send share first")
}
