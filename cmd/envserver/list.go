package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/server"
)

type listCmd struct {
	JSON bool `help:"Print one JSON object."`
}

func (c listCmd) Run() error {
	listing := server.List(catalog.All(envs.Config{}))
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(listing)
	}
	for _, env := range listing.Envs {
		fmt.Printf("%s\n    %s\n", env.ID, env.Description)
		if len(env.Maps) > 0 {
			fmt.Printf("    maps: %s\n", strings.Join(env.Maps, ", "))
		}
		var options []string
		for _, name := range slices.Sorted(maps.Keys(env.Options)) {
			value, err := json.Marshal(env.Options[name])
			if err != nil {
				return err
			}
			options = append(options, fmt.Sprintf("%s=%s", name, value))
		}
		fmt.Printf("    options: %s\n", strings.Join(options, " "))
	}
	return nil
}
