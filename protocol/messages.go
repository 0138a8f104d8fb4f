package protocol

// Path is where a server speaks this version of the protocol.
const Path = "/v1"

// The ops.
const (
	OpList     = "list"
	OpMake     = "make"
	OpReset    = "reset"
	OpStep     = "step"
	OpDescribe = "describe"
	OpRender   = "render"
	OpSnapshot = "snapshot"
	OpRestore  = "restore"
	OpAnnotate = "annotate"
	OpShare    = "share"
)

// Listing is the reply to list.
type Listing struct {
	Envs    []EnvInfo `msgpack:"envs" json:"envs"`
	Version string    `msgpack:"version" json:"version"`
}

// EnvInfo is one environment that a server offers.
type EnvInfo struct {
	ID          string   `msgpack:"id" json:"id"`
	Description string   `msgpack:"description" json:"description"`
	Maps        []string `msgpack:"maps" json:"maps"`
	// Options names every option, with its default.
	Options Options `msgpack:"options" json:"options"`
}

// Made is the reply to make.
type Made struct {
	ActionSpace      Space     `msgpack:"action_space"`
	ObservationSpace Space     `msgpack:"observation_space"`
	Options          Options   `msgpack:"options"`
	Layout           string    `msgpack:"layout"`
	NumEnvs          int       `msgpack:"num_envs"`
	Autoreset        Autoreset `msgpack:"autoreset"`
	ActionNames      []string  `msgpack:"action_names"`
	// Views lists what render accepts.
	Views []string `msgpack:"views"`
}

// Description says what each feature is. It is for people and reports, not for learners.
type Description struct {
	Heuristics []string `msgpack:"heuristics"`
	// Heuristic, X and Y have one entry for each feature. The origin is top left.
	Heuristic Tensor `msgpack:"heuristic"`
	X         Tensor `msgpack:"x"`
	Y         Tensor `msgpack:"y"`

	Width       int      `msgpack:"width"`
	Height      int      `msgpack:"height"`
	ActionNames []string `msgpack:"action_names"`
}

// Rendered is the reply to render.
type Rendered struct {
	Image Tensor `msgpack:"image"`
}

// Snapshots is the reply to snapshot.
type Snapshots struct {
	States [][]byte `msgpack:"states"`
}

// Annotation is what an agent tells whoever watches it. A nil field leaves the last one standing.
type Annotation struct {
	// Groups are sets of features, for the whole batch.
	Groups []Group `msgpack:"groups"`

	// These have one entry for each environment.
	Text   []string    `msgpack:"text"`
	Active []int       `msgpack:"active"` // the index of the group being pursued, or -1
	Scores [][]float64 `msgpack:"scores"` // one for each action, or nil
}

// Group is a named set of features.
type Group struct {
	Name     string `msgpack:"name"`
	Features []int  `msgpack:"features"`
}
