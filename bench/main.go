// Command bench measures mashgym beside its peers, and prints one table and the targets.
// Run it with make bench, on an otherwise idle machine.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"time"

	"github.com/alecthomas/kong"

	"github.com/mashgym/mashgym/world3d/raycast"
)

// settings are the same for every measurement of a run.
type settings struct {
	Only    *regexp.Regexp `default:"." help:"Run the sections whose titles match, such as 'targets'."`
	Time    time.Duration  `default:"120ms" help:"Length of one repeat. Subjects outside this process get twice as long."`
	Repeats int            `default:"5" help:"Repeats of each measurement."`
	Python  string         `default:".venv/bin/python" help:"A Python that has mashgym and bench/requirements.txt."`
	Bin     string         `default:"bin" help:"Folder with the commands, and with this one built as bench-purego and bench-g3n."`

	// This program runs itself for the other builds and for the echo server.
	Measure string `hidden:""`
	Echo    bool   `hidden:""`
}

func main() {
	var s settings
	command := kong.Parse(&s, kong.Description("Measure mashgym beside its peers."))
	command.FatalIfErrorf(s.run())
}

func (s *settings) run() error {
	if s.Echo {
		return serveEcho()
	}
	if s.Measure != "" {
		var t trial
		if err := json.Unmarshal([]byte(s.Measure), &t); err != nil {
			return err
		}
		rates, err := s.inProcess(t)
		if err != nil {
			return err
		}
		return json.NewEncoder(os.Stdout).Encode(rates)
	}

	fmt.Printf("%s/%s, %d cores, %s, %s kernels. Medians of %d, with half the range.\n\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), raycast.Kernels(), s.Repeats)
	t := newTable(s)
	for _, section := range sections {
		if s.Only.MatchString(section.title) {
			t.heading = section.title
			section.run(t)
		}
	}
	return t.finish()
}
