//go:build g3n && !linux

package g3nrender

import (
	"errors"

	"github.com/mashgym/mashgym/envs"
)

// Renderer is only for Linux. Show works everywhere.
func Renderer() (envs.Renderer, error) {
	return envs.Renderer{}, errors.New("the g3n renderer draws observations through EGL, on Linux only: use --renderer cpu")
}
