package viewer

import (
	"crypto/rand"
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"

	"github.com/gorilla/websocket"
)

// maxPages bounds the memory that pages hold, each with a family of its own.
const maxPages = 16

var (
	//go:embed page
	files embed.FS
	index = template.Must(template.ParseFS(files, "page/index.html"))
)

func (h *Hub) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", serveIndex)
	mux.HandleFunc("GET /page/live", h.serveLive)
	mux.Handle("GET /page/", http.FileServerFS(files))
	return mux
}

// serveIndex hands the page's token on to the address of each of its files, modules included.
// A cookie would show it to every other server on the host.
func serveIndex(w http.ResponseWriter, r *http.Request) {
	addresses := map[string]string{}
	names, _ := fs.Glob(files, "page/*") // the pattern is valid
	for _, name := range names {
		addresses["./"+name] = "./" + name + "?token=" + url.QueryEscape(r.URL.Query().Get("token"))
	}
	// Strings always encode, and with their angle brackets escaped, so the result is safe as HTML.
	importMap, _ := json.Marshal(map[string]any{"imports": addresses})
	nonce := rand.Text()
	w.Header().Set("Content-Security-Policy", fmt.Sprintf("default-src 'self'; script-src 'self' 'nonce-%s'; base-uri 'none'", nonce))
	w.Header().Set("Cache-Control", "no-store")
	data := map[string]any{"Nonce": nonce, "Addresses": addresses, "ImportMap": template.HTML(importMap)}
	_ = index.Execute(w, data) // it fails if the browser has gone
}

func (h *Hub) serveLive(w http.ResponseWriter, r *http.Request) {
	socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has replied
	}
	defer socket.Close()
	p := &page{socket: socket, hub: h, seat: h.Sit(), ready: true}
	defer p.seat.Close()
	select {
	case h.pages <- struct{}{}:
		defer func() { <-h.pages }()
		p.serve(r.Context())
	default:
		// A browser does not tell a page why a handshake failed, so the refusal comes after it.
		p.send(message{Error: fmt.Sprintf("%d pages are open on this server already: close one", maxPages)})
	}
}
