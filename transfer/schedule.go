package transfer

import "math"

// Schedule chooses each episode's mix from the gains of earlier ones. It never sees the source,
// so it serves any. In a batch several plans are out at once, and they come back in any order.
type Schedule interface {
	Next() Plan
	Record(plan Plan, gain float64)
	// Best is the mix to play once learning is over.
	Best() Mix
}

// Plan is a schedule's order for one episode.
type Plan struct {
	Mix
	// Evaluation asks for an episode with no learning.
	Evaluation bool
	// Tag is the schedule's own, to recognise the plan when it comes back.
	Tag int
}

// Fixed gives every episode the same mix. The zero value never follows the source.
type Fixed Mix

// PiReuse starts each episode at one rate and multiplies it by decay at each step.
func PiReuse(start, decay float64) Fixed { return Fixed{Rate: start, Fade: 1 - decay} }

// Next implements Schedule.
func (f Fixed) Next() Plan { return Plan{Mix: Mix(f)} }

// Record implements Schedule.
func (Fixed) Record(Plan, float64) {}

// Best implements Schedule.
func (f Fixed) Best() Mix { return Mix(f) }

// sacrifice is the share of gain that the thesis's methods give up for a lower rate, which explores more.
const sacrifice = 0.1

// nearly reports whether gain falls short of best by at most the sacrifice.
// For gains that are not negative, which the thesis assumes, that is gain >= (1 - c) best.
func nearly(gain, best float64) bool { return gain >= best-sacrifice*math.Abs(best) }

const (
	offlineLearning   = 50  // episodes between evaluations
	offlineEvaluation = 300 // episodes in one
	offlineRates      = 11  // 0, 0.1 ... 1
)

// Offline stops learning every 50 episodes to try eleven rates over 300 episodes,
// and takes the lowest that gains nearly as much as the best. The zero value is ready.
type Offline struct {
	rate         float64
	planned      int
	total, count [offlineRates]float64
	recorded     int
}

// Next implements Schedule.
func (o *Offline) Next() Plan {
	place := o.planned % (offlineEvaluation + offlineLearning)
	o.planned++
	if place >= offlineEvaluation {
		return Plan{Mix: o.Best()}
	}
	tag := place % offlineRates
	return Plan{Mix: Mix{Rate: float64(tag) / (offlineRates - 1)}, Evaluation: true, Tag: tag}
}

// Record implements Schedule.
func (o *Offline) Record(plan Plan, gain float64) {
	if !plan.Evaluation {
		return
	}
	o.total[plan.Tag] += gain
	o.count[plan.Tag]++
	if o.recorded++; o.recorded < offlineEvaluation {
		return
	}
	// From the highest rate down, so that the last to qualify is the lowest.
	best, rate := math.Inf(-1), o.rate
	for tag := offlineRates - 1; tag >= 0; tag-- {
		if mean := o.total[tag] / o.count[tag]; o.count[tag] > 0 && nearly(mean, best) {
			best, rate = max(best, mean), float64(tag)/(offlineRates-1)
		}
	}
	*o = Offline{rate: rate, planned: o.planned}
}

// Best implements Schedule.
func (o *Offline) Best() Mix { return Mix{Rate: o.rate} }

const (
	onlineEpisodes     = 10 // at each of the two rates
	onlineSmallestStep = 0.01
)

// Online alternates learning episodes a step below and a step above its rate. After ten of each it moves
// down if the lower gained nearly as much, or else up, and shrinks the step.
type Online struct {
	rate, step     float64
	round, planned int
	total, count   [2]float64
}

// NewOnline starts at a rate of 0.5 with a step of 0.2.
func NewOnline() *Online { return &Online{rate: 0.5, step: 0.2} }

func (o *Online) side(side int) float64 { return min(max(o.rate+float64(2*side-1)*o.step, 0), 1) }

// Next implements Schedule.
func (o *Online) Next() Plan {
	side := o.planned % 2
	o.planned++
	return Plan{Mix: Mix{Rate: o.side(side)}, Tag: 2*o.round + side}
}

// Record implements Schedule.
func (o *Online) Record(plan Plan, gain float64) {
	if plan.Tag/2 != o.round {
		return
	}
	o.total[plan.Tag%2] += gain
	o.count[plan.Tag%2]++
	if min(o.count[0], o.count[1]) < onlineEpisodes {
		return
	}
	winner := 1
	if nearly(o.total[0]/o.count[0], o.total[1]/o.count[1]) {
		winner = 0
	}
	*o = Online{rate: o.side(winner), step: max(o.step/1.5, onlineSmallestStep), round: o.round + 1}
}

// Best implements Schedule.
func (o *Online) Best() Mix { return Mix{Rate: o.rate} }
