// Package catalog is the one table of built-in environments.
package catalog

import (
	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/gridworld"
	"github.com/mashgym/mashgym/envs/letters"
)

// All lists every built-in environment. A program that serves its own appends to it.
func All(config envs.Config) []envs.Spec {
	return append(envs.Worlds(config), gridworld.Spec(), letters.Spec())
}
