package train

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/mashgym/mashgym/cluvo"
	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/play"
)

const (
	trialEpisodes = 48
	// A policy that gets lost in this many of a trial's episodes tries another way to search.
	oftenLost = 6

	rewardRounds = 32
	rewardAgreed = 0.97
	// rewardNoise is the share of random actions while the vote for reward practises.
	rewardNoise = 0.5
)

// practise tries the policy, and improves what it relies on: when it turns to the next subgoal,
// its way of searching if it often gets lost, and the vote for reward if it uses that.
func (t *training) practise() (found string, err error) {
	seeds := make([]uint64, trialEpisodes)
	for i := range seeds {
		seeds[i] = play.LearningSeed(t.random)
	}
	var lost int
	if t.outcomes, lost, err = t.trial(t.policy, seeds); err != nil {
		return "", err
	}
	if t.votesForReward() && len(t.groups) > 0 {
		if lost, err = t.preferGroups(seeds, lost); err != nil {
			return "", err
		}
	}
	if rival := t.waitingForRewards(); !slices.Equal(rival.Sequence, t.policy.Sequence) {
		if adopted, err := t.challenge(rival, seeds); err != nil {
			return "", err
		} else if adopted {
			found += fmt.Sprintf("%s does better; ", t.policy)
		}
	}
	if lost >= oftenLost && !t.NoMacros {
		far := *t.policy
		far.Clearance, far.Habits.Stride = nil, 3*far.Habits.Stride
		if adopted, err := t.challenge(&far, seeds); err != nil {
			return "", err
		} else if adopted {
			found += fmt.Sprintf("random walks of up to %d steps search better; ", far.Habits.Stride)
		}
	}
	if t.votesForReward() {
		if err := t.practiseReward(seeds); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%smean return %.2f over %d episodes", found, meanReturn(t.outcomes), len(t.outcomes)), nil
}

func (t *training) forReward(s gmcts.Subgoal) bool { return t.policy.Votes[s.Vote].ForReward }

func (t *training) votesForReward() bool { return slices.ContainsFunc(t.policy.Sequence, t.forReward) }

// preferGroups adopts the best sequence of groups alone if it earns as much on the seeds, since
// the vote for reward cannot search. It returns how often the policy that it keeps got lost.
func (t *training) preferGroups(seeds []uint64, lost int) (int, error) {
	rival := *t.policy
	search := gmcts.Search{Policy: &rival, Subgoals: slices.DeleteFunc(slices.Clone(t.subgoals), t.forReward), Flat: t.NoTree}
	if err := search.Run(t.batch, t.random, t.left()/4); err != nil {
		return 0, err
	}
	outcomes, rivalLost, err := t.trial(&rival, seeds)
	if len(outcomes) == len(seeds) && meanReturn(outcomes) >= meanReturn(t.outcomes) {
		*t.policy, t.tree, t.outcomes, lost = rival, search.Root, outcomes, rivalLost
	}
	return lost, err
}

// practiseReward plays the vote for reward with some noise, and learns from that until it holds still.
// It keeps the result unless that does clearly worse on the seeds.
func (t *training) practiseReward(seeds []uint64) error {
	unpractised := t.policy.Clone()
	vote, actions := t.reward.Vote(), len(t.policy.Actions)
	scores := make([]float32, actions)
	choose := func(obs []byte, _ int) int {
		if t.random.Float64() < rewardNoise {
			return t.random.IntN(actions)
		}
		vote.Tally(obs, scores)
		return cluvo.Best(scores)
	}
	for range rewardRounds {
		trace, before := cluvo.NewTrace(t.sensor, actions), vote.Clone()
		if err := trace.Record(t.batch, t.random, min(roundSteps, t.left()/4), func() cluvo.Chooser { return choose }); err != nil {
			return err
		}
		if t.reward.Learn(trace); trace.Agreement(&vote, &before) >= rewardAgreed {
			break
		}
	}
	outcomes, _, err := t.trial(t.policy, seeds)
	if mean, noise := gain(t.outcomes, 0); len(outcomes) < len(t.outcomes) || meanReturn(outcomes) < mean-noise {
		*t.policy = *unpractised
	} else {
		t.outcomes = outcomes
	}
	return err
}

// waitingForRewards is the policy with a reward as the only evidence of each subgoal that leads to another.
// A few false peaks in the search can hide that rewards do mark the arrivals.
func (t *training) waitingForRewards() *gmcts.Policy {
	rival := t.policy.Clone()
	for i, s := range rival.Sequence {
		if s.Until == gmcts.Peak && (i+1 < len(rival.Sequence) || rival.Repeat) {
			rival.Sequence[i].Until = gmcts.Reward
		}
	}
	return rival
}

// challenge adopts a rival policy if it earns more on the seeds.
func (t *training) challenge(rival *gmcts.Policy, seeds []uint64) (adopted bool, err error) {
	outcomes, _, err := t.trial(rival, seeds)
	if adopted = len(outcomes) == len(seeds) && meanReturn(outcomes) > meanReturn(t.outcomes); adopted {
		*t.policy, t.outcomes = *rival, outcomes
	}
	return adopted, err
}

// trial plays an episode for each seed while steps are left. It gives the outcomes of those that
// ended, and how many of them got lost on the way.
func (t *training) trial(policy *gmcts.Policy, seeds []uint64) (outcomes []play.Outcome, lost int, err error) {
	err = play.For(t.batch, t.left(), func() *play.Episode {
		if len(seeds) == 0 {
			return nil
		}
		episode, player, gotLost := &play.Episode{Seed: seeds[0]}, policy.Start(seeds[0]), false
		seeds = seeds[1:]
		episode.Player = play.Func(func(obs []byte, reward float32) int {
			gotLost = gotLost || player.Lost()
			return player.Act(obs, reward)
		})
		episode.Done = func(e play.Ending) {
			if outcomes = append(outcomes, e.Outcome); gotLost {
				lost++
			}
		}
		return episode
	})
	return outcomes, lost, err
}

func meanReturn(outcomes []play.Outcome) float64 { return play.Summarise(outcomes).MeanReturn }

// gain is the mean return beyond that much for each step, with twice its standard error.
func gain(outcomes []play.Outcome, perStep float64) (mean, noise float64) {
	gains := make([]float64, len(outcomes))
	for i, o := range outcomes {
		gains[i] = o.Return - perStep*float64(o.Length)
	}
	mean, deviation := stat.MeanStdDev(gains, nil)
	return mean, 2 * stat.StdErr(deviation, float64(len(gains)))
}

// failure names the stage at fault, unless the last trial clearly earned more than nothing, and
// more than exploration did in as many steps.
func (t *training) failure() error {
	if len(t.outcomes) < 2 {
		return errors.New("the practice stage failed: too few steps were left to try the policy, so allow more")
	}
	if mean, noise := gain(t.outcomes, max(t.trace.MeanReward(), 0)); mean > noise {
		return nil
	}
	stage, why := "tree", "no sequence of subgoals clearly earns more than exploring"
	switch {
	case len(t.groups) == 0:
		stage, why = "groups", "no features are correlated, and the vote for reward earns no more than exploring"
	case !t.trace.Paid():
		stage, why = "votes", "approaching the groups never brought a reward"
	}
	return fmt.Errorf("nothing useful was learned: the %s stage failed: %s", stage, why)
}
