package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"

	"github.com/mashgym/mashgym/internal/atomicfile"
	"github.com/mashgym/mashgym/internal/policyfile"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
)

const defaultEnv = "BlueThenRed-v0"

// envFlags say which environment to play. They override what a policy file says.
type envFlags struct {
	Env    string   `placeholder:"ID" help:"Environment, from 'envserver list'. The default is the policy's own, or BlueThenRed-v0."`
	Option []string `placeholder:"KEY=VALUE" sep:"none" help:"An option of the environment, such as map=TwoRooms. Repeat it for more."`
	Level  string   `placeholder:"FILE" type:"existingfile" help:"Play this level file."`
}

// request builds the request for a batch, starting from a policy file's environment if there is one.
func (f envFlags) request(file *policyfile.File, numEnvs int) (protocol.Make, error) {
	given := map[string]any{}
	for _, option := range f.Option {
		key, value, ok := strings.Cut(option, "=")
		if !ok || key == "" {
			return protocol.Make{}, fmt.Errorf("--option takes KEY=VALUE, not %q", option)
		}
		given[key] = optionValue(value)
	}
	if f.Level != "" {
		text, err := os.ReadFile(f.Level)
		if err != nil {
			return protocol.Make{}, err
		}
		given["level"] = string(text)
	}
	request := protocol.Make{Env: cmp.Or(f.Env, defaultEnv), NumEnvs: numEnvs, Options: map[string]any{}}
	if file != nil {
		request.Env = cmp.Or(f.Env, file.Env)
		maps.Copy(request.Options, file.Options)
		// A map or level belongs to its task, and either replaces the other.
		if request.Env != file.Env || given["map"] != nil || given["level"] != nil {
			delete(request.Options, "map")
			delete(request.Options, "level")
		}
	}
	maps.Copy(request.Options, given)
	return request, nil
}

// optionValue reads a number, a boolean or a list as JSON does, and anything else as text.
func optionValue(text string) any {
	var parsed policyfile.Options
	if !json.Valid([]byte(text)) || json.Unmarshal([]byte(`{"":`+text+`}`), &parsed) != nil {
		return text
	}
	return parsed[""]
}

// targetFlags are all that a command needs to reach one environment.
type targetFlags struct {
	serverFlags
	envFlags
}

// connect makes a batch of the environment. The file may be nil.
func (f targetFlags) connect(ctx context.Context, file *policyfile.File, numEnvs int) (*session, error) {
	request, err := f.request(file, numEnvs)
	if err != nil {
		return nil, err
	}
	return f.open(ctx, request)
}

// resultFlags are the flags of a command that prints a seeded result.
type resultFlags struct {
	Seed uint64 `default:"1" help:"Seed of the run. One seed gives one result."`
	JSON bool   `name:"json" help:"Print the result as one JSON object."`
}

// print writes a result to standard output, as JSON or as the text.
func (f resultFlags) print(result any, text string) error {
	if f.JSON {
		return json.NewEncoder(os.Stdout).Encode(result)
	}
	_, err := fmt.Println(text)
	return err
}

// checkOutputs refuses a path that cannot be written before any work is done for it. It skips empty ones.
func checkOutputs(paths ...string) error {
	for _, path := range paths {
		if path == "" {
			continue
		}
		if err := atomicfile.Write(path, func(io.Writer) error { return errOnlyChecking }); !errors.Is(err, errOnlyChecking) {
			return err
		}
	}
	return nil
}

var errOnlyChecking = errors.New("only checking")

func scoreText(s play.Score) string {
	return fmt.Sprintf("success %.1f%%, mean return %.2f, mean length %.0f over %d episodes",
		100*s.SuccessRate, s.MeanReturn, s.MeanLength, s.Episodes)
}
