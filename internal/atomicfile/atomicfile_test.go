package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFailureKeepsTheOldFileAndLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	path, broken := filepath.Join(dir, "policy"), errors.New("broken")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	err := Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<16))
		return broken
	})
	content, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(dir)
	if !errors.Is(err, broken) || string(content) != "old" || len(entries) != 1 {
		t.Errorf("got error %v, %d bytes and %d files", err, len(content), len(entries))
	}
}

func TestModeIsThatOfAPlainWrite(t *testing.T) {
	dir := t.TempDir()
	mode := func(name string) fs.FileMode {
		info, err := os.Stat(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return info.Mode()
	}
	err := errors.Join(
		os.WriteFile(filepath.Join(dir, "plain"), nil, 0o666),
		os.WriteFile(filepath.Join(dir, "private"), nil, 0o600),
	)
	private := mode("private")
	if err = errors.Join(err, WriteBytes(filepath.Join(dir, "new"), nil), WriteBytes(filepath.Join(dir, "private"), nil)); err != nil {
		t.Fatal(err)
	}
	if mode("new") != mode("plain") || mode("private") != private {
		t.Errorf("new file is %v, not %v; replaced file is %v, not %v", mode("new"), mode("plain"), mode("private"), private)
	}
}

func TestErrorNamesThePathAndNotTheDraft(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "policy")
	err := WriteBytes(path, nil)
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), ".draft") {
		t.Errorf("got %v", err)
	}
}
