// Package atomicfile writes files so that a reader sees the old content or the new, never a part.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Write replaces path with what fill writes. If anything fails, path is as it was.
// A new file gets the mode that the umask allows, and an existing one keeps its own.
func Write(path string, fill func(io.Writer) error) error {
	if err := write(path, fill); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// WriteBytes is Write for content that is already in memory.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func write(path string, fill func(io.Writer) error) error {
	// os.CreateTemp would leave the file readable by its owner alone.
	draft := filepath.Join(filepath.Dir(path), ".draft-"+rand.Text())
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer os.Remove(draft)
	defer file.Close()
	if old, err := os.Stat(path); err == nil {
		if !old.Mode().IsRegular() {
			return errors.New("it is not a regular file")
		}
		if err := file.Chmod(old.Mode()); err != nil {
			return err
		}
	}
	buffered := bufio.NewWriter(file)
	if err := fill(buffered); err != nil {
		return err
	}
	if err := errors.Join(buffered.Flush(), file.Sync(), file.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(draft, path)
}
