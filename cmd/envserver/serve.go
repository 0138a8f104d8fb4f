package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
	"github.com/mashgym/mashgym/server/recording"
	"github.com/mashgym/mashgym/viewer"
)

type serveCmd struct {
	Listen  string       `default:"127.0.0.1:11200" help:"HOST:PORT, where port 0 picks a free one, or unix:PATH."`
	Drawing rendererFlag `embed:""`
	Window  bool         `help:"Open a window that follows a connected agent. It needs a build with g3n."`

	Record      string   `placeholder:"DIR" help:"Store every client's episodes in this folder."`
	RecordLimit byteSize `default:"1GiB" placeholder:"SIZE" help:"Stop recording when the folder's recordings take this much (${default}). Nothing is deleted."`

	LogLevel  string `default:"info" enum:"debug,info,warn,error" help:"Least level to log: ${enum}."`
	LogFormat string `default:"text" enum:"text,json" help:"Format of the log on standard error: ${enum}."`

	Access accessFlags `embed:"" group:"Access"`
	Limits limitFlags  `embed:"" group:"Limits"`
	Parent parentFlags `embed:"" group:"For a program that starts its own server"`
}

func (c *serveCmd) Run(ctx context.Context) error {
	config, err := c.config()
	if err != nil {
		return err
	}
	if c.Window {
		if err := openWindow(); err != nil {
			return err
		}
	}
	hub := viewer.New(config.Envs, config.Limits.Env())
	config.Watchers, config.Page = append(config.Watchers, hub), hub
	s, err := server.Start(config)
	if err != nil {
		return err
	}
	fmt.Println("listening on", s.URL())
	if page := s.PageURL(); page != "" {
		if config.Token != "" {
			page += "?token=TOKEN" // logs get copied about, so not the token itself
		}
		config.Logger.Info("the viewer is ready", "url", page)
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() { <-s.Done(); stop() }()
	if c.Parent.ExitWithStdin {
		go func() { _, _ = io.Copy(io.Discard, os.Stdin); stop() }() // a failure is an end too
	}
	if c.Window {
		if err := showWindow(ctx, hub); err != nil {
			return errors.Join(err, s.Close())
		}
		if ctx.Err() == nil {
			config.Logger.Info("the window is closed, and the server goes on")
		}
	}
	<-ctx.Done()
	return s.Close()
}

func (c *serveCmd) config() (config server.Config, err error) {
	config.Listen = c.Listen
	if config.Logger, err = c.logger(); err != nil {
		return config, err
	}
	if config.Limits, err = c.Limits.limits(); err != nil {
		return config, err
	}
	if config.Envs, err = c.Drawing.table(); err != nil {
		return config, err
	}
	if c.Record != "" {
		recorder, err := recording.NewRecorder(c.Record, int64(c.RecordLimit), config.Logger)
		if err != nil {
			return config, fmt.Errorf("--record: %w", err)
		}
		config.Watchers = append(config.Watchers, recorder)
	}
	return config, errors.Join(c.Access.apply(&config), c.Parent.apply(&config))
}

type rendererFlag struct {
	Renderer string `default:"cpu" enum:"cpu,g3n" help:"What draws the observations: ${enum}."`
}

// table is the built-in environments, drawn by the chosen renderer.
func (f rendererFlag) table() ([]envs.Spec, error) {
	var config envs.Config
	var err error
	if f.Renderer == "g3n" {
		config.Renderer, err = g3nRenderer()
	}
	return catalog.All(config), err
}

func (c *serveCmd) logger() (*slog.Logger, error) {
	var level slog.Level
	err := level.UnmarshalText([]byte(c.LogLevel))
	options := &slog.HandlerOptions{Level: level}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options)), err
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options)), err
}

type accessFlags struct {
	TokenFile string `placeholder:"FILE" help:"File holding the token that clients must present, in place of $$MASHGYM_TOKEN. One is required beyond loopback."`
	TLSCert   string `placeholder:"FILE" and:"tls" help:"Serve over TLS with this PEM certificate."`
	TLSKey    string `placeholder:"FILE" and:"tls" help:"The certificate's PEM key."`
}

func (f accessFlags) apply(config *server.Config) error {
	config.Token = strings.TrimSpace(os.Getenv(protocol.TokenVariable))
	if f.TokenFile != "" {
		text, err := os.ReadFile(f.TokenFile)
		if err != nil {
			return fmt.Errorf("--token-file: %w", err)
		}
		if config.Token = strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF")); config.Token == "" {
			return fmt.Errorf("--token-file: %s is empty", f.TokenFile)
		}
	}
	if strings.ContainsFunc(config.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf("the token in %s must be one word of plain ASCII", cmp.Or(f.TokenFile, protocol.TokenVariable))
	}
	if f.TLSCert != "" {
		certificate, err := tls.LoadX509KeyPair(f.TLSCert, f.TLSKey)
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		config.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	return nil
}

type parentFlags struct {
	ExitWithStdin bool  `help:"Stop when standard input closes, as it does when the parent dies."`
	PrivateSocket *uint `placeholder:"FD" help:"Also serve this inherited, connected socket, with no token."`
	SharedMemory  *uint `placeholder:"FD" help:"An inherited file to which the private connection may have observations written."`
}

func (f parentFlags) apply(config *server.Config) (err error) {
	if f.PrivateSocket == nil {
		if f.SharedMemory != nil {
			return errors.New("--shared-memory needs --private-socket")
		}
		return nil
	}
	if f.SharedMemory != nil {
		config.SharedMemory = os.NewFile(uintptr(*f.SharedMemory), "shared memory")
	}
	socket := os.NewFile(uintptr(*f.PrivateSocket), "private socket")
	defer socket.Close() // FileConn has its own copy
	if config.Private, err = net.FileConn(socket); err != nil {
		return fmt.Errorf("--private-socket: %w", err)
	}
	return nil
}
