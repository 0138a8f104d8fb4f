// Go-server serves the built-in environments with a heuristic, a 3D task and an
// environment of its own, using only mashgym's public packages.
//
//	go run ./examples/go-server [-listen 127.0.0.1:11200]
package main

import (
	"flag"
	"fmt"
	"log"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/heuristics"
	"github.com/mashgym/mashgym/server"
	"github.com/mashgym/mashgym/world3d"
	"github.com/mashgym/mashgym/world3d/maps"
	"github.com/mashgym/mashgym/world3d/scene"
)

// saturation is lit on a flag of any colour, since the rooms are grey.
var saturation = heuristics.Heuristic{
	Name: "saturation",
	Value: func(p heuristics.RGB, _ []heuristics.RGB) uint8 {
		return max(p[0], p[1], p[2]) - min(p[0], p[1], p[2])
	},
}

// greenNotRed gets every observation, snapshots and a teacher from envs.World.
var greenNotRed = &world3d.Task{
	ID:          "GreenNotRed-v0",
	Description: "Touch the green flag (+10), and never the red one (-10).",
	Maps:        maps.Rooms,
	Setup: func(w *world3d.World) {
		w.Add(world3d.Flag(scene.Green), world3d.Effect{Reward: 10, End: world3d.Success})
		w.Add(world3d.Flag(scene.Red), world3d.Effect{Reward: -10, End: world3d.Failure})
	},
}

func table() []envs.Spec {
	config := envs.Config{Heuristics: []heuristics.Heuristic{saturation}}
	return append(catalog.All(config), envs.World(greenNotRed, config), oddOrEven)
}

func main() {
	listen := flag.String("listen", "127.0.0.1:11200", "the address to listen on")
	flag.Parse()
	running, err := server.Start(server.Config{Envs: table(), Listen: *listen})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("listening on", running.URL())
	<-running.Done()
	log.Fatal(running.Close())
}
