package viewer

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/protocol"
)

// maxFeatures is the largest sample that a page is sent: every pair of a default frame, and more.
const maxFeatures = 250_000

// message is what a page is sent, as JSON. page/types.js describes it for the other side.
type message struct {
	Tasks   []taskInfo   `json:"tasks,omitzero"`
	Batches []batchInfo  `json:"batches,omitzero"`
	Subject *subjectInfo `json:"subject,omitzero"`
	Frame   *frame       `json:"frame,omitzero"`
	Error   string       `json:"error,omitzero"`
}

// command is what a page sends.
type command struct {
	Op           string
	Batch, Index int    // follow
	Pace                // pace
	Env, Map     string // play
	Level        []byte
	Seed         uint64
	Action       int // act
}

type taskInfo struct {
	ID     string   `json:"id"`
	Maps   []string `json:"maps"`
	Levels bool     `json:"levels"`
}

func describeTasks(specs []envs.Spec) []taskInfo {
	tasks := make([]taskInfo, len(specs))
	for i, spec := range specs {
		_, levels := spec.Defaults["level"]
		tasks[i] = taskInfo{spec.ID, spec.Maps, levels}
	}
	return tasks
}

type batchInfo struct {
	ID    int    `json:"id"`
	Env   string `json:"env"`
	Peer  string `json:"peer"`
	Envs  int    `json:"envs"`
	Steps int64  `json:"steps"`
}

func describeBatches(batches []*batch) []batchInfo {
	infos := make([]batchInfo, len(batches))
	for i, b := range batches {
		infos[i] = batchInfo{b.id, b.session.Spec.Env, b.session.Remote, b.session.Spec.NumEnvs, b.steps.Load()}
	}
	return infos
}

type subjectInfo struct {
	Batch    int          `json:"batch"`
	Index    int          `json:"index"`
	Env      string       `json:"env"`
	Options  []string     `json:"options"`
	Actions  []string     `json:"actions"`
	Features *featureInfo `json:"features,omitzero"`
	Pace     Pace         `json:"pace"`
}

type featureInfo struct {
	Heuristics []string `json:"heuristics"`
	Width      int      `json:"width"`
	Height     int      `json:"height"`
	Heuristic  []int    `json:"heuristic"`
	X          []int    `json:"x"`
	Y          []int    `json:"y"`
}

func showsFeatures(f *envs.Family) bool { return f.Features != nil && f.Features.Len <= maxFeatures }

func describeSubject(s *Subject, pace Pace) *subjectInfo {
	info := &subjectInfo{s.Batch, s.Index, s.ID, describeOptions(s.Family.Options, s.defaults), s.Family.Actions, nil, pace}
	if f := s.Family.Features; showsFeatures(s.Family) {
		info.Features = &featureInfo{f.Heuristics, f.Width, f.Height, make([]int, f.Len), make([]int, f.Len), make([]int, f.Len)}
		for i := range f.Len {
			info.Features.Heuristic[i], info.Features.X[i], info.Features.Y[i] = f.At(i)
		}
	}
	return info
}

// describeOptions gives the map and whatever differs from its default, but not the text of a level.
func describeOptions(options, defaults map[string]any) []string {
	described := []string{}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		switch text := fmt.Sprint(options[name]); {
		case options[name] == nil, name != "map" && text == fmt.Sprint(defaults[name]):
		case len(text) > 60 || name == "level":
			described = append(described, name+" (custom)")
		default:
			described = append(described, name+"="+text)
		}
	}
	return described
}

type frame struct {
	pictures
	Status   Status        `json:"status"`
	Action   int           `json:"action"`
	Steps    int           `json:"steps"`
	Partial  bool          `json:"partial"`
	Return   number        `json:"return"`
	Rewards  []number      `json:"rewards"`
	Episodes []episodeInfo `json:"episodes"`
	Text     string        `json:"text"`
	Active   int           `json:"active"`
	Scores   []float64     `json:"scores,omitempty"`
	Groups   []groupInfo   `json:"groups,omitzero"`
}

type episodeInfo struct {
	Return  number `json:"return"`
	Success bool   `json:"success"`
}

type groupInfo struct {
	Name     string `json:"name"`
	Features []int  `json:"features"`
}

func describeMoment(m *Moment) *frame {
	return &frame{
		Status: m.Status, Action: m.Action, Steps: m.Steps, Partial: m.Partial, Return: number(m.Return),
		Rewards:  each(m.Rewards, func(r float32) number { return number(r) }),
		Episodes: each(m.Episodes, func(e Episode) episodeInfo { return episodeInfo{number(e.Return), e.Success} }),
		Text:     m.Text, Active: m.Active, Scores: m.Scores,
	}
}

func describeGroups(groups []protocol.Group) []groupInfo {
	return each(groups, func(g protocol.Group) groupInfo { return groupInfo(g) })
}

// each converts a list. The result is never nil, which JSON would write as null.
func each[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// number is null where JSON has no way to write it: a faulty environment's reward may be NaN.
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(n), 'g', 7, 64), nil
}
