package transfer

import "github.com/mashgym/mashgym/play"

const noAction = -1

// student plays one episode at a time and learns from each of its steps.
type student struct {
	run     *run
	episode play.Episode
	player  Player
	traces  traces

	plan     Plan
	index    int // in the history
	record   Episode
	discount float64
	// The action whose outcome is awaited, and the features it was chosen on.
	action   int
	previous []int32
}

func newStudent(r *run) *student {
	s := &student{run: r}
	s.episode = play.Episode{Player: s, Done: s.end}
	s.player.scratch = make([]float64, r.policy.Values.Actions)
	if r.Lambda > 0 {
		s.traces.level = make([]float32, len(r.policy.Values.Weights))
	}
	return s
}

// Act implements play.Player.
func (s *student) Act(obs []byte, reward float32) int {
	if s.action == noAction {
		s.action = s.player.Act(obs, reward)
	} else {
		s.step(obs, reward, false, false)
	}
	return s.action
}

func (s *student) end(e play.Ending) {
	s.step(e.Obs, e.Reward, e.Terminated, true)
	s.record.Return, s.record.Success, s.record.Evaluation = e.Return, e.Success, s.plan.Evaluation
	s.run.finish(s)
}

// step takes the outcome of the last action, and chooses the next before learning, as Sarsa must.
func (s *student) step(obs []byte, reward float32, terminated, ended bool) {
	r, p := s.run, &s.player
	r.steps++
	s.record.Steps++
	s.record.Gain += s.discount * float64(reward)
	s.discount *= r.Gamma
	if p.followed {
		s.record.Followed++
		if !p.favourite {
			for _, feature := range p.features {
				r.policy.Overruled[feature]++
			}
		}
	}

	taken := s.action
	s.previous, p.features = p.features, s.previous
	s.action = p.Act(obs, reward)
	if s.plan.Evaluation || r.diverged {
		return
	}
	// A truncated episode could have gone on, so only a terminated one has no future.
	target := float64(reward)
	switch {
	case terminated:
	case r.Sarsa:
		target += r.Gamma * p.chosen
	default:
		target += r.Gamma * p.best
	}
	// What follows an action that is not greedy says nothing of the greedy policy, so Q(λ) cuts its traces there.
	s.update(taken, target, ended || !r.Sarsa && p.chosen < p.best)
}

// update moves the value of the action taken towards the target.
func (s *student) update(taken int, target float64, cut bool) {
	r, values := s.run, s.run.policy.Values
	change := r.Alpha * (target - values.one(s.previous, taken)) / float64(len(s.previous))
	r.diverged = diverged(change)
	if r.Lambda == 0 {
		for _, feature := range s.previous {
			values.Weights[int(feature)*values.Actions+taken] += change
		}
		return
	}
	for _, feature := range s.previous {
		s.traces.mark(int(feature)*values.Actions + taken)
	}
	decay := float32(r.Gamma * r.Lambda)
	if cut {
		decay = 0
	}
	s.traces.credit(values.Weights, change, decay)
}
