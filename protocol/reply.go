package protocol

import "errors"

// EncodeReply encodes any reply but a Result, which has a Frame. The body is a struct.
func EncodeReply(id ID, body any) ([]byte, error) {
	var w writer
	w.reset(nil)
	if err := w.enc.Encode(body); err != nil {
		return nil, err
	}
	return w.echo(id), nil
}

// EncodeError encodes a failure. Any error but an *Error counts as Internal.
func EncodeError(id ID, err error) []byte {
	code := Internal
	if refusal, ok := errors.AsType[*Error](err); ok {
		code = refusal.Code
	}
	var w writer
	w.reset(nil)
	w.mapLen(1)
	w.text("error")
	w.mapLen(2)
	w.text("code")
	w.text(string(code))
	w.text("message")
	w.text(err.Error())
	return w.echo(id)
}
