package viewer

import (
	"encoding/json"
	"math"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/mashgym/mashgym/protocol"
)

func (r *rig) liveURL() string {
	return "ws://" + must(url.Parse(r.URL())).Host + "/page/live"
}

// openSocket connects as a page does.
func (r *rig) openSocket() *websocket.Conn {
	socket := must(protocol.DialSocket(r.t.Context(), r.liveURL()))
	r.t.Cleanup(func() { socket.Close() })
	check(r.t, socket.SetReadDeadline(time.Now().Add(patience)))
	return socket
}

func await(t *testing.T, socket *websocket.Conn, wanted func(message) bool) message {
	t.Helper()
	for {
		var m message
		if check(t, socket.ReadJSON(&m)); wanted(m) {
			return m
		}
	}
}

func isFrame(m message) bool { return m.Frame != nil }
func isError(m message) bool { return m.Error != "" }

func TestASlowPageSkipsFramesAndHoldsNobody(t *testing.T) {
	r := newRig(t, "")
	c, _ := r.connect(taught(1, protocol.NextStep))
	socket := r.openSocket()
	await(t, socket, isFrame)
	expectSteps(t, stepping(c, 500), 500)

	check(t, socket.WriteJSON(command{Op: "next"}))
	if f := await(t, socket, isFrame).Frame; f.Steps != 500 || len(f.Rewards) != 500 {
		t.Errorf("the second frame is of step %d, with %d rewards", f.Steps, len(f.Rewards))
	}
}

func TestMistakesAreExplainedAndThePageGoesOn(t *testing.T) {
	r := newRig(t, "")
	r.connect(taught(2, protocol.NextStep))
	socket := r.openSocket()
	for text, want := range map[string]string{
		`{"op": "follow", "batch": 1, "index": 2}`:                   "from 0 to 1",
		`{"op": "follow", "batch": 7}`:                               "has left",
		`{"op": "play", "env": "ReachFlag-v0", "map": "Line"}`:       "SingleRoom",
		`{"op": "play", "env": "ReachFlag-v0", "level": "eDogMQ=="}`: "line 1",
		`{"op": "dance"}`: "unknown op",
		`{"op": `:         "JSON",
	} {
		check(t, socket.WriteMessage(websocket.TextMessage, []byte(text)))
		if got := await(t, socket, isError).Error; !strings.Contains(got, want) {
			t.Errorf("%s gave %q, which lacks %q", text, got, want)
		}
	}
}

func TestRewardsThatAreNotNumbersStillMakeAFrame(t *testing.T) {
	if got := string(must(json.Marshal([]number{number(math.NaN()), number(math.Inf(-1)), number(float32(0.1))}))); got != "[null,null,0.1]" {
		t.Error(got)
	}
}

func TestPagesAreLimited(t *testing.T) {
	r := newRig(t, "")
	for range maxPages {
		await(t, r.openSocket(), func(m message) bool { return m.Tasks != nil })
	}
	if got := await(t, r.openSocket(), isError).Error; !strings.Contains(got, "close one") {
		t.Error(got)
	}
}

func TestStrangersAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		token  string
		header http.Header
		want   int
	}{
		"another origin": {"", http.Header{"Origin": {"http://example.test"}}, http.StatusForbidden},
		"a foreign host": {"", http.Header{"Host": {"example.test"}, "Origin": {"http://example.test"}}, http.StatusForbidden},
		"no token":       {"secret", nil, http.StatusUnauthorized},
	} {
		_, response, err := websocket.DefaultDialer.Dial(newRig(t, c.token).liveURL(), c.header)
		if err == nil || response.StatusCode != c.want {
			t.Fatalf("%s: got %v and %v, want status %d", name, response, err, c.want)
		}
		response.Body.Close()
	}
}
