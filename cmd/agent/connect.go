package main

import (
	"context"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

// serverFlags say which server to use.
type serverFlags struct {
	Server string `placeholder:"URL" help:"Server to use, such as ws://127.0.0.1:11200/v1. The default is an embedded one."`
	Token  string `env:"MASHGYM_TOKEN" help:"The server's token, if it asks for one."`
}

// session is a connection to a server, and the batch that it has made.
type session struct {
	*protocol.Client
	embedded *server.Server // nil when the user named a server
}

// open connects, to a new embedded server if none was named, and makes a batch unless the request
// names no environment. Cancelling ctx fails the session's calls.
func (f serverFlags) open(ctx context.Context, request protocol.Make) (*session, error) {
	return f.openWith(ctx, request, server.Config{Envs: catalog.All(envs.Config{})})
}

// openWith is open, with the configuration of the embedded server.
func (f serverFlags) openWith(ctx context.Context, request protocol.Make, config server.Config) (_ *session, err error) {
	s, address := &session{}, f.Server
	if address == "" {
		config.Token = f.Token
		if s.embedded, err = server.Start(config); err != nil {
			return nil, err
		}
		address = s.embedded.URL()
	}
	if s.Client, err = protocol.Dial(ctx, address, protocol.WithToken(f.Token)); err == nil && request.Env != "" {
		_, err = s.Make(request)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close ends the connection, and stops the server if it is an embedded one.
func (s *session) Close() {
	if s.Client != nil {
		s.Client.Close()
	}
	if s.embedded != nil {
		s.embedded.Close()
	}
}
