package recording

import (
	"bytes"
	"fmt"
	"image"
	"image/gif"
	"io"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

var table = catalog.All(envs.Config{})

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func smallRoom(n int, autoreset protocol.Autoreset) protocol.Make {
	options := map[string]any{"observation": "rgb", "width": 32, "height": 24, "max_steps": 6}
	return protocol.Make{Env: "BlueThenRed-v0", NumEnvs: n, Autoreset: autoreset, Options: options}
}

// studio is a recorder, its folder and its log.
type studio struct {
	*Recorder
	logged *bytes.Buffer
}

func newStudio(t testing.TB, limit int64) studio {
	var logged bytes.Buffer
	r, err := NewRecorder(t.TempDir(), limit, slog.New(slog.NewTextHandler(&logged, nil)))
	check(t, err)
	return studio{r, &logged}
}

// record runs one client, and returns the newest file.
func (s studio) record(t testing.TB, m protocol.Make, play func(*protocol.Client)) []byte {
	host, err := server.Start(server.Config{Envs: table, Watchers: []server.Watcher{s.Recorder}})
	check(t, err)
	defer host.Close()
	client, err := protocol.Dial(t.Context(), host.URL())
	check(t, err)
	_, err = client.Make(m)
	check(t, err)
	play(client)
	check(t, host.Close())
	files, err := filepath.Glob(filepath.Join(s.dir, "*"+Extension))
	check(t, err)
	data, err := os.ReadFile(files[len(files)-1])
	check(t, err)
	return data
}

// walk takes random steps after a seeded reset.
func walk(t testing.TB, steps int) func(*protocol.Client) {
	return func(c *protocol.Client) {
		_, err := c.Reset(protocol.Seeded(1, c.Spec().NumEnvs))
		check(t, err)
		random := rand.New(rand.NewPCG(1, 2))
		for range steps {
			_, err := c.Step(randomActions(random, c))
			check(t, err)
		}
	}
}

func randomActions(random *rand.Rand, b protocol.Batch) []int {
	actions := make([]int, b.Spec().NumEnvs)
	for i := range actions {
		actions[i] = random.IntN(b.Spec().ActionSpace.N)
	}
	return actions
}

func verify(data []byte, table []envs.Spec) (Report, error) {
	replay, err := Open(bytes.NewReader(data), table, server.Limits{})
	if err != nil {
		return Report{}, err
	}
	defer replay.Close()
	return replay.Verify()
}

func TestWhateverAClientDoesReplays(t *testing.T) {
	for _, mode := range []protocol.Autoreset{protocol.NextStep, protocol.SameStep, protocol.Disabled} {
		dict := smallRoom(3, mode)
		dict.Options["observation"] = []string{"rgb", "depth"}
		for _, m := range []protocol.Make{dict, {Env: "Gridworld-v0", NumEnvs: 3, Autoreset: mode}, {Env: "Letters-v0", NumEnvs: 3, Autoreset: mode}} {
			const steps = 60
			data := newStudio(t, 1<<20).record(t, m, func(c *protocol.Client) {
				random := rand.New(rand.NewPCG(1, 2))
				_, err := c.Reset(protocol.Reset{}) // with no seed
				check(t, err)
				for range steps {
					result, err := c.Step(randomActions(random, c))
					check(t, err)
					mask := []bool{random.IntN(9) == 0, false, false}
					for i := range mask {
						mask[i] = mask[i] || mode == protocol.Disabled && result.Ended(i)
					}
					_, err = c.Reset(protocol.Reset{Mask: mask})
					check(t, err)
					if states, _ := c.Snapshot(); random.IntN(9) == 0 {
						_, err = c.Restore([][]byte{nil, nil, states[1]})
						check(t, err)
					}
				}
			})
			report, err := verify(data, table)
			if err != nil || report.Episodes < 5 || report != (Report{Steps: steps, Episodes: report.Episodes}) {
				t.Errorf("%s in %s: %+v, %v", m.Env, mode, report, err)
			}
		}
	}
}

func TestAnExportShowsWhatTheClientSaw(t *testing.T) {
	for _, mode := range []protocol.Autoreset{protocol.NextStep, protocol.SameStep} {
		var seen [][]byte // by the second environment, ends included
		data := newStudio(t, 1<<20).record(t, smallRoom(2, mode), func(c *protocol.Client) {
			result, err := c.Reset(protocol.Seeded(1, 2))
			for range 15 {
				check(t, err)
				if result.FinalInfo != nil {
					seen = append(seen, bytes.Clone(result.FinalObs.Row(1)))
				}
				seen = append(seen, bytes.Clone(result.Obs.Row(1)))
				result, err = c.Step([]int{2, 3})
			}
		})
		replay, err := Open(bytes.NewReader(data), table, server.Limits{})
		check(t, err)
		defer replay.Close()
		var episodes []Episode
		replay.Keep, replay.OnEpisode = 4, func(e Episode) { episodes = append(episodes, e) }
		_, err = replay.Verify()
		check(t, err)
		if len(episodes) != 6 || episodes[3] != (Episode{Number: 4, Env: 1, Steps: 6, Ended: true}) || episodes[5].Ended {
			t.Errorf("%s: the episodes are %+v", mode, episodes)
		}

		var frames [][]byte
		check(t, replay.Frames(Shot{View: envs.CameraView}, func(picture *image.RGBA) error {
			frames = append(frames, protocol.ImageTensor(picture).Data)
			return nil
		}))
		if !slices.EqualFunc(frames, seen[7:14], bytes.Equal) {
			t.Errorf("%s: the %d frames are not those of the second episode", mode, len(frames))
		}

		var file bytes.Buffer
		check(t, replay.WriteGIF(&file, Shot{View: envs.CameraView, Size: image.Pt(200, 150), Every: 4}, 25))
		animation, err := gif.DecodeAll(&file)
		check(t, err)
		if len(animation.Image) != 3 || animation.Config.Width != 200 {
			t.Errorf("the GIF has %d frames, %d wide", len(animation.Image), animation.Config.Width)
		}
	}
}

func TestAGIFKeepsARoomsColours(t *testing.T) {
	batch, err := server.NewBatch(table, protocol.Make{Env: "BlueThenRed-v0"})
	check(t, err)
	defer batch.Close()
	_, err = batch.Reset(protocol.Seeded(1, 1))
	check(t, err)
	picture, err := batch.Render(0, envs.CameraView)
	check(t, err)
	paletted, worst := quantise(picture), 0
	for i, index := range paletted.Pix {
		r, g, b, _ := paletted.Palette[index].RGBA()
		for c, value := range []uint32{r, g, b} {
			off := int(value>>8) - int(picture.Pix[4*i+c])
			worst = max(worst, off, -off)
		}
	}
	if worst > 24 {
		t.Errorf("a channel is off by %d", worst)
	}
	if plain := quantise(image.NewRGBA(image.Rect(0, 0, 1, 1))); len(plain.Palette) != 1 {
		t.Errorf("one pixel has %d colours", len(plain.Palette))
	}
}

// altered is an environment that goes wrong from the fourth step of its life.
type altered struct {
	envs.Env
	steps         int
	state, pixels bool
}

func (e *altered) Step(action int) envs.Outcome {
	if e.steps++; e.state && e.steps == 4 {
		action ^= 2
	}
	return e.Env.Step(action)
}

func (e *altered) Observe(obs [][]byte) error {
	err := e.Env.Observe(obs)
	if e.pixels && e.steps >= 4 {
		obs[0][0]++
	}
	return err
}

func alteredTable(change altered, renderer string) []envs.Spec {
	row, _ := server.FindEnv(table, "BlueThenRed-v0")
	open := row.Open
	row.Open = func(options map[string]any, limits envs.Limits) (*envs.Family, error) {
		family, err := open(options, limits)
		change.Env = family.New()
		family.New = func() envs.Env { return &change }
		family.Renderer += renderer
		return family, err
	}
	return []envs.Spec{row}
}

func TestDriftIsFoundAndANewTextureIsNotDrift(t *testing.T) {
	data := newStudio(t, 1<<20).record(t, smallRoom(1, protocol.NextStep), walk(t, 10))
	const fourth = "step 4, in environment 0 (step 4 of episode 1)"
	for want, table := range map[string][]envs.Spec{
		"3 " + fourth + " <nil> false":  alteredTable(altered{state: true}, ""),
		"10 <nil> " + fourth + " false": alteredTable(altered{pixels: true}, ""),
		"10 <nil> <nil> true":           alteredTable(altered{pixels: true}, " with new textures"),
	} {
		report, err := verify(data, table)
		if got := fmt.Sprint(report.Steps, report.State, report.Pixels, report.PixelsSkipped != ""); got != want || err != nil {
			t.Errorf("got %s, %v, want %s", got, err, want)
		}
	}
}

// Sizes of the records of a batch of one.
const (
	endSize  = recordHead + 1 + 4
	stepSize = endSize + 9
)

var grid = protocol.Make{Env: "Gridworld-v0"}

func TestACutRecordingOpensUpToItsLastWholeStep(t *testing.T) {
	const steps = 4
	data := newStudio(t, 1<<20).record(t, grid, walk(t, steps))
	first := len(data) - endSize - steps*stepSize
	for size := first; size < len(data); size++ {
		for _, zeros := range []int{0, 100} {
			report, err := verify(append(data[:size:size], make([]byte, zeros)...), table)
			if want := (size - first) / stepSize; err != nil || report.Steps != want || report.Incomplete == "" {
				t.Fatalf("cut at %d with %d zeros: %+v, %v, want %d steps", size, zeros, report, err, want)
			}
		}
	}
}

func TestDamageIsNeverTakenForDriftOrACut(t *testing.T) {
	data := newStudio(t, 1<<20).record(t, grid, walk(t, 4))
	for i := range len(data) - endSize {
		data[i] ^= 0x10
		if report, err := verify(data, table); err == nil {
			t.Fatalf("damage at %d gave %+v", i, report)
		}
		data[i] ^= 0x10
	}
}

func TestTheCapStopsTheRecordingAndNothingElse(t *testing.T) {
	const limit = fileCost + 1000
	s := newStudio(t, limit)
	data := s.record(t, grid, walk(t, 100))
	report, err := verify(data, table)
	if err != nil || report.Steps < 10 || !strings.Contains(report.Incomplete, "cap") || len(data) > limit {
		t.Errorf("%d bytes: %+v, %v", len(data), report, err)
	}
	if again := s.record(t, grid, walk(t, 1)); !bytes.Equal(again, data) || strings.Count(s.logged.String(), "level=ERROR") != 2 {
		t.Errorf("a later batch was recorded, or the log is\n%s", s.logged)
	}
	if _, err := NewRecorder(s.dir, limit, s.log); err == nil || !strings.Contains(err.Error(), "no room") {
		t.Errorf("a restart forgot the earlier recordings: %v", err)
	}
}

type smallDisk struct {
	io.WriteCloser
	room int
}

func (d *smallDisk) Write(data []byte) (int, error) {
	n, err := d.WriteCloser.Write(data[:min(len(data), d.room)])
	if d.room -= n; n < len(data) {
		d.room, err = 1000, syscall.ENOSPC // and then someone makes room
	}
	return n, err
}

func TestAFullDiskStopsTheRecordingLoudly(t *testing.T) {
	s := newStudio(t, 1<<20)
	s.create = func(path string) (io.WriteCloser, error) {
		file, err := createNew(path)
		return &smallDisk{file, 1000}, err
	}
	report, err := verify(s.record(t, grid, walk(t, 100)), table)
	if err != nil || report.Steps < 10 || report.Incomplete == "" {
		t.Errorf("%+v, %v", report, err)
	}
	if log := s.logged.String(); strings.Count(log, "level=ERROR") != 1 || !strings.Contains(log, syscall.ENOSPC.Error()) {
		t.Errorf("the log is\n%s", log)
	}
}

func TestATakenNameIsLeftAlone(t *testing.T) {
	s := newStudio(t, 1<<20)
	var taken string
	s.create = func(path string) (io.WriteCloser, error) {
		if taken == "" {
			taken = path
			_ = os.WriteFile(path, []byte("mine"), 0o600) // checked below
		}
		return createNew(path)
	}
	s.record(t, grid, walk(t, 1))
	files, err := os.ReadDir(s.dir)
	if mine, _ := os.ReadFile(taken); string(mine) != "mine" || len(files) != 2 || err != nil {
		t.Errorf("the file holds %q, among %v", mine, files)
	}
}

// The sample must never be made anew: it stands for what users have stored.
func TestAStoredRecordingStillReplays(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.mgrec")
	check(t, err)
	if report, err := verify(data, table); err != nil || report.State != nil || report.Steps != 20 || report.Episodes != 6 {
		t.Errorf("%+v, %v", report, err)
	}
}

// FuzzRecording seals the records it is given, so that what lies behind the checksums is reached.
func FuzzRecording(f *testing.F) {
	for _, m := range []protocol.Make{smallRoom(2, protocol.SameStep), grid} {
		records, err := newRecordReader(bytes.NewReader(newStudio(f, 1<<20).record(f, m, walk(f, 1))))
		check(f, err)
		var parts [3][]byte
		for i := range parts {
			kind, content, err := records.next()
			check(f, err)
			parts[i] = append([]byte{kind}, content...)
		}
		f.Add(parts[0], parts[1], parts[2], []byte{})
	}
	f.Fuzz(func(t *testing.T, header, begin, step, tail []byte) {
		data := append([]byte(magic), formatVersion)
		for _, record := range [][]byte{header, begin, step} {
			data = append(data, seal(append(make([]byte, recordHead), record...))...)
		}
		replay, err := Open(bytes.NewReader(append(data, tail...)), table, server.Limits{BatchSize: 4, FramePixels: 1000})
		if err != nil {
			return
		}
		defer replay.Close()
		replay.Keep = 1
		if report, err := replay.Verify(); err == nil && report.Episodes > 0 {
			if err := replay.WriteGIF(io.Discard, Shot{View: envs.CameraView, Size: image.Pt(8, 6)}, 25); err != nil {
				t.Errorf("an episode that was played cannot be exported: %v", err)
			}
		}
	})
}
