package main

import (
	"slices"
	"testing"

	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, m protocol.Make) (*protocol.Client, *protocol.Result) {
	t.Helper()
	running, err := server.Start(server.Config{Envs: table()})
	check(t, err)
	t.Cleanup(func() { running.Close() })
	client, err := protocol.Dial(t.Context(), running.URL())
	check(t, err)
	_, err = client.Make(m)
	check(t, err)
	result, err := client.Reset(protocol.Reset{Seeds: []*uint64{new(uint64(1))}})
	check(t, err)
	return client, result
}

func TestTheTaskHasATeacherAndTheHeuristicSeesItsFlags(t *testing.T) {
	client, result := start(t, protocol.Make{
		Env: "GreenNotRed-v0", Options: map[string]any{"heuristics": "saturation", "teacher": true},
	})
	var brightest uint8
	for ended := false; !ended; ended = result.Terminated[0] || result.Truncated[0] {
		brightest = max(brightest, slices.Max(result.Obs.Data))
		var err error
		result, err = client.Step(result.Info["teacher_action"].Ints())
		check(t, err)
	}
	if !result.Info.Success(0) || brightest < 64 {
		t.Errorf("success is %t and the highest saturation %d", result.Info.Success(0), brightest)
	}
}

func TestOddOrEvenPaysForTheRightAnswerAndRestores(t *testing.T) {
	client, result := start(t, protocol.Make{Env: "OddOrEven-v0"})
	answer := int(result.Obs.Data[0] % 2)
	states, err := client.Snapshot()
	check(t, err)
	for action, want := range map[int]float32{answer: 1, 1 - answer: 0} {
		_, err = client.Restore(states)
		check(t, err)
		result, err = client.Step([]int{action})
		check(t, err)
		if result.Reward[0] != want || !result.Terminated[0] {
			t.Errorf("action %d gave reward %g, want %g and an end", action, result.Reward[0], want)
		}
	}
}
