//go:build g3n

package main

import (
	"log"

	"github.com/mashgym/mashgym/world3d/g3nrender"
)

func init() {
	var err error
	if config.Renderer, err = g3nrender.Renderer(); err != nil {
		log.Fatal(err)
	}
}
