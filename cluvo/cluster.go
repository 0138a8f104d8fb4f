package cluvo

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// minLift is how far a group's intensity must rise while another is active, in standard
	// deviations, for that one to merge into it. Unlike Pearson's correlation, this does not
	// shrink for a feature that is seldom active.
	minLift = 0.6
	// A feature is a bridge to another group if it correlates with it this well, and lifts it this
	// share of what it lifts its own. Groups unite when over minBridges of either's features are.
	minCorrelation, minShare, minBridges = 0.12, 0.6, 0.04
	// MaxGroups bounds the groups returned, since each costs steps to try.
	MaxGroups = 8
	// A round compares every feature with at most this many groups, which keeps it linear.
	candidates = 2 * MaxGroups
	maxRounds  = 8
	// minTogether is the least mean number of a group's features that are active when any is.
	// Features that met by chance seldom reach it.
	minTogether = 2
	alone       = -1
)

// Cluster merges features that are active together, and returns the groups, largest first.
//
// Each feature starts alone. In a round, some lone features found new groups, every feature
// joins the group that it lifts most, and groups that lift one another merge. Rounds repeat until
// the number of groups holds still. Last, groups that share correlated features are united.
func (t *Trace) Cluster(random *rand.Rand) []Group {
	all := t.sensor.All()
	c := clustering{trace: t, all: all, label: slices.Repeat([]int{alone}, len(all.Features))}
	c.activations = make([]float64, len(all.Features))
	for _, active := range t.within(all) {
		for _, f := range active {
			c.activations[f]++
		}
	}
	for round, before := 0, -1; round < maxRounds && c.groups != before; round++ {
		before = c.groups
		c.found(random)
		c.join()
		c.merge()
	}
	c.join()
	c.bridge()
	members := make([][]int32, c.groups)
	for f, g := range c.label {
		if g != alone {
			members[g] = append(members[g], all.Features[f])
		}
	}
	var groups []Group
	for _, features := range members {
		if len(features) >= minTogether {
			groups = append(groups, t.sensor.Group(features))
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(len(b.Features), len(a.Features)) })
	return groups[:min(len(groups), MaxGroups)]
}

type clustering struct {
	trace       *Trace
	all         Group
	activations []float64 // of each feature
	label       []int     // each feature's group, or alone
	groups      int
}

// found makes new groups of one lone feature each, preferring those that are often active.
func (c *clustering) found(random *rand.Rand) {
	var lone []int
	rank := make([]float64, len(c.label))
	for f, g := range c.label {
		if g == alone && c.activations[f] > 0 {
			lone, rank[f] = append(lone, f), random.ExpFloat64()/c.activations[f]
		}
	}
	slices.SortFunc(lone, func(a, b int) int { return cmp.Compare(rank[a], rank[b]) })
	for _, f := range lone[:min(len(lone), candidates-c.groups)] {
		c.label[f] = c.groups
		c.groups++
	}
}

// intensities has a number for each group. A group's intensity at a step is the root of its
// count of active features, so that a few close views do not outweigh all the others.
type intensities [candidates]float64

// moments sums up the intensities over a trace.
type moments struct {
	steps    float64
	sum      intensities
	seen     intensities // steps with any feature active
	products [candidates]intensities
}

// lift is how far a mean intensity of group g lies above its usual one, in standard deviations.
func (m *moments) lift(g int, mean float64) float64 {
	usual := m.sum[g] / m.steps
	return (mean - usual) / math.Sqrt(max(m.products[g][g]/m.steps-usual*usual, 1e-9))
}

// measure passes over the trace. It tells each, if set, every visible group's intensity at every step.
func (c *clustering) measure(each func(active []int32, g int, intensity float64)) *moments {
	m := &moments{steps: float64(len(c.trace.steps))}
	for _, active := range c.trace.within(c.all) {
		var x intensities
		for _, f := range active {
			if g := c.label[f]; g != alone {
				x[g]++
			}
		}
		for g := range c.groups {
			x[g] = math.Sqrt(x[g])
		}
		for g := range c.groups {
			if x[g] == 0 {
				continue
			}
			m.sum[g] += x[g]
			m.seen[g]++
			for h := range c.groups {
				m.products[g][h] += x[g] * x[h]
			}
			if each != nil {
				each(active, g, x[g])
			}
		}
	}
	return m
}

// lifts passes over the trace, and returns how much a feature lifts a group.
func (c *clustering) lifts() func(f, g int) float64 {
	n := len(c.label)
	during := make([]float64, c.groups*n) // each group's summed intensity while each feature is active
	m := c.measure(func(active []int32, g int, intensity float64) {
		sums := during[g*n:]
		for _, f := range active {
			sums[f] += intensity
		}
	})
	return func(f, g int) float64 { return m.lift(g, during[g*n+f]/max(c.activations[f], 1)) }
}

// join moves every feature to the group that it lifts most, or leaves it alone.
func (c *clustering) join() {
	lift := c.lifts()
	for f := range c.label {
		c.label[f] = alone
		best := minLift
		for g := range c.groups {
			if l := lift(f, g); l > best {
				c.label[f], best = g, l
			}
		}
	}
}

// bridge unites two groups when many features of one are correlated with the other. Two halves
// of a wide group hardly lift each other, but the features along their border go with both.
func (c *clustering) bridge() {
	lift := c.lifts()
	var sizes [candidates]int
	var bridges [candidates][candidates]int
	for f, g := range c.label {
		if g == alone {
			continue
		}
		sizes[g]++
		toCorrelation := math.Sqrt(c.activations[f] / max(float64(len(c.trace.steps))-c.activations[f], 1))
		for h := range c.groups {
			if l := lift(f, h); l*toCorrelation >= minCorrelation && l >= minShare*lift(f, g) {
				bridges[g][h]++
			}
		}
	}
	united := c.numbers()
	for g := range c.groups {
		for h := range c.groups {
			if float64(bridges[g][h]) > minBridges*float64(sizes[g]) {
				from, to := united[g], united[h]
				for i := range united {
					if united[i] == from {
						united[i] = to
					}
				}
			}
		}
	}
	c.rename(united)
}

// merge folds each group into the busier one that it lifts most, and dissolves chance groups.
func (c *clustering) merge() {
	m := c.measure(nil)
	order := c.numbers()
	slices.SortStableFunc(order, func(g, h int) int { return cmp.Compare(m.sum[h], m.sum[g]) })
	renamed := slices.Repeat([]int{alone}, c.groups)
	c.groups = 0
	for i, g := range order {
		best := minLift
		for _, h := range order[:i] {
			both := m.products[g][h]
			if lift := max(m.lift(h, both/m.sum[g]), m.lift(g, both/m.sum[h])); lift > best {
				renamed[g], best = renamed[h], lift
			}
		}
		together := m.products[g][g] / max(m.seen[g], 1)
		if renamed[g] == alone && together >= minTogether && c.groups < MaxGroups {
			renamed[g] = c.groups
			c.groups++
		}
	}
	c.rename(renamed)
}

// numbers lists the groups.
func (c *clustering) numbers() []int {
	numbers := make([]int, c.groups)
	for g := range numbers {
		numbers[g] = g
	}
	return numbers
}

func (c *clustering) rename(renamed []int) {
	for f, g := range c.label {
		if g != alone {
			c.label[f] = renamed[g]
		}
	}
}
