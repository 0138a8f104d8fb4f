package main

import (
	"context"
	"errors"

	"github.com/mashgym/mashgym/protocol"
)

// serverFlags say which server to use.
type serverFlags struct {
	Server string `placeholder:"URL" help:"Server to use, such as ws://127.0.0.1:11200/v1. The default is an embedded one."`
	Token  string `env:"MASHGYM_TOKEN" help:"The server's token, if it asks for one."`
}

// session is a connection that has made its batch.
type session struct {
	protocol.Batch
}

// open connects, to a new embedded server if none was named, and makes a batch.
// Cancelling ctx fails the session's calls.
func (f serverFlags) open(ctx context.Context, request protocol.Make) (*session, error) {
	return nil, errors.ErrUnsupported
}

// Close ends the connection, and stops the server if it is an embedded one.
func (s *session) Close() {}
