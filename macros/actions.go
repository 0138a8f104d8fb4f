// Package macros sorts an environment's actions into categories by watching what they do to the
// observation, and draws the macro-actions that make sense for those categories.
package macros

// Kind says what comes of repeating an action.
type Kind string

// The kinds of action.
const (
	Stationary Kind = "stationary" // the observation stops changing, as when walking into a corner
	Periodic   Kind = "periodic"   // the observation comes round again, as when turning
	Final      Kind = "final"      // the episode ends at once
	Other      Kind = "other"
)

// None stands for no action.
const None = -1

// Action is what is known of one action.
type Action struct {
	Kind Kind `json:"kind"`
	// Inverse is the action that undoes this one, or None.
	Inverse int `json:"inverse"`
	// Longest is the length of the longest useful macro-action: a periodic action's period,
	// or how long another kind goes on changing the observation.
	Longest int `json:"longest"`
}

// Actions describes each action of an environment, by number.
type Actions []Action
