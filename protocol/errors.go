package protocol

import "fmt"

// Code is the kind of a failure.
type Code string

// The kinds of failure.
const (
	BadRequest  Code = "bad_request"  // a malformed message, or a field of the wrong type or range
	UnknownOp   Code = "unknown_op"   // no such op
	UnknownEnv  Code = "unknown_env"  // no such environment
	BadOption   Code = "bad_option"   // the environment refused an option
	OutOfOrder  Code = "out_of_order" // a make or a reset must come first
	BadSnapshot Code = "bad_snapshot" // damaged, or taken with other options
	OverLimit   Code = "limit"        // past one of the server's limits
	Unsupported Code = "unsupported"  // this environment or server cannot do that
	Internal    Code = "internal"     // the server's own fault
)

// Error is a refused request. Unless its code is Internal, nothing has changed.
type Error struct {
	Code    Code   `msgpack:"code"`
	Message string `msgpack:"message"`
}

// Errorf makes an Error.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }
