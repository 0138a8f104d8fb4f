package main

import (
	"context"
	"math/rand/v2"
	"os"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
	"github.com/mashgym/mashgym/viewer"
)

type playCmd struct {
	Env   string  `default:"BlueThenRed-v0" help:"A 3D environment, from 'envserver list'."`
	Map   string  `xor:"plan" help:"One of its maps. The default is its first."`
	Level string  `xor:"plan" placeholder:"FILE" type:"existingfile" help:"Play this level file."`
	Seed  *uint64 `placeholder:"N" help:"Play the episodes of this seed. The default is a fresh one."`
}

func (c *playCmd) Run(ctx context.Context) (err error) {
	options := map[string]any{}
	if c.Map != "" {
		options["map"] = c.Map
	}
	if c.Level != "" {
		if options["level"], err = os.ReadFile(c.Level); err != nil {
			return err
		}
	}
	seed := rand.Uint64()
	if c.Seed != nil {
		seed = *c.Seed
	}
	seat := viewer.New(catalog.All(envs.Config{}), server.DefaultLimits.Env()).Sit()
	defer seat.Close()
	if err := seat.Play(protocol.Make{Env: c.Env, Options: options}, seed); err != nil {
		return err
	}
	return playWindow(ctx, seat)
}
