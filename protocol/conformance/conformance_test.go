package conformance

import (
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

func serve(t *testing.T) string {
	s, err := server.Start(server.Config{Envs: catalog.All(envs.Config{})})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s.URL()
}

func suite(t *testing.T, url, env string) *Suite {
	s, err := New(t.Context(), url, env)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOurServerConforms(t *testing.T) {
	url := serve(t)
	ids := []string{"BlueThenRed-v0", "Gridworld-v0", "Letters-v0"}
	if !testing.Short() {
		ids = nil
		for _, row := range catalog.All(envs.Config{}) {
			ids = append(ids, row.ID)
		}
	}
	for _, id := range ids {
		s := suite(t, url, id)
		_, is3D := s.Env.Options["observation"]
		for _, check := range Checks {
			if err := s.Run(t.Context(), check); err != nil && (is3D || !errors.Is(err, ErrSkipped)) {
				t.Errorf("%s: %s: %v", id, check.Name, err)
			}
		}
	}
}

// A fault stands between a client and a good server. Its request is nil if that is no map.
type fault func(request message, pass func(message) message) message

// faulty serves the fault.
func faulty(t *testing.T, url string, f fault) string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		client, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer client.Close()
		_ = (&Suite{address: url}).Run(t.Context(), Check{run: func(good *probe) {
			for {
				_, data, err := client.ReadMessage()
				must(err)
				var request message
				if protocol.Unmarshal(data, &request) != nil {
					request = nil
				}
				data, err = msgpack.Marshal(f(request, func(q message) message { return good.ask(q) }))
				must(err)
				must(client.WriteMessage(websocket.BinaryMessage, data))
			}
		}})
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

// before changes the requests for one op.
func before(op string, change func(request message)) fault {
	return func(q message, pass func(message) message) message {
		if q["op"] == op {
			change(q)
		}
		return pass(q)
	}
}

// after changes the good replies to one op.
func after(op string, change func(reply message)) fault {
	return func(q message, pass func(message) message) message {
		reply := pass(q)
		if q["op"] == op && reply["error"] == nil {
			change(reply)
		}
		return reply
	}
}

// also sends another request after each for one op.
func also(op string, extra message) fault {
	return func(q message, pass func(message) message) message {
		reply := pass(q)
		if q["op"] == op {
			pass(extra)
		}
		return reply
	}
}

func ignore(op, field string) fault { return before(op, func(q message) { delete(q, field) }) }

func option(change func(options message)) fault {
	return before("make", func(q message) { change(q["options"].(message)) })
}

func ignoreOption(name string) fault { return option(func(o message) { delete(o, name) }) }

func lenient(q message, pass func(message) message) message {
	reply := pass(q)
	delete(reply, "error")
	return reply
}

func TestEveryCheckCanFail(t *testing.T) {
	reseed := message{"op": "reset", "seeds": protocol.Seeded(50, batchSize).Seeds}
	unseeded := ignore("reset", "seeds")
	seedZero := before("reset", func(q message) {
		if q["seeds"] == nil {
			q["seeds"] = make([]int, batchSize)
		}
	})
	retyped := after("reset", func(r message) { r["obs"].(message)["shape"] = []int{batchSize} })
	faults := map[string]fault{
		"list": after("list", func(r message) { delete(r["envs"].([]any)[1].(message), "maps") }),
		"id":   ignore("reset", "id"),

		"malformed": lenient, "false-length": lenient, "unknown-op": lenient, "unknown-field": lenient, "unknown-env": lenient,
		"bad-value": lenient, "order": lenient, "make-replaces": lenient, "disabled": lenient, "damaged-snapshot": lenient,
		"foreign-snapshot": lenient, "features-unobserved": lenient,

		"send-ahead": unseeded, "integer-widths": unseeded, "own-batch": unseeded, "seed-repeats": unseeded, "batch-size": unseeded,
		"seed-stream": unseeded, "fresh-entropy": seedZero,
		"neighbouring-seeds": before("reset", func(q message) {
			if q["seeds"] == nil {
				q["seeds"] = protocol.Seeded(2, batchSize).Seeds
			}
		}),
		"failure-changes-nothing": func(q message, pass func(message) message) message {
			reply := pass(q)
			if reply["error"] != nil {
				pass(reseed)
			}
			return reply
		},
		"nil-is-absent": before("reset", func(q message) {
			if _, given := q["mask"]; given {
				q["mask"] = []bool{}
			}
		}),
		"make-defaults": after("make", func(r message) { r["options"] = message{} }),
		"step-shapes":   after("step", func(r message) { r["reward"] = r["terminated"] }),
		"describe":      after("describe", func(r message) { r["y"] = r["x"] }),
		"render":        also("render", reseed),
		"mask":          ignore("reset", "mask"),
		"next-step": before("make", func(q message) {
			q["autoreset"] = map[any]string{"disabled": "disabled", "next_step": "same_step"}[q["autoreset"]]
		}),
		"same-step":  after("step", func(r message) { r["final_obs"] = r["obs"] }),
		"final-rows": after("step", func(r message) { r["final_obs"], r["final_info"] = r["obs"], r["info"] }),

		"restore": also("restore", reseed), "pending-autoreset": also("restore", message{"op": "reset"}),
		"restore-some": before("restore", func(q message) { q["states"].([]any)[0] = q["states"].([]any)[2] }),

		"unknown-option": ignoreOption("no_such_option"), "features": ignoreOption("feature_seed"), "max-steps": ignoreOption("max_steps"),
		"frame-skip": ignoreOption("frame_skip"), "teacher": ignoreOption("teacher"), "map": ignoreOption("map"), "level": ignoreOption("level"),
		"debug": option(func(o message) { o["debug"] = true }),
		"rgb":   ignore("render", "index"), "depth": retyped, "segmentation": retyped,
		"dict": after("reset", func(r message) {
			if parts := r["obs"].(message); parts["rgb"] != nil {
				clear(parts["rgb"].(message)["data"].([]byte))
			}
		}),
		"layout": after("make", func(r message) { r["layout"] = "always" }),
		"poses":  ignore("reset", "poses"),
	}
	url := serve(t)
	for _, check := range Checks {
		f := faults[check.Name]
		if f == nil {
			t.Errorf("no fault is written for %s", check.Name)
			continue
		}
		delete(faults, check.Name)
		err := suite(t, faulty(t, url, f), "BlueThenRed-v0").Run(t.Context(), check)
		if err == nil || errors.Is(err, ErrSkipped) {
			t.Errorf("%s passed a faulty server", check.Name)
		}
	}
	if len(faults) > 0 {
		t.Errorf("there are no checks named %v", slices.Collect(maps.Keys(faults)))
	}
}
