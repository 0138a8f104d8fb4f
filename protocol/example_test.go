package protocol_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

func ExampleDial() {
	s, err := server.Start(server.Config{Envs: catalog.All(envs.Config{})})
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	client, err := protocol.Dial(context.Background(), s.URL())
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	batch, err := client.Make(protocol.Make{Env: "BlueThenRed-v0", NumEnvs: 2})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := batch.Reset(protocol.Seeded(1, 2)); err != nil {
		log.Fatal(err)
	}
	result, err := batch.Step([]int{2, 3})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Obs.DType, result.Obs.Shape, result.Reward)

	_, err = batch.Step([]int{2, 9})
	fmt.Println(err)
	// Output:
	// uint8 [2 10000] [0 0]
	// actions: entry 1: got 9, want 0 to 3
}
