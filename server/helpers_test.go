package server

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/mashgym/mashgym/protocol"
)

// start serves the toys, unless the config has environments, until the test ends.
func start(t testing.TB, config Config) *Server {
	t.Helper()
	if config.Envs == nil {
		config.Envs = toys
	}
	s := ok(Start(config))(t)
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
		if used := s.budget.inUse(); used != 0 {
			t.Errorf("%d bytes are still reserved", used)
		}
	})
	return s
}

// running connects, makes a batch and resets it.
func running(t testing.TB, s *Server, m protocol.Make) *protocol.Client {
	t.Helper()
	c := ok(protocol.Dial(t.Context(), s.URL()))(t)
	ok(c.Make(m))(t)
	ok(c.Reset(protocol.Seeded(1, m.NumEnvs)))(t)
	return c
}

func wantRefusal(t fataler, err error, code protocol.Code, words string) {
	t.Helper()
	if refusal, is := errors.AsType[*protocol.Error](err); !is || refusal.Code != code || !strings.Contains(refusal.Message, words) {
		t.Fatalf("got %#v, want %s with %q", err, code, words)
	}
}

func wantError(t testing.TB, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want an error with %q", err, words)
	}
}

func failure[T any](_ T, err error) error { return err }

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

type fields = map[string]any

// raw is a client that writes its own messages.
type raw struct {
	*websocket.Conn
	t testing.TB
}

func dialRaw(t testing.TB, s *Server) raw {
	t.Helper()
	socket := ok(protocol.DialSocket(t.Context(), s.URL()))(t)
	t.Cleanup(func() { socket.Close() })
	return raw{socket, t}
}

func (r raw) send(request any) {
	r.t.Helper()
	data, isBytes := request.([]byte)
	if !isBytes {
		data = ok(msgpack.Marshal(request))(r.t)
	}
	ok(0, r.WriteMessage(websocket.BinaryMessage, data))(r.t)
}

func (r raw) receive() (reply fields, err error) {
	r.t.Helper()
	_, data, err := r.ReadMessage()
	ok(0, err)(r.t)
	var failed struct {
		Error *protocol.Error `msgpack:"error"`
	}
	ok(0, errors.Join(msgpack.Unmarshal(data, &reply), msgpack.Unmarshal(data, &failed)))(r.t)
	if failed.Error != nil {
		return reply, failed.Error
	}
	return reply, nil
}

func (r raw) ask(request any) (fields, error) {
	r.t.Helper()
	r.send(request)
	return r.receive()
}

func (r raw) start(n int, options fields) raw {
	r.t.Helper()
	ok(r.ask(fields{"op": "make", "env": "Toy-v0", "num_envs": n, "options": options}))(r.t)
	ok(r.ask(fields{"op": "reset", "seeds": protocol.Seeded(1, n).Seeds}))(r.t)
	return r
}

func get(t testing.TB, url string, headers ...string) (status int, body string) {
	t.Helper()
	request := ok(http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil))(t)
	request.Close = true
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	ok(0, err)(t)
	defer response.Body.Close()
	return response.StatusCode, string(ok(io.ReadAll(response.Body))(t))
}

func metric(t testing.TB, s *Server, name string) float64 {
	t.Helper()
	page := httptest.NewRecorder()
	s.metrics.handler.ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	for line := range strings.Lines(page.Body.String()) {
		if value, found := strings.CutPrefix(line, name+" "); found {
			return ok(strconv.ParseFloat(strings.TrimSpace(value), 64))(t)
		}
	}
	t.Fatalf("there is no metric %s", name)
	return 0
}

func waitForConnections(t testing.TB, s *Server, n int) {
	t.Helper()
	eventually(t, strconv.Itoa(n)+" connections are left", func() bool { return len(s.seats) == n })
}
