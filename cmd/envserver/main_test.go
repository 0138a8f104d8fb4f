package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mashgym/mashgym/protocol"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"envserver": main}) }

func TestScripts(t *testing.T) {
	sample, err := filepath.Abs("../../server/recording/testdata/v1.mgrec")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("SAMPLE", sample)
		return nil
	}})
}

// serve starts the real program, and returns it with the URL from its first line.
func serve(t *testing.T, prepare func(*exec.Cmd), flags ...string) (*exec.Cmd, string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "envserver", append([]string{"--listen", "127.0.0.1:0"}, flags...)...)
	stdout, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if prepare != nil {
		prepare(command)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() }) // the test's context has killed it
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	match := regexp.MustCompile(`^listening on (ws://127\.0\.0\.1:[1-9]\d*/v1)\n$`).FindStringSubmatch(line)
	if match == nil {
		t.Fatalf("the first line is %q", line)
	}
	return command, match[1]
}

func stepOnce(t *testing.T, url string) *protocol.Client {
	t.Helper()
	client, err := protocol.Dial(t.Context(), url)
	if err == nil {
		_, err = client.Make(protocol.Make{Env: "BlueThenRed-v0"})
	}
	if err == nil {
		_, err = client.Reset(protocol.Reset{})
	}
	if err == nil {
		_, err = client.Step([]int{0})
	}
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestSignalsEndTheServerAndKeepItsRecordings(t *testing.T) {
	signals := []os.Signal{os.Kill, os.Interrupt, syscall.SIGTERM}
	if runtime.GOOS == "windows" {
		signals = signals[:1]
	}
	for _, signal := range signals {
		dir := t.TempDir()
		command, url := serve(t, nil, "--record", dir)
		client := stepOnce(t, url)
		if err := command.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		killed := signal == os.Kill
		if err := command.Wait(); (err != nil) != killed {
			t.Errorf("after %v it ended with %v", signal, err)
		}
		if _, err := client.Step([]int{0}); err == nil || !strings.Contains(err.Error(), "lost the connection") {
			t.Errorf("after %v a step gave %v", signal, err)
		}
		files, _ := filepath.Glob(filepath.Join(dir, "*"))
		out, err := exec.Command("envserver", append([]string{"replay"}, files...)...).CombinedOutput()
		if report := string(out); err != nil || !strings.Contains(report, "steps: 1,") || strings.Contains(report, "cut short") != killed {
			t.Errorf("after %v the replay gave %v:\n%s", signal, err, out)
		}
	}
}

func TestClosingStandardInputEndsTheServer(t *testing.T) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer theirs.Close()
	command, url := serve(t, func(c *exec.Cmd) { c.Stdin = theirs }, "--exit-with-stdin")
	stepOnce(t, url)
	ours.Close()
	if err := command.Wait(); err != nil {
		t.Error(err)
	}
}

func TestCheckWithATokenAndALimit(t *testing.T) {
	file := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(file, []byte("\uFEFFsesame\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, roomy := serve(t, nil, "--token-file", file)
	_, cramped := serve(t, nil, "--max-batch", "2")
	for _, c := range []struct {
		url, token, want string
		passes           bool
	}{
		{roomy, "sesame", " 0 failed", true},
		{roomy, "", "needs its token", false},
		{cramped, "", "FAIL  mask", false},
	} {
		t.Setenv(protocol.TokenVariable, c.token)
		out, err := exec.Command("envserver", "check", c.url, "--env", "Gridworld-v0").CombinedOutput()
		if (err == nil) != c.passes || !strings.Contains(string(out), c.want) {
			t.Errorf("want %q, got %v:\n%s", c.want, err, out)
		}
	}
}

func TestTheDocsStateEachLimit(t *testing.T) {
	page, err := os.ReadFile("../../docs/server.md")
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range limitDefaults() {
		if !regexp.MustCompile("--[a-z-]*" + name + "[a-z-]*` \\| " + regexp.QuoteMeta(value) + " \\|").Match(page) {
			t.Errorf("the table of limits lacks %s at %s", name, value)
		}
	}
}
