package report

import (
	"bytes"
	"cmp"
	"html/template"
	"image/jpeg"

	"github.com/mashgym/mashgym/play"
)

// maxFrames keeps the page to a few megabytes. A longer episode skips steps evenly.
const maxFrames = 120

type episode struct {
	play.Outcome
	Frames []frame
}

// frame is what the page's script shows of one step.
type frame struct {
	Step    int          `json:"step"`
	Camera  template.URL `json:"camera"`
	Top     template.URL `json:"top"`
	Subgoal string       `json:"subgoal"`
	Active  int          `json:"active"`
	Action  string       `json:"action"`
	Return  float64      `json:"return"`
}

// film plays an episode twice: to learn its length, then to picture it. A lone episode
// plays in the batch's first environment.
func (p *page) film(client Client, seed uint64) (episode, error) {
	outcomes, err := play.Evaluate(client, p.Policy.NewPlayer, []uint64{seed})
	if err != nil {
		return episode{}, err
	}
	e := episode{Outcome: outcomes[0]}
	var now frame
	var failure error
	shoot := func() {
		var cameraErr, topErr error
		now.Camera, cameraErr = photograph(client, "camera")
		if now.Top, topErr = photograph(client, "top"); now.Top == now.Camera {
			now.Top = ""
		}
		e.Frames, failure = append(e.Frames, now), cmp.Or(failure, cameraErr, topErr)
	}
	player := p.Policy.Start(seed)
	queue := &play.Episode{
		Seed: seed,
		Player: play.Func(func(obs []byte, reward float32) int {
			action := player.Act(obs, reward)
			now.Return += float64(reward)
			if action != play.Quit && now.Step%(e.Length/maxFrames+1) == 0 {
				now.Subgoal = p.Groups[p.Policy.Sequence[player.Place()].Vote].Name
				now.Action = p.Actions[action].Name + ": " + player.Doing()
				now.Active, _ = player.Sight()
				shoot()
			}
			now.Step++
			return action
		}),
		Done: func(ending play.Ending) {
			now.Action, now.Return = "none: the episode has ended", ending.Return
			shoot()
		},
	}
	err = play.Run(client, func() (next *play.Episode) {
		next, queue = queue, nil
		return next
	})
	return e, cmp.Or(err, failure)
}

// photograph gives nothing for an environment that has no such view.
func photograph(client Client, view string) (template.URL, error) {
	picture, err := client.Render(0, view)
	if isRefusal(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	var out bytes.Buffer
	err = jpeg.Encode(&out, picture, &jpeg.Options{Quality: 80})
	return dataURL("image/jpeg", out.Bytes()), err
}
