package main

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/mashgym/mashgym/envs"
	"github.com/mashgym/mashgym/envs/catalog"
	"github.com/mashgym/mashgym/gmcts"
	"github.com/mashgym/mashgym/internal/policyfile"
	"github.com/mashgym/mashgym/play"
	"github.com/mashgym/mashgym/protocol"
	"github.com/mashgym/mashgym/server"
	"github.com/mashgym/mashgym/viewer"
)

// watchedStep is the time of a step that someone is watching. The viewer can slow it further.
const watchedStep = time.Second / 15

// connectWatched makes a batch of one. An embedded server gets the viewer.
func (f targetFlags) connectWatched(ctx context.Context, file *policyfile.File) (*session, error) {
	request, err := f.request(file, 1)
	if err != nil {
		return nil, err
	}
	specs := catalog.All(envs.Config{})
	hub := viewer.New(specs, server.DefaultLimits.Env())
	return f.openWith(ctx, request, server.Config{Envs: specs, Watchers: []server.Watcher{hub}, Page: hub})
}

// pageURL is where a browser finds the viewer of a session's server.
func (f serverFlags) pageURL(s *session) string {
	address := f.Server
	if s.embedded != nil {
		address = s.embedded.URL()
	}
	if !strings.Contains(address, "://") {
		address = "ws://" + address
	}
	page, err := url.Parse(address)
	if err != nil || page.Host == "" {
		return "the server's own page"
	}
	page.Scheme, page.Path = strings.Replace(page.Scheme, "ws", "http", 1), "/"
	if f.Token != "" {
		page.RawQuery = url.Values{"token": {f.Token}}.Encode()
	}
	return page.String()
}

// watched is a batch of one that steps slowly, and tells the viewer what its player is thinking.
type watched struct {
	*session
	pace     <-chan time.Time
	subgoals *gmcts.Policy // nil for another kind of policy
	player   *gmcts.Player
}

// watch returns the batch and the policy to evaluate in place of the given ones.
func watch(s *session, policy play.Policy, subgoals *gmcts.Policy) (protocol.Batch, play.Policy, error) {
	w := &watched{session: s, pace: time.Tick(watchedStep), subgoals: subgoals}
	if subgoals == nil {
		return w, policy, nil
	}
	var groups []protocol.Group
	for i, vote := range subgoals.Votes {
		if !vote.ForReward {
			features := make([]int, len(vote.Features))
			for j, f := range vote.Features {
				features[j] = int(f)
			}
			groups = append(groups, protocol.Group{Name: fmt.Sprint("group ", i), Features: features})
		}
	}
	return w, func(seed uint64) play.Player {
		w.player = subgoals.Start(seed)
		return w.player
	}, s.Annotate(protocol.Annotation{Groups: groups})
}

func (w *watched) Step(actions []int) (*protocol.Result, error) {
	if w.player != nil {
		if err := w.Annotate(w.annotation()); err != nil {
			return nil, err
		}
	}
	<-w.pace
	return w.session.Step(actions)
}

func (w *watched) annotation() protocol.Annotation {
	place, sequence := w.player.Place(), w.subgoals.Sequence
	goal := sequence[place]
	group := goal.Vote
	if w.subgoals.Votes[goal.Vote].ForReward {
		group = -1
	}
	_, votes := w.player.Sight()
	scores := make([]float64, len(votes))
	for a, vote := range votes {
		scores[a] = float64(vote)
	}
	text := fmt.Sprintf("subgoal %d of %d, %s: %s", place+1, len(sequence), w.subgoals.Describe(goal), w.player.Doing())
	return protocol.Annotation{Text: []string{text}, Active: []int{group}, Scores: [][]float64{scores}}
}
