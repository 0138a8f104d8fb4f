// Package macros sorts an environment's actions into categories by watching what they do to the
// observation, and draws the macro-actions that make sense for those categories.
package macros

import (
	"fmt"
	"slices"
	"strings"
)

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

// unknown is an action of which nothing is known.
var unknown = Action{Other, None, 32}

// Unknown describes n actions of which nothing is known.
func Unknown(n int) Actions { return slices.Repeat(Actions{unknown}, n) }

// First returns the lowest action of a kind, or None.
func (as Actions) First(kind Kind) int {
	return slices.IndexFunc(as, func(a Action) bool { return a.Kind == kind })
}

// Undoes reports whether an action is the inverse of the last one, which may be None.
func (as Actions) Undoes(action, last int) bool { return last != None && as[last].Inverse == action }

// Stalls reports whether an action that has changed nothing will go on changing nothing.
func (as Actions) Stalls(action int) bool { return action != None && as[action].Kind == Stationary }

// String says what is known, as in "2 and 3 are inverse, period 60".
func (as Actions) String() string {
	var parts []string
	for i, a := range as {
		kind := map[Kind]string{
			Stationary: "stationary",
			Periodic:   fmt.Sprintf("period %d", a.Longest),
			Final:      "ends the episode",
		}[a.Kind]
		paired := a.Inverse != None && a.Inverse != i && as[a.Inverse].Inverse == i
		switch {
		case paired && a.Inverse < i: // said with its inverse
		case paired:
			parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%d and %d are inverse, %s", i, a.Inverse, kind), ", "))
		case kind != "":
			parts = append(parts, fmt.Sprintf("%d: %s", i, kind))
		}
	}
	if len(parts) == 0 {
		return "no action has a category"
	}
	return strings.Join(parts, "; ")
}
