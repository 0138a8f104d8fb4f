// Go-agent plays blue-then-red from the sampled features, through the Go client.
//
//	go run ./examples/go-agent [-server ws://127.0.0.1:11200/v1]
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/mashgym/mashgym/protocol"
)

const forward, left, right = 0, 2, 3

func main() {
	url := flag.String("server", "ws://127.0.0.1:11200/v1", "the server's URL")
	flag.Parse()
	if err := run(*url, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(url string, out io.Writer) error {
	client, err := protocol.Dial(context.Background(), url)
	if err != nil {
		return err
	}
	defer client.Close()
	if _, err := client.Make(protocol.Make{Env: "BlueThenRed-v0"}); err != nil {
		return err
	}
	features, err := client.Describe()
	if err != nil {
		return err
	}
	for seed := range uint64(5) {
		total, success, err := play(client, features, seed)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "seed %d: return %g, %s\n", seed, total, map[bool]string{true: "success", false: "failure"}[success])
	}
	return nil
}

func play(batch protocol.Batch, features *protocol.Description, seed uint64) (total float32, success bool, err error) {
	result, err := batch.Reset(protocol.Reset{Seeds: []*uint64{&seed}})
	if err != nil {
		return 0, false, err
	}
	for wanted := "blue"; ; {
		if result, err = batch.Step([]int{steer(features, result.Obs.Data, wanted)}); err != nil {
			return 0, false, err
		}
		total += result.Reward[0]
		if result.Terminated[0] || result.Truncated[0] {
			return total, result.Info.Success(0), nil
		}
		if result.Reward[0] > 0 {
			wanted = "red"
		}
	}
}

// steer turns until the features of one heuristic are lit straight ahead, then walks.
func steer(features *protocol.Description, obs []byte, heuristic string) int {
	sum, count := 0, 0
	for i, value := range obs {
		if value > 0 && features.Heuristics[features.Heuristic.Int(i)] == heuristic {
			sum += features.X.Int(i)
			count++
		}
	}
	switch {
	case count == 0 || sum/count < features.Width*4/10:
		return left
	case sum/count > features.Width*6/10:
		return right
	}
	return forward
}
