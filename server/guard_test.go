package server

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/protocol"
)

var page = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "page") })

func TestOtherSitesAreRefused(t *testing.T) {
	s := start(t, Config{Page: page})
	own := strings.TrimSuffix(s.PageURL(), "/")
	for _, c := range []struct {
		allowed bool
		headers []string
	}{
		{true, nil},
		{true, []string{"Origin", own}},
		{true, []string{"Host", "LocalHost:9", "Origin", "http://localhost:9"}},
		{true, []string{"Host", "[::1]:9"}},
		{true, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Mode", "navigate"}},
		{false, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Mode", "no-cors"}},
		{false, []string{"Origin", "http://other.example"}},
		{false, []string{"Origin", "http://127.0.0.1:9"}},
		{false, []string{"Origin", "null"}},
		{false, []string{"Host", "other.example", "Origin", "http://other.example"}},
		{false, []string{"Host", "localhost.other.example"}},
	} {
		for _, path := range []string{"/", "/deeper", "/metrics", protocol.Path} {
			if status, _ := get(t, own+path, c.headers...); (status != http.StatusForbidden) != c.allowed {
				t.Errorf("%s with %q gave %d", path, c.headers, status)
			}
		}
	}
}

func TestATokenGuardsAllButHealth(t *testing.T) {
	s := start(t, Config{Page: page, Token: "sesame"})
	for _, path := range []string{"", "metrics"} {
		for query, want := range map[string]int{"": 401, "?token=": 401, "?token=sesam": 401, "?token=sesame": 200} {
			if status, _ := get(t, s.PageURL()+path+query); status != want {
				t.Errorf("/%s%s gave %d, want %d", path, query, status, want)
			}
		}
	}
	if status, body := get(t, s.PageURL()+"healthz"); status != http.StatusOK || body != "ok\n" {
		t.Errorf("/healthz gave %d %q", status, body)
	}
	ok(protocol.Dial(t.Context(), s.URL(), protocol.WithToken("sesame")))(t)
	ok(protocol.Dial(t.Context(), s.URL()+"?token=sesame"))(t)
	_, err := protocol.Dial(t.Context(), s.URL()+"?token=secret")
	if wantError(t, err, "needs its token"); strings.Contains(err.Error(), "secret") {
		t.Errorf("the error shows the token: %v", err)
	}
}

func TestListeningBeyondLoopbackNeedsAToken(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		wantError(t, failure(Start(Config{Listen: address})), "needs a token")
	}
	wantError(t, failure(Start(Config{Listen: "11200"})), "HOST:PORT")
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(page) // only for its certificate
	lender.Close()
	s := start(t, Config{TLS: &tls.Config{Certificates: lender.TLS.Certificates}})
	wantError(t, failure(protocol.Dial(t.Context(), s.URL())), "certificate")
	roots := x509.NewCertPool()
	roots.AddCert(lender.Certificate())
	c := ok(protocol.Dial(t.Context(), s.URL(), protocol.WithoutSharedMemory(), protocol.WithTLS(&tls.Config{RootCAs: roots})))(t)
	ok(c.Make(makeToys(2, protocol.NextStep, fields{"bytes": 100_000})))(t)
	ok(c.Reset(protocol.Reset{}))(t)
}

func TestUnixSocket(t *testing.T) {
	t.Chdir(t.TempDir()) // since a socket's path must be short
	config := Config{Listen: "unix:s.sock"}
	if runtime.GOOS != "windows" {
		killed := ok(net.ListenUnix("unix", &net.UnixAddr{Name: "s.sock"}))(t)
		killed.SetUnlinkOnClose(false)
		killed.Close()
	}
	s := start(t, config)
	if mode := ok(os.Stat("s.sock"))(t).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the socket's mode is %v", mode)
	}
	wantError(t, failure(Start(config)), "s.sock")
	ok(running(t, s, makeToys(1, protocol.NextStep, nil)).Step([]int{wait}))(t)
	ok(0, s.Close())(t)
	if left := ok(filepath.Glob("*"))(t); left != nil {
		t.Errorf("%v is left behind", left)
	}

	ok(0, os.WriteFile("s.sock", []byte("mine"), 0o600))(t)
	wantError(t, failure(Start(config)), "s.sock")
	if string(ok(os.ReadFile("s.sock"))(t)) != "mine" {
		t.Error("a user's file was replaced")
	}
}
