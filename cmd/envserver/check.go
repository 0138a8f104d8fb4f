package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/protocol/conformance"
)

type checkCmd struct {
	URL string `arg:"" help:"The server, such as ws://127.0.0.1:11200/v1. A token is taken from $$MASHGYM_TOKEN."`
	Env string `placeholder:"ID" help:"The environment to try, if not the first that the server lists."`
}

func (c checkCmd) Run(ctx context.Context) error {
	suite, err := conformance.New(ctx, c.URL, c.Env, protocol.WithToken(os.Getenv(protocol.TokenVariable)))
	if err != nil {
		return err
	}
	var passed, failed, skipped int
	for _, check := range conformance.Checks {
		switch err := suite.Run(ctx, check); {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err == nil:
			passed++
			fmt.Printf("ok    %s\n", check.Name)
		case errors.Is(err, conformance.ErrSkipped):
			skipped++
			fmt.Printf("skip  %s: %v\n", check.Name, err)
		default:
			failed++
			fmt.Printf("FAIL  %s: %s\n      %v\n", check.Name, check.Rule, err)
		}
	}
	fmt.Printf("%s: %d passed, %d failed, %d skipped\n", suite.Env.ID, passed, failed, skipped)
	if failed > 0 {
		return errors.New("the server does not follow the protocol")
	}
	return nil
}
