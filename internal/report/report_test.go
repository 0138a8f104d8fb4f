package report

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/internal/browsertest"
	"github.com/mashgym/mashgym/internal/train"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

const markup = `</script><img id="injected">`

// renamed gives the first action a name that would be markup.
type renamed struct{ Client }

func (r renamed) Describe() (*protocol.Description, error) {
	d, err := r.Client.Describe()
	if err == nil {
		d.ActionNames = append([]string{markup}, d.ActionNames[1:]...)
	}
	return d, err
}

func writeReport(t *testing.T, path string, request protocol.Make, steps int, failure error) {
	request.NumEnvs = train.NumEnvs
	batch, err := server.NewBatch(catalog.All(envs.Config{}), request)
	if err != nil {
		t.Fatal(err)
	}
	defer batch.Close()
	result, err := train.Run(batch, train.Config{Settings: train.Settings{Steps: steps}, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	result.Failure = failure
	if err := Write(path, renamed{batch}, result, play.Score{Episodes: 200, SuccessRate: 0.985}, 1); err != nil {
		t.Fatal(err)
	}
}

// Each check is a JavaScript condition. They run in order on one page.
func TestInChromium(t *testing.T) {
	const prelude = `
		const all = selector => [...document.querySelectorAll(selector)], text = selector => all(selector).map(e => e.innerText).join("\n");
		const seek = index => { position.value = index; position.dispatchEvent(new Event("input")); return true; };
		// The mean x of the cells, in every group's field, that vote for an action.
		const centre = name => {
			const xs = all(".group:not(:last-child) g").filter(g => g.textContent.startsWith(name)).map(g => g.transform.baseVal[0].matrix.e);
			return xs.reduce((a, b) => a + b) / xs.length;
		};`
	browser, folder := browsertest.Start(t), t.TempDir()
	site := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer site.Close()
	for name, c := range map[string]struct {
		request protocol.Make
		steps   int
		failure error
		checks  []string
	}{
		"learned": {protocol.Make{Env: "BlueThenRed-v0", Options: map[string]any{"features": 2000}}, 100_000, nil, []string{
			`text("#success") == "98.5%" && all(".failure").length == 0`,
			`/turn left\s+periodic\s+60\s+turn right/.test(text("#actions"))`,
			`text("#actions").includes(` + fmt.Sprintf("%q", markup) + `)`,
			`/\(blue\)/.test(text(".group h2")) && /\(red\)/.test(text(".group h2"))`,
			`centre("turn left") < 250 && centre("turn right") > 350`,
			`/\(blue\).*\(red\)/s.test(text("#tree .chosen"))`,
			`all("img").every(image => image.naturalWidth > 100)`,
			`text("#step") == "0" && /blue/.test(text("#subgoal"))`,
			`(first = camera.src, seek(position.max)) && camera.src != first && /red/.test(text("#subgoal"))`,
			`text("#episode h2").includes("success, return " + text("#return") + " in " + text("#step") + " steps")`,
		}},
		"failed, with no pixels": {protocol.Make{Env: "Letters-v0"}, 2000, errors.New(markup), []string{
			`text(".failure") == ` + fmt.Sprintf("%q", markup),
			`text(".group").includes("in the observation's order")`,
			`camera.naturalWidth > 100 && all("#top")[0].hidden`,
		}},
	} {
		file := strings.Fields(name)[0] + ".html"
		writeReport(t, filepath.Join(folder, file), c.request, c.steps, c.failure)
		if err := chromedp.Do(browser, chromedp.Navigate(site.URL+"/"+file)); err != nil {
			t.Fatal(err)
		}
		for _, check := range append(c.checks, `all("#injected").length == 0`, `all("[src], [href]").every(e => e.src.startsWith("data:"))`) {
			if ok, err := chromedp.Run(browser, chromedp.Evaluate[bool]("{"+prelude+"Boolean("+check+")}")); !ok {
				t.Errorf("%s: not true: %s: %v", name, check, err)
			}
		}
	}
}
