package protocol

import (
	"bytes"
	"math"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// Options maps an environment's options to their values. Off the wire a value is nil or a
// bool, int, float64, string, []byte, []any or map[string]any. An integer past int is a uint64.
type Options map[string]any

// maxOptionValues bounds the values in one options map, each of which costs more decoded than sent.
const maxOptionValues = 1 << 16

// replyNesting bounds the depth of what a client decodes.
const replyNesting = 64

// EncodeMsgpack writes nil options as an empty map.
func (o Options) EncodeMsgpack(enc *msgpack.Encoder) error {
	if o == nil {
		return enc.EncodeMapLen(0)
	}
	return enc.Encode(map[string]any(o))
}

// UnmarshalMsgpack gives each kind of value one Go type, whatever its width on the wire.
func (o *Options) UnmarshalMsgpack(message []byte) error {
	var r reader
	r.reset(message)
	*o = r.options(replyNesting)
	return r.failure()
}

func (r *reader) options(depth int) Options {
	left := maxOptionValues
	return r.valueMap(depth, &left)
}

func (r *reader) valueMap(depth int, left *int) map[string]any {
	values := map[string]any{}
	for n := r.mapLen(); n > 0 && r.descend(depth); n-- {
		key := string(r.text())
		if _, twice := values[key]; twice {
			r.fail(BadRequest, "%.40q is given twice", key)
		}
		values[key] = r.value(depth-1, left)
	}
	return values
}

func (r *reader) value(depth int, left *int) any {
	if *left--; *left < 0 {
		r.fail(OverLimit, "more than %d values", maxOptionValues)
	}
	switch c := r.peek(); kindOf(c) {
	case aNil:
		r.null()
		return nil
	case aBool:
		return r.bool()
	case anInteger:
		if c != msgpcode.Uint64 {
			return r.int()
		}
		n := r.uint()
		if n > math.MaxInt {
			return n
		}
		return int(n)
	case aFloat:
		return r.float()
	case aString:
		return string(r.text())
	case aBin:
		return bytes.Clone(r.bin())
	case aMap:
		return r.valueMap(depth, left)
	case aList:
		list := []any{}
		for n := r.listLen(); n > 0 && r.descend(depth); n-- {
			list = append(list, r.value(depth-1, left))
		}
		return list
	default:
		r.fail(BadRequest, "got %s, want a number, string, bin, bool, list or map", kindOf(c))
		return nil
	}
}
