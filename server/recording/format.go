// Package recording stores what any client of a server did, and replays it.
// A recording holds one batch's options, starting states, actions and hashes, but no pictures.
package recording

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"

	"github.com/cespare/xxhash/v2"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

// Extension ends the name of every recording.
const Extension = ".mgrec"

// A file is the magic, a version byte and records. A record is its length, the length's
// CRC-32, that many bytes, and their CRC-32. Its first byte is one of the kinds below.
const (
	magic         = "MGREC"
	formatVersion = 1

	headerRecord = 'H' // a msgpack map
	beginRecord  = 'B' // for each environment a length, and unless that is 0 a snapshot and a pixel hash
	stepRecord   = 'S' // for each environment an action, a state hash and a pixel hash
	endRecord    = 'E' // why the recording stopped before the batch did, or nothing

	recordHead = 4 + crc32.Size
)

var le = binary.LittleEndian

// Header says what was recorded.
type Header struct {
	protocol.Make
	// Layout and Renderer say what the pixel hashes are of.
	Layout, Renderer string
	// Version is that of the recording server, and Started its time in RFC 3339.
	Version, Started string
}

func (h Header) encode() ([]byte, error) {
	return msgpack.Marshal(map[string]any{
		"env": h.Env, "num_envs": h.NumEnvs, "autoreset": h.Autoreset, "options": h.Options,
		"layout": h.Layout, "renderer": h.Renderer, "version": h.Version, "started": h.Started,
	})
}

func decodeHeader(data []byte) (h Header, err error) {
	var fields protocol.Options // which, unlike msgpack.Unmarshal, believes no false length
	if err := fields.UnmarshalMsgpack(data); err != nil {
		return h, fmt.Errorf("its header is damaged: %w", err)
	}
	text := func(key string) string { s, _ := fields[key].(string); return s }
	h = Header{Layout: text("layout"), Renderer: text("renderer"), Version: text("version"), Started: text("started")}
	h.Env, h.Autoreset = text("env"), protocol.Autoreset(text("autoreset"))
	h.NumEnvs, _ = fields["num_envs"].(int)
	h.Options, _ = fields["options"].(map[string]any)
	return h, nil
}

// startRecord begins a record in dst, which must be empty. Append its content, then seal it.
func startRecord(dst []byte, kind byte) []byte {
	return append(append(dst, make([]byte, recordHead)...), kind)
}

func seal(record []byte) []byte {
	le.PutUint32(record, uint32(len(record)-recordHead))
	le.PutUint32(record[4:], crc32.ChecksumIEEE(record[:4]))
	return le.AppendUint32(record, crc32.ChecksumIEEE(record[recordHead:]))
}

var errCutShort = errors.New("the recording is cut short")

// recordReader reads a file's records in turn.
type recordReader struct {
	file   *bufio.Reader
	offset int64
	buffer bytes.Buffer
}

func newRecordReader(file io.Reader) (*recordReader, error) {
	r := &recordReader{file: bufio.NewReader(file)}
	start, err := r.take(len(magic) + 1)
	switch {
	case errors.Is(err, errCutShort), err == nil && string(start[:len(magic)]) != magic:
		return nil, errors.New("not a mashgym recording")
	case err != nil:
		return nil, err
	case start[len(magic)] != formatVersion:
		return nil, fmt.Errorf("the recording has format version %d, and this envserver reads %d", start[len(magic)], formatVersion)
	}
	return r, nil
}

// take reads n bytes. The buffer grows with what the file holds, not with what it claims.
func (r *recordReader) take(n int) ([]byte, error) {
	r.buffer.Reset()
	if _, err := io.CopyN(&r.buffer, r.file, int64(n)); errors.Is(err, io.EOF) {
		return nil, errCutShort
	} else if err != nil {
		return nil, err
	}
	r.offset += int64(n)
	return r.buffer.Bytes(), nil
}

// checked reads n bytes and their checksum.
func (r *recordReader) checked(n int) ([]byte, error) {
	start := r.offset
	data, err := r.take(n + crc32.Size)
	if err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(data[:n]) == le.Uint32(data[n:]) {
		return data[:n], nil
	}
	// After a power cut a file may end in zeros where its last writes should be.
	for last := data[len(data)-1]; last == 0; {
		if last, err = r.file.ReadByte(); errors.Is(err, io.EOF) {
			return nil, errCutShort
		} else if err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("the recording is damaged at byte %d: a checksum is wrong", start)
}

// next returns a record, which holds until the next call.
func (r *recordReader) next() (kind byte, content []byte, err error) {
	length, err := r.checked(4)
	if err != nil {
		return 0, nil, err
	}
	record, err := r.checked(int(le.Uint32(length)))
	if err != nil {
		return 0, nil, err
	}
	if len(record) == 0 {
		return 0, nil, errors.New("the recording is damaged: a record is empty")
	}
	return record[0], record[1:], nil
}

// cursor takes values from a record. Past its end it gives zeros and notes that.
type cursor struct {
	rest    []byte
	overrun bool
}

func (c *cursor) bytes(n int) []byte {
	if n > len(c.rest) {
		c.overrun, c.rest = true, nil
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) number() int {
	n, size := binary.Uvarint(c.rest)
	if size <= 0 || n > math.MaxInt32 {
		c.overrun = true
		return 0
	}
	c.rest = c.rest[size:]
	return int(n)
}

func (c *cursor) hash() uint32 {
	if data := c.bytes(4); data != nil {
		return le.Uint32(data)
	}
	return 0
}

// hashes is what one step did to one environment. They are apart so that a new texture is not taken for drift.
type hashes struct{ state, pixels uint32 }

// hasher hashes a batch's results in the same way for the recorder and the replay.
type hasher struct {
	batch   *server.Batch
	parts   []protocol.Part
	scratch []byte
	digest  xxhash.Digest
}

func newHasher(batch *server.Batch) *hasher {
	return &hasher{batch: batch, parts: batch.Spec().ObservationSpace.Parts()}
}

func (h *hasher) addRow(obs protocol.Observation, row int) {
	for _, part := range h.parts {
		_, _ = h.digest.Write(obs.Part(part.Name).Row(row)) // it cannot fail
	}
}

func (h *hasher) begun(result *protocol.Result, i int) uint32 {
	h.digest.Reset()
	h.addRow(result.Obs, i)
	return uint32(h.digest.Sum64())
}

// stepped yields each environment's hashes, and whether its episode has succeeded.
func (h *hasher) stepped(result *protocol.Result, each func(i int, sums hashes, success bool)) {
	final := 0
	for i, reward := range result.Reward {
		h.digest.Reset()
		h.addRow(result.Obs, i)
		success := result.Info.Success(i)
		if result.FinalInfo != nil && result.Ended(i) {
			h.addRow(result.FinalObs, final)
			success = result.FinalInfo.Success(final)
			final++
		}
		h.scratch = le.AppendUint32(h.scratch[:0], math.Float32bits(reward))
		h.scratch = append(h.scratch, bit(result.Terminated[i]), bit(result.Truncated[i]), bit(success))
		h.scratch = h.batch.Env(i).AppendState(h.scratch)
		each(i, hashes{state: uint32(xxhash.Sum64(h.scratch)), pixels: uint32(h.digest.Sum64())}, success)
	}
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}
