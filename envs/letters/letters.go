// Package letters is the Letters-v0 environment.
package letters

import (
	"errors"

	"github.com/mashgym/mashgym/envs"
)

// Spec is the environment's row in the table.
func Spec() envs.Spec {
	return envs.Spec{ID: "Letters-v0", Open: func(map[string]any, envs.Limits) (*envs.Family, error) {
		return nil, errors.ErrUnsupported
	}}
}
