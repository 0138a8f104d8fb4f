package protocol

import (
	"bytes"
	"fmt"
	"io"
	"math"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// kind is a msgpack type, worded for an error message.
type kind string

const (
	aNil        kind = "nil"
	aBool       kind = "a bool"
	anInteger   kind = "an integer"
	aFloat      kind = "a float"
	aString     kind = "a string"
	aBin        kind = "a bin"
	aList       kind = "a list"
	aMap        kind = "a map"
	anExtension kind = "an extension type"
)

func kindOf(c byte) kind {
	switch {
	case msgpcode.IsFixedNum(c), c >= msgpcode.Uint8 && c <= msgpcode.Int64:
		return anInteger
	case msgpcode.IsString(c):
		return aString
	case msgpcode.IsFixedMap(c), c == msgpcode.Map16, c == msgpcode.Map32:
		return aMap
	case msgpcode.IsFixedArray(c), c == msgpcode.Array16, c == msgpcode.Array32:
		return aList
	case msgpcode.IsBin(c):
		return aBin
	case c == msgpcode.Nil:
		return aNil
	case c == msgpcode.False, c == msgpcode.True:
		return aBool
	case c == msgpcode.Float, c == msgpcode.Double:
		return aFloat
	}
	return anExtension
}

// reader takes values from one message. Unlike msgpack's own decoding it converts no types,
// believes no length that the message cannot hold, and copies nothing.
// After its first failure, which err keeps, it returns zeros.
type reader struct {
	message []byte
	rest    bytes.Reader
	dec     msgpack.Decoder
	err     *Error
}

func (r *reader) reset(message []byte) {
	r.message, r.err = message, nil
	r.rest.Reset(message)
	r.dec.Reset(&r.rest)
}

func (r *reader) fail(code Code, format string, args ...any) {
	if r.err == nil {
		r.err = &Error{Code: code, Message: fmt.Sprintf(format, args...)}
	}
}

// failure is err as an error.
func (r *reader) failure() error {
	if r.err == nil {
		return nil
	}
	return r.err
}

// check notes an error of the decoder. Types are checked first, so only the end can cause one.
func (r *reader) check(err error) {
	if err != nil {
		r.fail(BadRequest, "the message ends too soon")
	}
}

func (r *reader) offset() int { return len(r.message) - r.rest.Len() }

// peek is the next value's first byte.
func (r *reader) peek() byte {
	if r.rest.Len() == 0 {
		r.check(io.ErrUnexpectedEOF)
	}
	if r.err != nil {
		return msgpcode.Nil
	}
	return r.message[r.offset()]
}

func (r *reader) expect(want kind) bool {
	if got := kindOf(r.peek()); got != want {
		r.fail(BadRequest, "got %s, want %s", got, want)
	}
	return r.err == nil
}

// descend reports whether a value may be read with this much nesting left.
func (r *reader) descend(depth int) bool {
	if depth <= 0 {
		r.fail(OverLimit, "nested deeper than the server allows")
	}
	return r.err == nil
}

// null takes the next value if it is nil.
func (r *reader) null() bool {
	if r.peek() != msgpcode.Nil {
		return false
	}
	if r.err == nil {
		r.check(r.dec.DecodeNil())
	}
	return true
}

// take decodes the next value if it is of the wanted kind.
func take[T any](r *reader, want kind, decode func(*msgpack.Decoder) (T, error)) (value T) {
	if r.expect(want) {
		var err error
		value, err = decode(&r.dec)
		r.check(err)
	}
	return value
}

func (r *reader) bool() bool { return take(r, aBool, (*msgpack.Decoder).DecodeBool) }

func (r *reader) int() int {
	unsigned := r.peek() == msgpcode.Uint64
	n := take(r, anInteger, (*msgpack.Decoder).DecodeInt64)
	if unsigned && n < 0 {
		r.fail(BadRequest, "%d is too large", uint64(n))
	}
	return int(n)
}

func (r *reader) uint() uint64 {
	unsigned := r.peek() == msgpcode.Uint64
	n := take(r, anInteger, (*msgpack.Decoder).DecodeInt64)
	if !unsigned && n < 0 {
		r.fail(BadRequest, "got %d, want 0 or more", n)
	}
	return uint64(n)
}

// float takes an integer too.
func (r *reader) float() float64 {
	if kindOf(r.peek()) == anInteger {
		return float64(r.int())
	}
	return take(r, aFloat, (*msgpack.Decoder).DecodeFloat64)
}

func (r *reader) finite() float64 {
	x := r.float()
	if math.IsNaN(x) || math.IsInf(x, 0) {
		r.fail(BadRequest, "got %v, want a finite number", x)
	}
	return x
}

// length takes a header. Whatever it counts needs at least a byte each.
func (r *reader) length(want kind, decode func(*msgpack.Decoder) (int, error)) int {
	n := take(r, want, decode)
	if n < 0 || n > r.rest.Len() {
		r.fail(BadRequest, "%s claims a length of %d, but the message ends after %d more bytes", want, n, r.rest.Len())
	}
	if r.err != nil {
		return 0
	}
	return n
}

func (r *reader) listLen() int { return r.length(aList, (*msgpack.Decoder).DecodeArrayLen) }
func (r *reader) mapLen() int  { return r.length(aMap, (*msgpack.Decoder).DecodeMapLen) }

// text and bin return parts of the message itself.
func (r *reader) text() []byte { return r.span(aString) }
func (r *reader) bin() []byte  { return r.span(aBin) }

func (r *reader) span(want kind) []byte {
	n := r.length(want, (*msgpack.Decoder).DecodeBytesLen)
	start := r.offset()
	_, err := r.rest.Seek(int64(n), io.SeekCurrent)
	r.check(err)
	return r.message[start : start+n : start+n]
}

// skip passes over one value. It counts rather than recurses, so depth costs nothing.
func (r *reader) skip() {
	for left := 1; left > 0 && r.err == nil; left-- {
		switch k := kindOf(r.peek()); k {
		case aList:
			left += r.listLen()
		case aMap:
			left += 2 * r.mapLen()
		case aString, aBin:
			r.span(k)
		case anExtension:
			r.fail(BadRequest, "got %s, which the protocol does not use", k)
		default:
			r.check(r.dec.Skip())
		}
	}
}

// Unmarshal is msgpack.Unmarshal for a message from elsewhere. It first checks every
// length, since msgpack allocates whatever a list claims to need.
func Unmarshal(message []byte, value any) error {
	var r reader
	r.reset(message)
	if r.skip(); r.err != nil {
		return r.err
	}
	return msgpack.Unmarshal(message, value)
}

// find starts over, and stops at the value of one of the message's own keys.
func (r *reader) find(key string) bool {
	r.reset(r.message)
	for n := r.mapLen(); n > 0 && r.err == nil; n-- {
		if string(r.text()) == key {
			return !r.null()
		}
		r.skip()
	}
	return false
}
