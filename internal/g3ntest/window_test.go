//go:build g3n && linux

package g3ntest

import (
	"encoding/binary"
	"flag"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/internal/atomicfile"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

var screenshots = flag.String("screenshots", "", "a folder to save the window's screenshots in")

// screen is an Xvfb display that the window just fills.
type screen struct {
	t    *testing.T
	env  []string
	file string
}

func newScreen(t *testing.T) *screen {
	folder := t.TempDir()
	xvfb := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-screen", "0", "960x720x24", "-nolisten", "tcp", "-nocursor", "-fbdir", folder)
	return &screen{t, []string{"DISPLAY=:" + firstLine(t, start(t, xvfb))}, filepath.Join(folder, "Xvfb_screen0")}
}

func (s *screen) press(keys ...string) {
	s.t.Helper()
	for _, key := range keys {
		xdotool := exec.Command("xdotool", "key", "--delay", "0", key)
		xdotool.Env = s.env
		check(s.t, xdotool.Run())
		time.Sleep(30 * time.Millisecond) // GLFW drops closer presses as echoes or auto-repeat
	}
}

// picture reads Xvfb's XWD file, which ends with the pixels as blue, green, red and a spare byte.
func (s *screen) picture() *image.RGBA {
	file, err := os.ReadFile(s.file)
	check(s.t, err)
	picture := image.NewRGBA(image.Rect(0, 0, int(binary.BigEndian.Uint32(file[16:])), int(binary.BigEndian.Uint32(file[20:]))))
	pixels := file[len(file)-len(picture.Pix):]
	for i := 0; i < len(pixels); i += 4 {
		copy(picture.Pix[i:], []byte{pixels[i+2], pixels[i+1], pixels[i], 255})
	}
	return picture
}

func (s *screen) until(name string, shows func(*image.RGBA) bool) {
	s.t.Helper()
	deadline := time.Now().Add(time.Minute)
	for !shows(s.picture()) && time.Now().Before(deadline) {
		time.Sleep(200 * time.Millisecond)
	}
	if *screenshots != "" {
		check(s.t, atomicfile.Write(filepath.Join(*screenshots, name+".png"), func(w io.Writer) error { return png.Encode(w, s.picture()) }))
	}
	if time.Now().After(deadline) {
		s.t.Fatalf("the window never showed %s", name)
	}
}

// cameraOf matches the CPU renderer's picture of a batch, between the caption and the help.
func cameraOf(t *testing.T, b *server.Batch, index int) func(*image.RGBA) bool {
	want, err := b.Env(index).(envs.Drawer).Draw(envs.CameraView, image.Pt(960, 720))
	check(t, err)
	return func(got *image.RGBA) bool {
		from, to, sum := want.PixOffset(0, 80), want.PixOffset(0, 660), 0
		for i := from; i < to; i += 4 {
			sum += int(max(got.Pix[i], want.Pix[i]) - min(got.Pix[i], want.Pix[i]))
		}
		return sum < 2*(to-from)/4
	}
}

// overview matches a picture with a trail, an avatar and a view cone.
func overview(picture *image.RGBA) bool {
	var trail, avatar, cone int
	for i := 0; i < len(picture.Pix); i += 4 {
		switch c := (color.RGBA{R: picture.Pix[i], G: picture.Pix[i+1], B: picture.Pix[i+2]}); {
		case c == color.RGBA{R: 48, G: 212, B: 220}:
			trail++
		case c.R > 180 && c.G > 130 && c.B < 60:
			avatar++
		case c.R > c.G && c.G > c.B && c.B > 70 && c.R-c.B > 50:
			cone++
		}
	}
	return trail > 20 && avatar > 20 && cone > 200
}

// twin is a batch in this process that goes the same way as the one in the window.
func twin(t *testing.T, m protocol.Make, seed uint64) (*server.Batch, *protocol.Result) {
	b, err := server.NewBatch(catalog.All(envs.Config{}), m)
	check(t, err)
	t.Cleanup(b.Close)
	result, err := b.Reset(protocol.Seeded(seed, b.Spec().NumEnvs))
	check(t, err)
	return b, result
}

func TestPlay(t *testing.T) {
	const path = "../../examples/levels/three-colours.yaml"
	level, err := os.ReadFile(path)
	check(t, err)
	s := newScreen(t)
	b, _ := twin(t, protocol.Make{Env: "BlueThenRed-v0", Options: map[string]any{"level": level}}, 4)
	play := command(t, s.env, "envserver", "play", "--level", path, "--seed", "4")
	start(t, play)
	s.until("play-start", cameraOf(t, b, 0))

	s.press("Left", "Up", "Left", "Down", "Right", "Up")
	for _, action := range []int{2, 0, 2, 1, 3, 0} {
		_, err := b.Step([]int{action})
		check(t, err)
	}
	s.until("play-moved", cameraOf(t, b, 0))

	s.press("r")
	_, err = b.Reset(protocol.Reset{})
	check(t, err)
	s.until("play-next-episode", cameraOf(t, b, 0))
	s.press("Escape")
	check(t, play.Wait())
}

func TestWindowFollowsAndPausesAnAgent(t *testing.T) {
	s := newScreen(t)
	address := serve(t, s.env, "--window", "--renderer", "g3n")
	m := protocol.Make{Env: "BlueThenRed-v0", NumEnvs: 2, Options: map[string]any{"map": "TwoRooms", "teacher": true}}
	b, result := twin(t, m, 3)
	c, err := protocol.Dial(t.Context(), address)
	check(t, err)
	defer c.Close()
	_, err = c.Make(m)
	check(t, err)
	_, err = c.Reset(protocol.Seeded(3, 2))
	check(t, err)
	s.until("follow-start", cameraOf(t, b, 0))
	s.press("Right")
	s.until("follow-second", cameraOf(t, b, 1))

	for range 60 {
		actions := result.Info["teacher_action"].Ints()
		_, err = c.Step(actions)
		check(t, err)
		result, err = b.Step(actions)
		check(t, err)
	}
	s.until("follow-moved", cameraOf(t, b, 1))
	s.press("space", "Tab")
	s.until("follow-orbit", overview)

	stepped := make(chan error)
	go func() { _, err := c.Step([]int{0, 0}); stepped <- err }()
	select {
	case err := <-stepped:
		t.Fatalf("the client was not paused (error %v)", err)
	case <-time.After(300 * time.Millisecond):
	}
	s.press("period")
	check(t, <-stepped)

	s.press("Escape") // which releases the client, and leaves the server running
	_, err = c.Step([]int{0, 0})
	check(t, err)
}
