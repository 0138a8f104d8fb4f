package protocol

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ID is a request's id as it was sent, or nil.
type ID []byte

// Request is any request. Op says which fields count.
type Request struct {
	Op string
	ID ID

	Make       Make
	Reset      Reset
	Actions    []int
	Index      int
	View       string
	States     [][]byte
	Annotation Annotation
	// SharedOffset is where in shared memory the observations go, or -1 to send them.
	SharedOffset int
}

// opFields lists what each op takes beside op and id.
var opFields = map[string][]string{
	OpList:     {},
	OpMake:     {"env", "num_envs", "autoreset", "options"},
	OpReset:    {"seeds", "mask", "poses", "shared_offset"},
	OpStep:     {"actions", "shared_offset"},
	OpDescribe: {},
	OpRender:   {"index", "view"},
	OpSnapshot: {},
	OpRestore:  {"states", "shared_offset"},
	OpAnnotate: {"groups", "text", "active", "scores"},
	OpShare:    {},
}

var ops = slices.Sorted(maps.Keys(opFields))

// Bounds on an annotation.
const (
	maxGroups        = 1024
	maxAnnotatedText = 4096    // bytes in one text or name
	maxAnnotated     = 1 << 20 // features and scores in all
)

// RequestDecoder reads requests for a server. It checks their types and sizes;
// what depends on the batch is left to the batch.
type RequestDecoder struct {
	// MaxEnvs bounds lists with an entry for each environment, and MaxNesting the depth of a message.
	MaxEnvs, MaxNesting int

	reader
	request Request
	numbers int // in the annotation so far
}

// Decode reads one message. The request refers to it, and holds until the next call.
// Beside an error the request still has its ID, if one could be found.
func (d *RequestDecoder) Decode(message []byte) (*Request, error) {
	d.request, d.numbers = Request{Actions: d.request.Actions[:0], SharedOffset: -1}, 0
	d.reset(message)
	if d.readOp(); d.err == nil {
		d.reset(message)
		d.readFields()
	}
	err := d.failure()
	if err != nil && d.find("id") {
		d.readID()
	}
	return &d.request, err
}

// Forget drops the last request, so that a large message can be freed.
func (d *RequestDecoder) Forget() {
	d.request = Request{}
	d.reset(nil)
}

func (d *RequestDecoder) readOp() {
	found := d.find("op")
	if d.err != nil {
		d.blame("a request is one msgpack map with string keys")
		return
	}
	if !found {
		d.fail(BadRequest, "op: missing; the ops are %s", strings.Join(ops, ", "))
		return
	}
	op := d.text()
	d.blame("op")
	if i := indexOf(ops, op); i >= 0 {
		d.request.Op = ops[i]
	} else {
		d.fail(UnknownOp, "op: unknown op %.40q; the ops are %s", string(op), strings.Join(ops, ", "))
	}
}

func indexOf(names []string, name []byte) int {
	return slices.IndexFunc(names, func(s string) bool { return s == string(name) })
}

// blame says where a failure, if there is one, happened.
func (d *RequestDecoder) blame(where string) {
	if d.err != nil {
		d.err.Message = where + ": " + d.err.Message
	}
}

func (d *RequestDecoder) readFields() {
	var known [8]string
	fields := append(append(known[:0], "op", "id"), opFields[d.request.Op]...)
	var seen [len(known)]bool
	for n := d.mapLen(); n > 0 && d.err == nil; n-- {
		key := d.text()
		switch i := indexOf(fields, key); {
		case i < 0:
			d.fail(BadRequest, "unknown field %.40q; %s takes %s", string(key), d.request.Op, strings.Join(fields, ", "))
		case seen[i]:
			d.fail(BadRequest, "%s: given twice", string(key))
		default:
			seen[i] = true
			if !d.null() {
				d.readField(fields[i])
			}
			d.blame(fields[i])
		}
	}
	if d.rest.Len() > 0 {
		d.fail(BadRequest, "%d bytes follow the request; a message is one msgpack map", d.rest.Len())
	}
}

func (d *RequestDecoder) readField(name string) {
	q := &d.request
	switch name {
	case "op":
		d.text()
	case "id":
		d.readID()
	case "env":
		q.Make.Env = string(d.text())
	case "num_envs":
		if q.Make.NumEnvs = d.int(); q.Make.NumEnvs < 1 {
			d.fail(BadRequest, "got %d, want 1 to %d", q.Make.NumEnvs, d.MaxEnvs)
		}
	case "autoreset":
		if q.Make.Autoreset = Autoreset(d.text()); q.Make.Autoreset == "" {
			d.fail(BadRequest, "got an empty string, want %s, %s or %s", NextStep, SameStep, Disabled)
		}
	case "options":
		q.Make.Options = d.options(d.MaxNesting - 1)
	case "seeds":
		q.Reset.Seeds = perEnv(d, nil, d.seed)
	case "mask":
		q.Reset.Mask = perEnv(d, nil, d.bool)
	case "poses":
		q.Reset.Poses = perEnv(d, nil, d.pose)
	case "actions":
		q.Actions = perEnv(d, q.Actions, d.int)
	case "index":
		q.Index = d.int()
	case "view":
		q.View = string(d.text())
	case "states":
		q.States = perEnv(d, nil, d.state)
	case "groups":
		q.Annotation.Groups = list(d, []Group{}, maxGroups, d.group)
	case "text":
		q.Annotation.Text = perEnv(d, nil, d.label)
	case "active":
		q.Annotation.Active = perEnv(d, nil, d.active)
	case "scores":
		q.Annotation.Scores = perEnv(d, nil, d.scores)
	case "shared_offset":
		if q.SharedOffset = d.int(); q.SharedOffset < 0 {
			d.fail(BadRequest, "got %d, want 0 or more", q.SharedOffset)
		}
	}
}

func (d *RequestDecoder) readID() {
	start := d.offset()
	if d.expect(anInteger) {
		d.skip()
	}
	if d.err == nil {
		d.request.ID = d.message[start:d.offset()]
	}
}

// list appends the entries of a list of at most limit to dst.
func list[T any](d *RequestDecoder, dst []T, limit int, entry func() T) []T {
	n := d.listLen()
	if n > limit {
		d.fail(OverLimit, "a list of %d, where the limit is %d", n, limit)
	}
	for i := 0; i < n && d.err == nil; i++ {
		if dst = append(dst, entry()); d.err != nil {
			d.blame(fmt.Sprint("entry ", i))
		}
	}
	return dst
}

func perEnv[T any](d *RequestDecoder, dst []T, entry func() T) []T {
	if dst = list(d, dst, d.MaxEnvs, entry); len(dst) == 0 {
		d.fail(BadRequest, "got an empty list, want one entry for each environment")
	}
	return dst
}

func (d *RequestDecoder) seed() *uint64 {
	if d.null() {
		return nil
	}
	return new(d.uint())
}

func (d *RequestDecoder) pose() *Pose {
	if d.null() {
		return nil
	}
	if kindOf(d.peek()) != aList || d.listLen() != 3 {
		d.fail(BadRequest, "want a list of three numbers: x, z, heading")
	}
	return &Pose{X: d.finite(), Z: d.finite(), Heading: d.finite()}
}

func (d *RequestDecoder) state() []byte {
	if d.null() {
		return nil
	}
	return d.bin()
}

func (d *RequestDecoder) label() string {
	if d.null() {
		return ""
	}
	text := d.text()
	if len(text) > maxAnnotatedText {
		d.fail(OverLimit, "%d bytes of text, where the limit is %d", len(text), maxAnnotatedText)
		return ""
	}
	return strings.ToValidUTF8(string(text), "\uFFFD")
}

func (d *RequestDecoder) active() int {
	if d.null() {
		return -1
	}
	return d.int()
}

func (d *RequestDecoder) scores() []float64 { return annotated(d, d.finite) }

// annotated reads a list of numbers that counts against maxAnnotated.
func annotated[T any](d *RequestDecoder, entry func() T) []T {
	if d.null() {
		return nil
	}
	numbers := list(d, nil, maxAnnotated-d.numbers, entry)
	d.numbers += len(numbers)
	return numbers
}

func (d *RequestDecoder) group() (g Group) {
	for n := d.mapLen(); n > 0 && d.err == nil; n-- {
		switch key := string(d.text()); key {
		case "name":
			g.Name = d.label()
		case "features":
			g.Features = annotated(d, d.int)
		default:
			d.fail(BadRequest, "unknown field %.40q; a group has name, features", key)
		}
	}
	return g
}
