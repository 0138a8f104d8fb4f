//go:build g3n && linux

// Package g3ntest tests the commands of a g3n build from outside, as a user runs them.
package g3ntest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

var binaries string

func TestMain(m *testing.M) {
	var err error
	if binaries, err = os.MkdirTemp("", "g3ntest"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaries)
	if printed, err := exec.Command("go", "build", "-tags", "g3n", "-o", binaries, "../../cmd/envserver", "../../cmd/agent").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, printed))
	}
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command is one of ours, with no display unless env gives one.
func command(t *testing.T, env []string, name string, arguments ...string) *exec.Cmd {
	c := exec.CommandContext(t.Context(), filepath.Join(binaries, name), arguments...)
	c.Env = append(append(os.Environ(), "DISPLAY=", "WAYLAND_DISPLAY="), env...)
	return c
}

// start runs a command until the test ends, and returns its standard output.
func start(t *testing.T, c *exec.Cmd) *bufio.Reader {
	t.Helper()
	output, err := c.StdoutPipe()
	check(t, err)
	c.Cancel = func() error { return c.Process.Signal(syscall.SIGTERM) }
	check(t, c.Start())
	t.Cleanup(func() { _ = c.Wait() })
	return bufio.NewReader(output)
}

func firstLine(t *testing.T, output *bufio.Reader) string {
	t.Helper()
	line, err := output.ReadString('\n')
	check(t, err)
	return strings.TrimSpace(line)
}

func serve(t *testing.T, env []string, arguments ...string) (address string) {
	t.Helper()
	server := command(t, env, "envserver", append(arguments, "--listen", "127.0.0.1:0", "--log-level", "warn")...)
	server.Stderr = t.Output()
	return strings.TrimPrefix(firstLine(t, start(t, server)), "listening on ")
}

func TestAPolicyTrainedOnCPUFramesWorksOnG3nFrames(t *testing.T) {
	policy := filepath.Join(t.TempDir(), "policy.json")
	if printed, err := command(t, nil, "agent", "train", "--out", policy).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	address := serve(t, nil, "--renderer", "g3n")
	printed, err := command(t, nil, "agent", "eval", "--policy", policy, "--server", address, "--episodes", "60", "--seed", "77", "--json").Output()
	check(t, err)
	var score struct {
		SuccessRate float64 `json:"success_rate"`
	}
	check(t, json.Unmarshal(printed, &score))
	if t.Logf("%s", printed); score.SuccessRate < 0.95 {
		t.Error("the policy succeeds in under 95% of episodes")
	}
}

func TestWhatIsMissingIsSaidInOneLine(t *testing.T) {
	for _, c := range []struct{ env, arguments, want string }{
		{"DISPLAY=", "play", "set DISPLAY"},
		{"DISPLAY=", "--window --listen 127.0.0.1:0", "set DISPLAY"},
		{"DISPLAY=", "play --env Gridworld-v0", "in the browser"},
		{"__EGL_VENDOR_LIBRARY_FILENAMES=" + filepath.Join(t.TempDir(), "none.json"), "--renderer g3n --listen 127.0.0.1:0", "apt install"},
	} {
		run := command(t, []string{c.env}, "envserver", strings.Fields(c.arguments)...)
		printed, _ := run.CombinedOutput()
		if text := string(printed); run.ProcessState.ExitCode() != 1 || strings.Count(text, "\n") != 1 || !strings.Contains(text, c.want) {
			t.Errorf("envserver %s ended with %v and printed:\n%s", c.arguments, run.ProcessState, text)
		}
	}
}
