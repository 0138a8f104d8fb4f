package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// guard lets through only the server's own users, and no web page but its own.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Referrer-Policy", "no-referrer") // a page's address holds the token
		header.Set("X-Frame-Options", "DENY")
		header.Set("X-Content-Type-Options", "nosniff")
		token := s.config.Token
		switch {
		case isPrivate(r):
			next.ServeHTTP(w, r)
		case fromOtherSite(r):
			s.turnAway(w, r, http.StatusForbidden, "requests from other web origins are refused")
		case token == "" && !namesLoopback(r.Host):
			// A site can point its own name at this machine, but cannot learn a token.
			s.turnAway(w, r, http.StatusForbidden, "a server with no token answers only to localhost or a loopback address")
		case token != "" && !presents(r, token):
			header.Set("WWW-Authenticate", "Bearer")
			s.turnAway(w, r, http.StatusUnauthorized, "this server needs its token, as ?token=TOKEN in the address or Authorization: Bearer TOKEN")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) turnAway(w http.ResponseWriter, r *http.Request, status int, reason string) {
	s.metrics.turnedAway.Inc()
	s.log.Warn("refused", "remote", r.RemoteAddr, "status", status, "reason", reason)
	http.Error(w, reason, status)
}

func fromOtherSite(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		u, err := url.Parse(origin)
		return err != nil || !strings.EqualFold(u.Host, r.Host)
	}
	// Images and scripts are fetched with no Origin. Following a link is harmless.
	site := r.Header.Get("Sec-Fetch-Site")
	return (site == "cross-site" || site == "same-site") && r.Header.Get("Sec-Fetch-Mode") != "navigate"
}

// namesLoopback ignores the port, which an SSH tunnel changes.
func namesLoopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

func presents(r *http.Request, token string) bool {
	given := r.URL.Query().Get("token")
	if scheme, credentials, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		given = strings.TrimSpace(credentials)
	}
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
}
