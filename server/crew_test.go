package server

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestACrewDoesEachEnvironmentOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var crews sync.WaitGroup
	for _, n := range []int{2, 3, 64} {
		crews.Go(func() {
			c, counts := newCrew(n), make([]int, n)
			j := job{do: func(i int) { counts[i]++ }}
			for round := 1; round <= 2000; round++ {
				j.cost = time.Second
				c.run(&j)
				for i, count := range counts {
					if count != round {
						t.Errorf("after %d rounds, environment %d of %d was done %d times", round, i, n, count)
						return
					}
				}
			}
		})
	}
	crews.Wait()
	eventually(t, "no helper is left", func() bool { return working.Load() == 0 })
}

func TestACrewWorksOnSeveralCoresAndHandsBackAPanic(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	eventually(t, "the cores are free", func() bool { return working.Load() == 0 })
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "on the helper") {
			t.Errorf("recovered %q", cause)
		}
	}()
	met := make(chan bool) // which blocks unless both run at once
	newCrew(2).run(&job{cost: time.Second, do: func(i int) {
		if i == 0 {
			<-met
			return
		}
		met <- true
		panic("on the helper")
	}})
}
