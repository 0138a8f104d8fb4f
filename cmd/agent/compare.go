package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/mashgym/mashgym/internal/improve"
	"github.com/mashgym/mashgym/internal/policyfile"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/racing"
)

// raceFlags are the settings of a race.
type raceFlags struct {
	Risk   float64       `default:"0.05" help:"Greatest chance of any wrong conclusion in the whole run."`
	Margin float64       `help:"Difference in mean return too small to matter. The default is a fiftieth of the bound."`
	Bound  float64       `help:"Cut each difference in return to this size. The default is the spread of earlier returns."`
	Method racing.Method `default:"betting" enum:"betting,hoeffding" help:"Confidence bound: ${enum}."`
}

func (f raceFlags) config(seed uint64) racing.Config {
	return racing.Config{Seed: seed, Risk: f.Risk, Margin: f.Margin, Bound: f.Bound, Method: f.Method}
}

type compareCmd struct {
	A        string `arg:"" help:"A policy file, 'random', or 'constant:N' to take action N always."`
	B        string `arg:"" help:"Its rival, in the same form."`
	MaxPairs int    `default:"20000" help:"Most seeds to race on before giving up undecided."`
	raceFlags
	targetFlags
	resultFlags
}

type compareResult struct {
	A    string  `json:"a"`
	B    string  `json:"b"`
	Env  string  `json:"env"`
	Risk float64 `json:"risk"`
	racing.Comparison
}

func (c *compareCmd) Help() string {
	return `Examples:

  agent compare policy.json improved.json
  agent compare policy.json improved.json --option map=TwoRooms --risk 0.01 --margin 0.5
  agent compare letters.json constant:7`
}

func (c *compareCmd) Run(ctx context.Context) error {
	a, err := readRival(c.A)
	if err != nil {
		return err
	}
	b, err := readRival(c.B)
	if err != nil {
		return err
	}
	request, err := c.commonGround(a.file, b.file)
	if err != nil {
		return err
	}
	batch, err := c.open(ctx, request)
	if err != nil {
		return err
	}
	defer batch.Close()
	policyA, err := a.policy(batch.Spec())
	if err != nil {
		return fmt.Errorf("%s: %w", c.A, err)
	}
	policyB, err := b.policy(batch.Spec())
	if err != nil {
		return fmt.Errorf("%s: %w", c.B, err)
	}
	bar := newProgress("racing", -1)
	counted := func(seed uint64) play.Player {
		_ = bar.Add(1)
		return policyA(seed)
	}
	comparison, err := improve.Compare(batch, counted, policyB, c.config(c.Seed), c.MaxPairs)
	_ = bar.Finish()
	if err != nil {
		return err
	}
	result := compareResult{c.A, c.B, request.Env, c.Risk, comparison}
	return c.print(result, result.text())
}

// commonGround is the environment of the policy files, on which they must agree once the flags
// have had their say: otherwise the verdict would depend on which was named first.
func (c *compareCmd) commonGround(a, b *policyfile.File) (protocol.Make, error) {
	first, err := c.request(cmp.Or(a, b), evalEnvs)
	if err != nil {
		return first, err
	}
	second, err := c.request(cmp.Or(b, a), evalEnvs)
	if err != nil {
		return first, err
	}
	if first.Env != second.Env {
		return first, fmt.Errorf("%s is for %s and %s for %s: choose with --env", c.A, first.Env, c.B, second.Env)
	}
	for _, key := range slices.Sorted(maps.Keys(second.Options)) {
		if value, set := first.Options[key]; set && !reflect.DeepEqual(value, second.Options[key]) {
			return first, fmt.Errorf("%s and %s differ in the option %s: choose with --option or --level", c.A, c.B, key)
		}
	}
	maps.Copy(first.Options, second.Options)
	return first, nil
}

func (r compareResult) text() string {
	verdict := map[racing.Verdict]string{
		racing.ABetter:      fmt.Sprintf("%s is better than %s", r.A, r.B),
		racing.BBetter:      fmt.Sprintf("%s is better than %s", r.B, r.A),
		racing.WithinMargin: fmt.Sprintf("%s and %s are within %.3g of each other", r.A, r.B, r.Margin),
		racing.Undecided:    "undecided: raise --max-pairs or --margin",
	}[r.Verdict]
	text := fmt.Sprintf("%s (risk %g)\nmean return over %d paired episodes of %s: %s %.2f, %s %.2f\ndifference %+.2f, between %+.2f and %+.2f",
		verdict, r.Risk, r.Pairs, r.Env, r.A, r.MeanA, r.B, r.MeanB, r.Difference(), r.Low, r.High)
	if r.Cut > 0 {
		text += fmt.Sprintf(" with %d cut to the bound of %.3g", r.Cut, r.Bound)
	}
	return text
}

// rival is a policy file or a baseline.
type rival struct {
	file   *policyfile.File // nil for a baseline
	policy func(protocol.Spec) (play.Policy, error)
}

func readRival(name string) (rival, error) {
	if name == "random" {
		return rival{policy: func(spec protocol.Spec) (play.Policy, error) { return play.Random(spec.ActionSpace.N), nil }}, nil
	}
	if number, ok := strings.CutPrefix(name, "constant:"); ok {
		return rival{policy: func(spec protocol.Spec) (play.Policy, error) {
			action, err := strconv.Atoi(number)
			if err != nil || action < 0 || action >= spec.ActionSpace.N {
				return nil, fmt.Errorf("the actions of %s are 0 to %d", spec.Env, spec.ActionSpace.N-1)
			}
			return func(uint64) play.Player { return play.Func(func([]byte, float32) int { return action }) }, nil
		}}, nil
	}
	file, err := policyfile.Load(name)
	return rival{file, file.Policy}, err
}
