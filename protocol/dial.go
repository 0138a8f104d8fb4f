package protocol

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

// TokenVariable is the environment variable from which the commands take a server's token.
const TokenVariable = "MASHGYM_TOKEN"

// UnixScheme starts the URL of a Unix socket, as in ws+unix:///run/mashgym.sock:/v1.
const UnixScheme = "ws+unix://"

// DialOption changes how Dial connects.
type DialOption func(*dialer)

type dialer struct {
	websocket.Dialer
	header     http.Header
	socketOnly bool
}

// WithToken presents a token, unless it is empty. A URL that ends in ?token=... does the same.
func WithToken(token string) DialOption {
	return func(d *dialer) {
		if token != "" {
			d.header.Set("Authorization", "Bearer "+token)
		}
	}
}

// WithTLS sets how a wss server's certificate is checked.
func WithTLS(config *tls.Config) DialOption {
	return func(d *dialer) { d.TLSClientConfig = config }
}

// WithoutSharedMemory has observations sent through the socket, even from a server on this machine.
func WithoutSharedMemory() DialOption {
	return func(d *dialer) { d.socketOnly = true }
}

// DialSocket opens the WebSocket that Dial would, for programs that write their own messages.
// The address is a ws, wss or ws+unix URL, or just HOST:PORT.
func DialSocket(ctx context.Context, address string, options ...DialOption) (*websocket.Conn, error) {
	return newDialer(options).dial(ctx, address)
}

func newDialer(options []DialOption) *dialer {
	d := &dialer{header: http.Header{}}
	d.HandshakeTimeout = 10 * time.Second
	// A small reply arrives in one read, and a large one mostly bypasses the buffer.
	d.ReadBufferSize, d.WriteBufferSize = 32<<10, 16<<10
	for _, option := range options {
		option(d)
	}
	return d
}

func (d *dialer) dial(ctx context.Context, address string) (*websocket.Conn, error) {
	target, err := d.resolve(address)
	if err != nil {
		return nil, err
	}
	socket, response, err := d.DialContext(ctx, target, d.header)
	if response != nil {
		defer response.Body.Close()
		if err != nil {
			reason, _ := io.ReadAll(response.Body) // the dialer keeps at most 1 kB
			err = fmt.Errorf("%s: %.200q", response.Status, strings.TrimSpace(string(reason)))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w", withoutToken(address), err)
	}
	return socket, nil
}

func (d *dialer) resolve(address string) (string, error) {
	if rest, ok := strings.CutPrefix(address, UnixScheme); ok {
		file, query, _ := strings.Cut(rest, ":"+Path)
		d.NetDialContext = func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", file)
		}
		return "ws://localhost" + Path + query, nil
	}
	if !strings.Contains(address, "://") {
		address = "ws://" + address
	}
	if rest, ok := strings.CutPrefix(address, "http"); ok { // the viewer's address
		address = "ws" + rest
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "ws" && u.Scheme != "wss" {
		return "", fmt.Errorf("%q is not a server's URL, such as ws://127.0.0.1:11200%s", withoutToken(address), Path)
	}
	if u.Path == "" || u.Path == "/" {
		u.Path = Path
	}
	return u.String(), nil
}

// withoutToken makes an address fit for a message.
func withoutToken(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address
}
