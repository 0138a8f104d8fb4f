package server

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/mashgym/mashgym/protocol"
)

// A snapshot is the magic, a version byte, a byte that is 1 if the episode has ended,
// the label and a zero byte, the environment's own state, and a CRC-32 of all that.
const (
	snapshotMagic   = "MGSN"
	snapshotVersion = 1
	snapshotHead    = len(snapshotMagic) + 2
)

// saved is a snapshot's content.
type saved struct {
	state []byte
	ended bool
}

// snapshotLabel names the environment and its options. It leaves out those
// at their defaults, so that adding an option does not outdate every snapshot.
func (b *Batch) snapshotLabel() string {
	if b.label != "" {
		return b.label
	}
	b.label = b.spec.Env
	for _, name := range slices.Sorted(maps.Keys(b.spec.Options)) {
		if value := shortForm(b.spec.Options[name]); value != shortForm(b.defaults[name]) {
			b.label += " " + name + "=" + value
		}
	}
	return b.label
}

// shortForm is the same for equal values of any Go type. A long value, such as a level, is hashed.
func shortForm(value any) string {
	text, err := json.Marshal(value)
	if err != nil { // an infinity
		return fmt.Sprint(value)
	}
	if len(text) > 48 {
		return fmt.Sprintf("#%016x", xxhash.Sum64(text))
	}
	return string(text)
}

// AppendSnapshot appends the snapshot of environment i, in a batch that has been reset.
func (b *Batch) AppendSnapshot(dst []byte, i int) []byte {
	start := len(dst)
	var ended byte
	if b.slots[i].ended {
		ended = 1
	}
	dst = append(append(dst, snapshotMagic...), snapshotVersion, ended)
	dst = append(append(dst, b.snapshotLabel()...), 0)
	dst = b.slots[i].env.AppendState(dst)
	return binary.LittleEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:]))
}

// Snapshot returns the state of each environment.
func (b *Batch) Snapshot() ([][]byte, error) {
	if !b.started {
		return nil, errNotStarted
	}
	states := make([][]byte, len(b.slots))
	size := 0
	for i := range states {
		states[i] = b.AppendSnapshot(make([]byte, 0, size), i)
		size = len(states[i])
	}
	return states, nil
}

// Restore puts environments back in states that Snapshot gave. A nil state leaves that one alone.
func (b *Batch) Restore(states [][]byte) (*protocol.Result, error) {
	if len(states) != len(b.slots) {
		return nil, b.wrongLength("states", len(states))
	}
	b.states = make([]saved, len(states))
	defer func() { b.states = nil }() // they refer to the request
	for i, snapshot := range states {
		if snapshot == nil {
			continue
		}
		var err error
		if b.states[i], err = b.openSnapshot(snapshot); err != nil {
			return nil, protocol.Errorf(protocol.BadSnapshot, "states: entry %d: %v", i, err)
		}
	}
	return b.begin("states", true)
}

func (b *Batch) openSnapshot(snapshot []byte) (saved, error) {
	end := len(snapshot) - crc32.Size
	if end < snapshotHead || !bytes.HasPrefix(snapshot, []byte(snapshotMagic)) {
		return saved{}, errors.New("not a snapshot, or a damaged one")
	}
	if crc32.ChecksumIEEE(snapshot[:end]) != binary.LittleEndian.Uint32(snapshot[end:]) {
		return saved{}, errors.New("the snapshot is damaged: its checksum is wrong")
	}
	version, ended := snapshot[snapshotHead-2], snapshot[snapshotHead-1] == 1
	label, state, found := bytes.Cut(snapshot[snapshotHead:end], []byte{0})
	switch {
	case version != snapshotVersion:
		return saved{}, fmt.Errorf("the snapshot has format version %d, and this server reads %d", version, snapshotVersion)
	case !found:
		return saved{}, errors.New("the snapshot is damaged: it holds no state")
	case string(label) != b.snapshotLabel():
		return saved{}, fmt.Errorf("the snapshot was taken with other options: it is of [%.300s], and this batch is of [%s]", label, b.snapshotLabel())
	case ended && b.spec.Autoreset == protocol.SameStep:
		return saved{}, errors.New("the snapshot is of an ended episode, which a same_step batch never holds")
	}
	return saved{state: state, ended: ended}, nil
}
