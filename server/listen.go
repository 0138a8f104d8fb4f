package server

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/mashgym/mashgym/protocol"
)

// listen opens the configured address. Go turns TCP keepalive on, which is what finds vanished clients.
func listen(config Config) (net.Listener, error) {
	if path, ok := strings.CutPrefix(config.Listen, "unix:"); ok {
		if config.TLS != nil {
			return nil, errors.New("a Unix socket takes no TLS")
		}
		return listenUnix(path)
	}
	address, err := net.ResolveTCPAddr("tcp", cmp.Or(config.Listen, "127.0.0.1:0"))
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q, want HOST:PORT or unix:PATH: %w", config.Listen, err)
	}
	if !address.IP.IsLoopback() && config.Token == "" {
		return nil, fmt.Errorf("listening on %s, beyond loopback, needs a token: set %s or --token-file", config.Listen, protocol.TokenVariable)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, err
	}
	if config.TLS != nil {
		return tls.NewListener(listener, config.TLS), nil
	}
	return listener, nil
}

// listenUnix makes a socket that only its owner may use.
func listenUnix(path string) (net.Listener, error) {
	if path == "" {
		return nil, errors.New("cannot listen on \"unix:\", want unix:PATH")
	}
	// A killed server leaves its socket behind. Anything else at the path is not ours to remove.
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		if live, err := net.Dial("unix", path); err == nil {
			live.Close()
		} else if errors.Is(err, syscall.ECONNREFUSED) {
			os.Remove(path)
		}
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		listener.Close()
		return nil, err
	}
	return listener, nil
}

// URL is the address that clients dial.
func (s *Server) URL() string {
	if address, ok := s.listener.Addr().(*net.UnixAddr); ok {
		return protocol.UnixScheme + address.Name + ":" + protocol.Path
	}
	return s.address("ws") + protocol.Path
}

// PageURL is the address of Config.Page, without the token. It is empty for a Unix socket.
func (s *Server) PageURL() string {
	if s.listener.Addr().Network() == "unix" {
		return ""
	}
	return s.address("http") + "/"
}

func (s *Server) address(scheme string) string {
	if s.config.TLS != nil {
		scheme += "s"
	}
	address := s.listener.Addr().(*net.TCPAddr)
	host := address.IP.String()
	if asked, _, _ := net.SplitHostPort(s.config.Listen); asked != "" {
		host = asked // a certificate is for the name
	}
	return (&url.URL{Scheme: scheme, Host: net.JoinHostPort(host, strconv.Itoa(address.Port))}).String()
}

// privateKey marks the requests that arrive on Config.Private.
type privateKey struct{}

func isPrivate(r *http.Request) bool { return r.Context().Value(privateKey{}) != nil }

// oneConn is a listener that accepts one connection, made already.
type oneConn struct {
	conn  net.Conn
	taken bool
}

func (l *oneConn) Accept() (net.Conn, error) {
	if l.taken {
		return nil, net.ErrClosed
	}
	l.taken = true
	return l.conn, nil
}

func (l *oneConn) Close() error   { return nil }
func (l *oneConn) Addr() net.Addr { return l.conn.LocalAddr() }
