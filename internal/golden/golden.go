// Package golden compares a test's result with a stored one. `go test -update` rewrites it.
package golden

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mashgym/mashgym/internal/atomicfile"
)

var update = flag.Bool("update", false, "rewrite golden files")

// Check fails the test, naming each new line, unless a file holds the text.
func Check(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := atomicfile.WriteBytes(path, []byte(got)); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := strings.ReplaceAll(string(stored), "\r\n", "\n") // git may check it out so
	if got == want {
		return
	}
	wanted := strings.Split(want, "\n")
	changed := slices.DeleteFunc(strings.Split(got, "\n"), func(line string) bool { return slices.Contains(wanted, line) })
	t.Errorf("the result differs from %s; if that is meant, run the test with -update. New lines:\n%s", path, strings.Join(changed, "\n"))
}
