package experiment

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/cespare/xxhash/v2"

	"github.com/mashgym/mashgym/internal/atomicfile"
	"github.com/mashgym/mashgym/internal/policyfile"
	"github.com/mashgym/mashgym/protocol"
)

// version is that of a run's file.
const version = 1

const (
	runsFolder     = "runs"
	policiesFolder = "policies"
)

var unsafeInNames = regexp.MustCompile(`[^A-Za-z0-9]+`)

// fileName is readable and safe on any system. Its hash keeps cases with similar names apart.
func (k key) fileName() string {
	name := unsafeInNames.ReplaceAllString(k.Case, "-")
	return fmt.Sprintf("%.80s_%08x_%s_%d.json", name, uint32(xxhash.Sum64String(k.Case)), k.Variant, k.Seed)
}

func target(spec protocol.Spec) string {
	// Printing a map sorts its keys.
	return fmt.Sprintf("%016x", xxhash.Sum64(fmt.Appendln(nil, spec.Env, spec.Options, spec.Layout)))
}

// ThisBuild is a hash of the running program. A version would miss a learner that is being edited.
func ThisBuild() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(path)
	return fmt.Sprintf("%016x", xxhash.Sum64(program)), err
}

// store writes the run last, since its file is what marks it as finished.
func (e Experiment) store(run *Run, policy *policyfile.File) error {
	data, err := json.Marshal(run)
	if err == nil {
		err = policy.Save(filepath.Join(e.Folder, policiesFolder, run.fileName()))
	}
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(e.Folder, runsFolder, run.fileName()), append(data, '\n'))
}

// load reads the folder's finished runs, and refuses any that the jobs must not be mixed with.
func (e Experiment) load(jobs []job) (map[key]*Run, error) {
	folder := filepath.Join(e.Folder, runsFolder)
	if err := errors.Join(os.MkdirAll(folder, 0o777), os.MkdirAll(filepath.Join(e.Folder, policiesFolder), 0o777)); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	targets := map[string]string{}
	for _, j := range jobs {
		targets[j.Name] = j.target
	}
	runs := map[key]*Run{}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" || entry.Name()[0] == '.' {
			continue // what a killed write or a file manager left
		}
		run, err := readRun(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		if run.Settings != e.Settings {
			return nil, fmt.Errorf("%s holds runs with the settings %+v, not %+v: use another folder", e.Folder, run.Settings, e.Settings)
		}
		if want, planned := targets[run.Case]; planned && run.Target != want {
			return nil, fmt.Errorf("%s holds runs of %s with other options or another level: use another folder", e.Folder, run.Case)
		}
		runs[run.key] = run
	}
	return runs, nil
}

func readRun(path string) (*Run, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var run Run
	switch err := json.Unmarshal(data, &run); {
	case run.Version > version:
		return nil, fmt.Errorf("%s has version %d, and this build reads up to %d", path, run.Version, version)
	case err != nil || run.Version < 1:
		return nil, fmt.Errorf("%s is damaged, or is not a run: delete it and the run is done again", path)
	}
	return &run, nil
}
