package recording

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mashgym/mashgym/internal/version"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

// Recorder is a server.Watcher that writes one file for each batch. It never
// overwrites or deletes: at its cap, or on a full disk, it logs an error and stops.
type Recorder struct {
	dir    string
	limit  int64
	used   atomic.Int64
	log    *slog.Logger
	create func(path string) (io.WriteCloser, error)
}

// fileCost is counted for each file, for its end record and the disk block that it leaves part empty.
const fileCost = 4096

var errFull = errors.New("the recordings have reached their cap (--record-limit)")

// NewRecorder records into dir, which it makes if need be, until
// the recordings there, earlier ones included, take limit bytes.
func NewRecorder(dir string, limit int64, log *slog.Logger) (*Recorder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	r := &Recorder{dir: dir, limit: limit, log: log, create: createNew}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), Extension) {
			r.used.Add(info.Size() + fileCost)
		}
	}
	if used := r.used.Load(); used+fileCost >= limit {
		return nil, fmt.Errorf("%s has no room: its recordings take %d bytes, and the cap is %d (--record-limit)", dir, used, limit)
	}
	// Better to fail now than once a client is running.
	trial, err := os.CreateTemp(dir, ".trial-*")
	if err != nil {
		return nil, err
	}
	return r, errors.Join(trial.Close(), os.Remove(trial.Name()))
}

func createNew(path string) (io.WriteCloser, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func (r *Recorder) reserve(bytes int) error {
	if r.used.Add(int64(bytes)) > r.limit {
		r.used.Add(-int64(bytes))
		return errFull
	}
	return nil
}

// Watch starts a recording. Its file appears at the batch's first reset.
func (r *Recorder) Watch(s *server.Session) server.BatchWatcher {
	return &tape{recorder: r, session: s, log: r.log.With("conn", s.Conn)}
}

// A tape is one batch's recording.
type tape struct {
	recorder *Recorder
	session  *server.Session
	log      *slog.Logger
	file     io.WriteCloser
	stopped  bool

	hasher           *hasher
	record, snapshot []byte
}

func (*tape) Stepping(server.Hold)          {}
func (*tape) Annotated(protocol.Annotation) {}

func (t *tape) Changed(e *server.Event) {
	if t.stopped {
		return
	}
	if err := t.write(e); err != nil {
		t.stop(err)
	}
}

func (t *tape) Freed() {
	if !t.stopped {
		t.stop(nil)
	}
}

// write makes one write for each event, with no buffer, so that a crash loses no whole step.
func (t *tape) write(e *server.Event) error {
	if t.file == nil {
		t.hasher = newHasher(e.Batch)
		if err := t.open(); err != nil {
			return err
		}
	}
	if e.Op == protocol.OpStep {
		t.encodeStep(e)
	} else {
		t.encodeBegin(e)
	}
	t.record = seal(t.record)
	if err := t.recorder.reserve(len(t.record)); err != nil {
		return err
	}
	_, err := t.file.Write(t.record)
	return err
}

var unsafeInName = regexp.MustCompile(`[^\w.-]`)

func (t *tape) open() error {
	s, now := t.session, time.Now()
	header, err := Header{
		Make: s.Spec.Make, Layout: s.Spec.Layout, Renderer: s.Family.Renderer,
		Version: version.String(), Started: now.Format(time.RFC3339),
	}.encode()
	if err != nil {
		return err
	}
	start := append(append([]byte(magic), formatVersion), seal(append(startRecord(nil, headerRecord), header...))...)
	if err := t.recorder.reserve(len(start) + fileCost); err != nil {
		return err
	}
	stem := fmt.Sprintf("%s-%s-c%d", now.Format("20060102-150405.000"), unsafeInName.ReplaceAllString(s.Spec.Env, "_"), s.Conn)
	for name, n := stem, 2; ; name, n = fmt.Sprintf("%s-%d", stem, n), n+1 {
		path := filepath.Join(t.recorder.dir, name+Extension)
		file, err := t.recorder.create(path)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			t.recorder.used.Add(-int64(len(start) + fileCost))
			return err
		}
		t.file, t.log = file, t.log.With("file", path)
		t.log.Info("recording")
		_, err = file.Write(start)
		return err
	}
}

func (t *tape) encodeStep(e *server.Event) {
	t.record = startRecord(t.record[:0], stepRecord)
	t.hasher.stepped(e.Result, func(i int, sums hashes, _ bool) {
		t.record = binary.AppendUvarint(t.record, uint64(e.Actions[i]))
		t.record = le.AppendUint32(le.AppendUint32(t.record, sums.state), sums.pixels)
	})
}

// encodeBegin stores a reset as the states it led to, which covers seeds, entropy and poses alike.
func (t *tape) encodeBegin(e *server.Event) {
	t.record = startRecord(t.record[:0], beginRecord)
	for i := range t.session.Spec.NumEnvs {
		if !e.Batch.Began(i) {
			t.record = append(t.record, 0)
			continue
		}
		t.snapshot = e.Batch.AppendSnapshot(t.snapshot[:0], i)
		t.record = append(binary.AppendUvarint(t.record, uint64(len(t.snapshot))), t.snapshot...)
		t.record = le.AppendUint32(t.record, t.hasher.begun(e.Result, i))
	}
}

// stop ends the recording, early if there is a cause.
func (t *tape) stop(cause error) {
	t.stopped = true
	if t.file != nil {
		// After a failed write the file may end in part of a record, which nothing must follow.
		if cause == nil || errors.Is(cause, errFull) {
			end := startRecord(nil, endRecord)
			if cause != nil {
				end = append(end, cause.Error()...)
			}
			_, err := t.file.Write(seal(end))
			cause = errors.Join(cause, err)
		}
		cause = errors.Join(cause, t.file.Close())
	}
	if cause != nil {
		t.log.Error("RECORDING STOPPED: the client goes on, unrecorded", "cause", cause)
	}
}
