package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

// config chooses the renderer, which is the CPU's unless this is the g3n build.
var config envs.Config

// measure returns a trial's rate in each repeat, counted in environments a second.
func (s *settings) measure(t trial) ([]float64, error) {
	switch t.Subject {
	case inProcess:
		return s.inProcess(t)
	case goClient, goSocket:
		return s.throughClient(t)
	case echo:
		return s.echo(t)
	case plainGo, g3n:
		build := map[string]string{plainGo: "bench-purego", g3n: "bench-g3n"}[t.Subject]
		encoded, _ := json.Marshal(t)
		return output[[]float64](filepath.Join(s.Bin, build), "--measure", encoded, "--time", 2*s.Time, "--repeats", s.Repeats)
	}
	arguments := []any{
		"bench/measure.py", t.Subject, "--observation", t.Observation, "--width", t.Width, "--height", t.Height,
		"--op", t.Op, "--features", t.Features, "--batch", t.Batch, "--seconds", 2 * s.Time.Seconds(), "--repeats", s.Repeats,
	}
	if t.OneCore {
		arguments = append(arguments, "--one-core")
	}
	return output[[]float64](s.Python, arguments...)
}

// output runs a program and decodes the JSON that it prints.
func output[T any](program string, arguments ...any) (result T, err error) {
	command := exec.Command(program)
	for _, argument := range arguments {
		if text, ok := argument.([]byte); ok {
			argument = string(text)
		}
		command.Args = append(command.Args, fmt.Sprint(argument))
	}
	var complaints strings.Builder
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		return result, fmt.Errorf("%s: %w\n%s", command, err, complaints.String())
	}
	return result, json.Unmarshal(printed, &result)
}

func (s *settings) inProcess(t trial) ([]float64, error) {
	if t.OneCore {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	}
	batch, err := server.NewBatch(catalog.All(config), t.make())
	if err != nil {
		return nil, err
	}
	defer batch.Close()
	return s.drive(t, batch)
}

func (s *settings) throughClient(t trial) ([]float64, error) {
	client, stop, err := s.connect(t)
	if err != nil {
		return nil, err
	}
	defer stop()
	return s.drive(t, client)
}

// connect starts an envserver and makes the trial's batch on it.
func (s *settings) connect(t trial) (*protocol.Client, func(), error) {
	url, stop, err := start(filepath.Join(s.Bin, "envserver"), "--listen", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	var options []protocol.DialOption
	if t.Subject == goSocket {
		options = append(options, protocol.WithoutSharedMemory())
	}
	client, err := protocol.Dial(context.Background(), url, options...)
	if err == nil {
		_, err = client.Make(t.make())
	}
	if err != nil {
		stop()
		return nil, nil, err
	}
	return client, func() { client.Close(); stop() }, nil
}

// start runs a server that first prints "listening on URL".
func start(program string, arguments ...string) (url string, stop func(), err error) {
	command := exec.Command(program, arguments...)
	printed, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return "", nil, err
	}
	stop = func() { _, _ = command.Process.Kill(), command.Wait() }
	if _, err = fmt.Fscanf(bufio.NewReader(printed), "listening on %s", &url); err != nil {
		stop()
		return "", nil, fmt.Errorf("%s did not start: %w", program, err)
	}
	return url, stop, nil
}

// savable is a batch in this process or on a server.
type savable interface {
	protocol.Batch
	Snapshot() ([][]byte, error)
	Restore([][]byte) (*protocol.Result, error)
}

func (s *settings) drive(t trial, batch savable) ([]float64, error) {
	if _, err := batch.Reset(protocol.Seeded(0, t.Batch)); err != nil {
		return nil, err
	}
	states, err := batch.Snapshot()
	if err != nil {
		return nil, err
	}
	random, actions, choices := rand.New(rand.NewPCG(3, 4)), make([]int, t.Batch), batch.Spec().ActionSpace.N
	return s.repeat(t, func() (err error) {
		switch t.Op {
		case protocol.OpStep:
			for i := range actions {
				actions[i] = random.IntN(choices)
			}
			_, err = batch.Step(actions)
		case protocol.OpReset:
			_, err = batch.Reset(protocol.Reset{})
		case protocol.OpSnapshot:
			_, err = batch.Snapshot()
		case protocol.OpRestore:
			_, err = batch.Restore(states)
		}
		return err
	})
}

// repeat times calls that each serve the trial's whole batch. The first repeat only warms up.
func (s *settings) repeat(t trial, call func() error) ([]float64, error) {
	rates := make([]float64, 1+s.Repeats)
	for i := range rates {
		calls, began := 0, time.Now()
		for time.Since(began) < s.Time {
			// Reading the clock after every call would slow the quickest ones.
			for range 1 + calls/64 {
				if err := call(); err != nil {
					return nil, err
				}
				calls++
			}
		}
		rates[i] = float64(calls*t.Batch) / time.Since(began).Seconds()
	}
	return rates[1:], nil
}
