package recording

import (
	"errors"
	"fmt"
	"io"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

// Replay is an open recording, with a batch to play it in.
type Replay struct {
	Header
	// Keep is the number of the episode that Verify keeps for Frames, or 0.
	Keep int
	// OnEpisode, if set, is told of each episode as it ends, and of the unfinished ones last.
	OnEpisode func(Episode)

	records *recordReader
	batch   *server.Batch
	hasher  *hasher
	report  Report
	running []Episode // in each environment; Number is 0 until its first step
	starts  [][]byte  // their starting states, while Keep is still to come
	kept    take

	actions []int
	want    []hashes
}

// Episode is one recorded episode.
type Episode struct {
	// Number counts from 1, in order of first steps. Env is the index in the batch.
	Number, Env int
	Steps       int
	Return      float64
	// Ended is false if the client reset it or left first.
	Ended, Success bool
}

// Report is what Verify found.
type Report struct {
	// Steps counts the batch's steps that were verified.
	Steps, Episodes int
	// State is the first step whose state or reward differs. Verifying stops there.
	State *Difference
	// Pixels is the first step whose observation differs although its state is the same.
	Pixels *Difference
	// PixelsSkipped says why observations were not compared, if they were not.
	PixelsSkipped string
	// Incomplete says why the recording ends before its batch did, if it does.
	Incomplete string
}

// Difference is a place in a recording. Step 0 of an episode is its start.
type Difference struct {
	BatchStep                 int
	Env, Episode, EpisodeStep int
}

func (d *Difference) String() string {
	if d.Episode == 0 {
		return fmt.Sprintf("step %d, where environment %d starts an episode", d.BatchStep, d.Env)
	}
	return fmt.Sprintf("step %d, in environment %d (step %d of episode %d)", d.BatchStep, d.Env, d.EpisodeStep, d.Episode)
}

// Open reads a recording's header and makes its batch from the table. Close it when done.
func Open(file io.Reader, table []envs.Spec, limits server.Limits) (*Replay, error) {
	records, err := newRecordReader(file)
	if err != nil {
		return nil, err
	}
	kind, content, err := records.next()
	if errors.Is(err, errCutShort) {
		return nil, errors.New("the recording is cut short within its header, so it holds no steps")
	} else if err != nil {
		return nil, err
	} else if kind != headerRecord {
		return nil, errors.New("the recording is damaged: it has no header")
	}
	r := &Replay{records: records}
	if r.Header, err = decodeHeader(content); err != nil {
		return nil, err
	}
	if r.batch, err = limits.NewBatch(table, r.Make); err != nil {
		return nil, fmt.Errorf("cannot make the recorded batch: %w", err)
	}
	n := r.batch.Spec().NumEnvs
	r.hasher, r.running, r.starts = newHasher(r.batch), make([]Episode, n), make([][]byte, n)
	r.actions, r.want = make([]int, n), make([]hashes, n)
	if now := r.batch.Family(); now.Renderer != r.Renderer {
		r.report.PixelsSkipped = fmt.Sprintf("they were drawn by %q, and this renderer is %q", r.Renderer, now.Renderer)
	} else if now.Layout != r.Layout {
		r.report.PixelsSkipped = fmt.Sprintf("their layout was %q, and is now %q", r.Layout, now.Layout)
	}
	return r, nil
}

// Close frees the batch.
func (r *Replay) Close() { r.batch.Close() }

// Verify plays the whole recording, once. An error means that it could not be played:
// the report then covers what came before.
func (r *Replay) Verify() (Report, error) {
	var err error
	for ended := false; !ended && err == nil && r.report.State == nil; {
		ended, err = r.playRecord()
	}
	for i := range r.running {
		r.finish(i)
	}
	return r.report, err
}

func (r *Replay) playRecord() (ended bool, err error) {
	kind, content, err := r.records.next()
	switch {
	case errors.Is(err, errCutShort):
		r.report.Incomplete = "it is cut short, or still being written"
		return true, nil
	case err != nil:
		return true, err
	case kind == endRecord:
		r.report.Incomplete = string(content)
		return true, nil
	case kind == beginRecord:
		return false, r.begin(&cursor{rest: content})
	case kind == stepRecord:
		return false, r.step(&cursor{rest: content})
	}
	return true, fmt.Errorf("the recording is damaged: a record is of the unknown kind %q", kind)
}

var errMisfit = errors.New("the recording is damaged: a record does not fit the batch")

func (r *Replay) begin(c *cursor) error {
	states := make([][]byte, len(r.want))
	for i := range states {
		if size := c.number(); size > 0 {
			states[i], r.want[i].pixels = c.bytes(size), c.hash()
		}
	}
	if c.overrun || len(c.rest) > 0 {
		return errMisfit
	}
	result, err := r.batch.Restore(states)
	if err != nil {
		return fmt.Errorf("cannot start the recorded episodes: %w", err)
	}
	for i, state := range states {
		if state != nil {
			r.start(i)
			r.comparePixels(i, r.hasher.begun(result, i))
		}
	}
	return nil
}

func (r *Replay) step(c *cursor) error {
	for i := range r.want {
		r.actions[i], r.want[i] = c.number(), hashes{state: c.hash(), pixels: c.hash()}
	}
	if c.overrun || len(c.rest) > 0 {
		return errMisfit
	}
	result, err := r.batch.Step(r.actions)
	if err != nil {
		return fmt.Errorf("cannot take recorded step %d: %w", r.report.Steps+1, err)
	}
	r.report.Steps++
	r.hasher.stepped(result, func(i int, sums hashes, success bool) {
		// In next_step mode the step after an episode's end is only a reset.
		if !r.batch.Began(i) || result.Ended(i) {
			r.advance(i, result, success)
		}
		if sums.state == r.want[i].state {
			r.comparePixels(i, sums.pixels)
		} else if r.report.State == nil {
			r.report.State = r.here(i)
		}
		if r.batch.Began(i) {
			r.start(i)
		} else if result.Ended(i) {
			r.finish(i)
		}
	})
	if r.report.State != nil {
		r.report.Steps--
	}
	return nil
}

func (r *Replay) comparePixels(i int, sum uint32) {
	if sum != r.want[i].pixels && r.report.PixelsSkipped == "" && r.report.Pixels == nil {
		r.report.Pixels = r.here(i)
	}
}

func (r *Replay) here(i int) *Difference {
	return &Difference{BatchStep: r.report.Steps, Env: i, Episode: r.running[i].Number, EpisodeStep: r.running[i].Steps}
}

func (r *Replay) start(i int) {
	r.finish(i)
	if r.report.Episodes < r.Keep {
		r.starts[i] = r.batch.Env(i).AppendState(r.starts[i][:0])
	}
}

func (r *Replay) advance(i int, result *protocol.Result, success bool) {
	e := &r.running[i]
	if e.Number == 0 {
		r.report.Episodes++
		e.Number, e.Env = r.report.Episodes, i
		if e.Number == r.Keep {
			r.kept.start = r.starts[i]
		}
	}
	e.Steps++
	e.Return += float64(result.Reward[i])
	e.Ended, e.Success = result.Ended(i), success
	if e.Number == r.Keep {
		r.kept.actions = append(r.kept.actions, r.actions[i])
	}
}

func (r *Replay) finish(i int) {
	if r.running[i].Number > 0 && r.OnEpisode != nil {
		r.OnEpisode(r.running[i])
	}
	r.running[i] = Episode{}
}
