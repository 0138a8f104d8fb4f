package viewer

import (
	"context"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/mashgym/mashgym/internal/browsertest"
	"github.com/mashgym/mashgym/protocol"
)

var screenshots = flag.String("screenshots", "", "a folder to save the browser's screenshots in")

// tab is the page, open in Chromium.
type tab struct {
	t     *testing.T
	ctx   context.Context
	close func()
}

// openTab also fails the test on anything in the console, such as an exception or a blocked file.
func openTab(t *testing.T, browser context.Context, address string) *tab {
	ctx, closeTab := chromedp.NewContext(browser)
	p, quiet := &tab{t: t, ctx: ctx}, make(chan struct{})
	p.do(chromedp.EmulateViewport(1440, 900))
	console := chromedp.Console(ctx)
	go func() {
		defer close(quiet)
		for line, err := range console {
			if err == nil {
				t.Errorf("in the console: %v", line)
			}
		}
	}()
	p.close = func() { closeTab(); <-quiet }
	t.Cleanup(func() {
		if t.Failed() && ctx.Err() == nil {
			p.photograph("failure")
		}
		p.close()
	})
	p.do(chromedp.Navigate(address))
	return p
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	check(p.t, chromedp.Do(p.ctx, steps...))
}

// until waits for a JavaScript condition, in which $ is querySelector and pixels counts those
// of a canvas that have a colour.
func (p *tab) until(condition string) {
	p.t.Helper()
	script := `{
		const $ = (selector) => document.querySelector(selector);
		const pixels = (id, colour) => {
			const copy = new OffscreenCanvas($(id).width, $(id).height).getContext("2d");
			copy.drawImage($(id), 0, 0);
			const {data} = copy.getImageData(0, 0, $(id).width, $(id).height);
			let count = 0;
			for (let i = 0; i < data.length; i += 4) count += (data[i] << 16 | data[i + 1] << 8 | data[i + 2]) === colour;
			return count;
		};
		Boolean(` + condition + `) }`
	eventually(p.t, condition, func() bool { return must(chromedp.Run(p.ctx, chromedp.Evaluate[bool](script))) })
}

func (p *tab) says(selector, text string) {
	p.t.Helper()
	p.until(fmt.Sprintf("$(%q)?.checkVisibility() && $(%[1]q).textContent.includes(%q)", selector, text))
}

func (p *tab) choose(selector, value string) {
	p.t.Helper()
	p.until(fmt.Sprintf(`($(%q).value = %q) && $(%[1]q).dispatchEvent(new Event("change"))`, selector, value))
}

func (p *tab) photograph(name string) {
	if *screenshots != "" {
		check(p.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), must(chromedp.Run(p.ctx, chromedp.CaptureScreenshot())), 0o644))
	}
}

func TestInChromium(t *testing.T) {
	browser := browsertest.Start(t)
	tests := map[string]func(*testing.T, *rig, *tab){"control": control}
	if !testing.Short() {
		tests["follow"], tests["play"] = follow, play
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, `a&b"</script>`)
			test(t, r, openTab(t, browser, r.PageURL()+"?token="+url.QueryEscape(r.token)))
		})
	}
}

func follow(t *testing.T, r *rig, p *tab) {
	p.says("#empty", r.URL())
	p.photograph("empty")
	c, _ := r.connect(taught(3, protocol.NextStep))
	p.says("#batches", "3 envs")
	p.says("#status", "live")
	p.choose("#index", "2")
	eventually(t, "the tap is turned", func() bool {
		batches, _ := r.hub.live()
		tap := (*batches[0].taps.Load())[0]
		tap.mu.Lock()
		defer tap.mu.Unlock()
		return tap.index == 2
	})

	result, steps := must(c.Reset(protocol.Reset{})), 0
	for ; steps == 0 || result.Reward[2] != 5; steps++ {
		result = must(c.Step(result.Info["teacher_action"].Ints()))
	}
	p.says("#steps", fmt.Sprint(steps))
	p.says("#return", "5")
	p.says("#last-action", "forward")
	p.until(`pixels("#top", 0x22d3ee) > 50 && pixels("#rewards", 0x3ddc97) > 50 && pixels("#features", 0x4c8dff) > 50`)

	const markup = `<img src=x onerror="console.error(1)">`
	var lit []int
	for i, value := range result.Obs.Row(2) {
		if value == 255 {
			lit = append(lit, i)
		}
	}
	check(t, c.Annotate(protocol.Annotation{
		Groups: []protocol.Group{{Name: "<b>empty"}, {Name: markup, Features: lit}},
		Text:   []string{"", "", markup}, Active: []int{-1, -1, 1}, Scores: [][]float64{nil, nil, {0.25, -1, 0.75, 0}},
	}))
	p.says("#text", markup)
	p.says("#groups .active", markup)
	p.says("#actions .best", "turn left0.75")
	p.until(`!$("main img, #groups b") && pixels("#camera", 0xf472b6) > 50`)
	p.photograph("follow")
	p.do(chromedp.Click("#groups .active"))
	p.until(`pixels("#camera", 0xf472b6) === 0`)

	c.Close()
	p.says("#status", "client left")
	r.connect(protocol.Make{Env: "Gridworld-v0"})
	p.says("#title", "Gridworld-v0")
	p.until(`$("#camera").checkVisibility() && !$("#top").checkVisibility() && !$("#features").checkVisibility() && !$("#groups button")`)
	p.photograph("gridworld")
	r.connect(protocol.Make{Env: "Blind-v0"})
	p.do(chromedp.Click("#batches button:nth-child(2)"))
	p.says("#observation", "uint8 [182]")
	p.until(`!$("#camera").checkVisibility()`)
	p.photograph("no-picture")
}

func control(t *testing.T, r *rig, p *tab) {
	c, _ := r.connect(taught(1, protocol.NextStep))
	p.says("#status", "live")
	p.do(chromedp.Click("#pause"))
	p.says("#status", "paused")
	done := stepping(c, 100)
	expectHeld(t, done, 100*time.Millisecond)
	p.do(chromedp.Click("#step"), chromedp.KeyEvent("."))
	expectSteps(t, done, 2)
	p.says("#steps", "2")
	expectHeld(t, done, 100*time.Millisecond)

	p.choose("#rate", "5")
	start := time.Now()
	p.do(chromedp.KeyEvent(" "))
	if expectSteps(t, done, 3); time.Since(start) < 400*time.Millisecond {
		t.Errorf("three steps at five a second took %v", time.Since(start))
	}
	p.do(chromedp.KeyEvent(" "))
	p.says("#status", "paused")
	p.close()
	expectSteps(t, done, 95)
}

func play(t *testing.T, _ *rig, p *tab) {
	p.until(`$("#play-env").length`)
	p.choose("#play-env", "CorrectPillar-v0")
	p.choose("#play-map", "TwoRooms")
	p.do(chromedp.Click("#play-start"))
	p.says("#options", "map=TwoRooms")
	p.do(chromedp.KeyEvent(strings.Repeat(kb.ArrowUp, 4) + kb.ArrowLeft))
	p.says("#last-action", "turn left")
	p.do(chromedp.Click("#actions button:last-child"))
	p.says("#last-action", "turn right")
	p.until(`$("#steps").textContent >= 6`)
	p.photograph("play")
	p.do(chromedp.KeyEvent("r"))
	p.says("#last-action", "none")

	broken := filepath.Join(t.TempDir(), "broken.yaml")
	check(t, os.WriteFile(broken, []byte("\nnonsense: 1"), 0o644))
	p.do(chromedp.SetUploadFiles("#play-level", []string{broken}), chromedp.Click("#play-start"))
	p.says("#error", "line 2")
	p.do(chromedp.SetUploadFiles("#play-level", []string{must(filepath.Abs("../examples/levels/maze.yaml"))}), chromedp.Click("#play-start"))
	p.says("#options", "level (custom)")
	p.says("#status", "playing")
	p.photograph("level")
}
