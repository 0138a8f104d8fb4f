package server

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
)

// resealed mends a changed snapshot's checksum.
func resealed(snapshot []byte) []byte {
	body := bytes.Clone(snapshot[:max(len(snapshot)-crc32.Size, 0)])
	return binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body))
}

func toySnapshot(t *testing.T, options fields) [][]byte {
	b := ok(NewBatch(toys, makeToys(1, protocol.NextStep, options)))(t)
	ok(b.Reset(protocol.Reset{}))(t)
	ok(b.Step([]int{win}))(t)
	return ok(b.Snapshot())(t)
}

// The sample must never be made anew: it stands for what users have stored.
func TestAStoredSnapshotStillOpens(t *testing.T) {
	m := protocol.Make{Env: "BlueThenRed-v0", Options: fields{"debug": true, "max_steps": 4}}
	b := ok(NewBatch(catalog.All(envs.Config{}), m))(t)
	defer b.Close()
	res := ok(b.Restore([][]byte{ok(os.ReadFile("testdata/v1.snapshot"))(t)}))(t)
	if x := res.Info["pose"].Float(0); x != 12.415312029160374 {
		t.Errorf("the avatar is at x = %v", x)
	}
	if !ok(b.Step([]int{0}))(t).Truncated[0] {
		t.Error("the snapshot was taken after three steps, so the next should be the last")
	}
}

func TestEveryFlippedBitIsNoticed(t *testing.T) {
	b := ok(NewBatch(toys, makeToys(1, protocol.NextStep, nil)))(t)
	states := toySnapshot(t, nil)
	for bit := range 8 * len(states[0]) {
		states[0][bit/8] ^= 1 << (bit % 8)
		wantRefusal(t, failure(b.Restore(states)), protocol.BadSnapshot, "damaged")
		states[0][bit/8] ^= 1 << (bit % 8)
	}
	ok(b.Restore(states))(t)
}

func TestASnapshotsRefusalSaysWhy(t *testing.T) {
	b := ok(NewBatch(toys, makeToys(1, protocol.SameStep, nil)))(t)
	later := toySnapshot(t, nil)[0]
	later[len(snapshotMagic)]++
	for words, states := range map[string][][]byte{
		"it is of [Toy-v0 max_steps=9], and this batch is of [Toy-v0]": toySnapshot(t, fields{"max_steps": 9}),
		"[Toy-v0 note=#":   toySnapshot(t, fields{"note": strings.Repeat("long", 100)}),
		"an ended episode": toySnapshot(t, nil),
		"format version 2": {resealed(later)},
	} {
		wantRefusal(t, failure(b.Restore(states)), protocol.BadSnapshot, words)
	}
}

func TestANewOptionDoesNotOutdateSnapshots(t *testing.T) {
	later := toys[0]
	later.Defaults = maps.Clone(later.Defaults)
	later.Defaults["colour"] = "red"
	later.Open = func(options map[string]any, limits envs.Limits) (*envs.Family, error) {
		family, err := toys[0].Open(options, limits)
		family.Options["colour"] = "red"
		return family, err
	}
	b := ok(NewBatch([]envs.Spec{later}, makeToys(1, protocol.NextStep, fields{"max_steps": 9.0})))(t)
	ok(b.Restore(toySnapshot(t, fields{"max_steps": 9})))(t)
}

// FuzzSnapshot mends the checksum, so that the environments' own checks are reached.
func FuzzSnapshot(f *testing.F) {
	var batches []*Batch
	for k, row := range catalog.All(envs.Config{}) {
		options := fields{"width": 16, "height": 12, "observation": []string{"features", "rgb", "depth"}, "features": 50, "teacher": true}
		maps.DeleteFunc(options, func(name string, _ any) bool { _, has := row.Defaults[name]; return !has })
		b := ok(NewBatch([]envs.Spec{row}, protocol.Make{Env: row.ID, Options: options}))(f)
		ok(b.Reset(protocol.Seeded(1, 1)))(f)
		f.Add(uint8(k), b.AppendSnapshot(nil, 0))
		batches = append(batches, b)
	}
	f.Fuzz(func(t *testing.T, k uint8, snapshot []byte) {
		b := batches[int(k)%len(batches)]
		ok(b.Reset(protocol.Seeded(1, 1)))(t)
		before := b.AppendSnapshot(nil, 0)
		if _, err := b.Restore([][]byte{resealed(snapshot)}); err != nil {
			wantRefusal(t, err, protocol.BadSnapshot, "states")
			if !slices.Equal(b.AppendSnapshot(nil, 0), before) {
				t.Fatal("a refused snapshot changed the environment")
			}
			return
		}
		for action := range min(b.spec.ActionSpace.N, 4) {
			ok(b.Step([]int{action}))(t)
		}
	})
}
