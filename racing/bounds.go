package racing

import (
	"maps"
	"math"
	"slices"
)

// Method is a way to bound a mean from bounded values. Neither assumes a distribution.
type Method string

const (
	// Betting adapts to the variance, and holds however often it is looked at, so a race
	// spends one share of the risk. It is Waudby-Smith and Ramdas's confidence sequence,
	// with a mixture of constant bets.
	Betting Method = "betting"
	// Hoeffding is the race of Hoock's thesis: the trials double between tests,
	// and each test spends a share of the risk.
	Hoeffding Method = "hoeffding"
)

// ledger shares one risk among any number of tests.
type ledger struct {
	risk  float64
	tests int
}

// next is 6 risk / (pi^2 i^2) for test i. These add up to the risk.
func (l *ledger) next() float64 {
	l.tests++
	i := float64(l.tests)
	return 6 * l.risk / (math.Pi * math.Pi * i * i)
}

// tally is a sample of values from -bound to bound. Returns repeat, so it keeps counts.
type tally struct {
	bound  float64
	counts map[float64]int
	n      int
}

func (t *tally) add(value float64) {
	t.counts[min(max(value, -t.bound), t.bound)]++
	t.n++
}

// lower returns a number that exceeds the mean of sign times the values with probability
// at most risk.
func (t *tally) lower(method Method, sign, risk float64) float64 {
	values := slices.Sorted(maps.Keys(t.counts))
	if method == Hoeffding {
		sum := 0.0
		for _, value := range values {
			sum += sign * value * float64(t.counts[value])
		}
		n := float64(t.n)
		return max(sum/n-t.bound*math.Sqrt(2*math.Log(1/risk)/n), -t.bound)
	}
	// By Ville's inequality, wealth from fair bets ever reaches 1/risk with probability at
	// most risk. Wealth falls as the supposed mean rises, so bisect for the last one refuted.
	refuted, possible := -t.bound, t.bound
	for range 20 {
		if mean := (refuted + possible) / 2; t.wealth(values, sign, mean) >= 1/risk {
			refuted = mean
		} else {
			possible = mean
		}
	}
	return refuted
}

// wealth is what one unit has grown to, by betting on each value at odds that are fair if the
// values have the given mean. It is split among gamblers who each stake a fixed part of what
// they hold: the bold ones win when values hardly vary, the timid ones when they are noisy.
func (t *tally) wealth(values []float64, sign, mean float64) (total float64) {
	stake := 0.95
	for gambler := 1.0; gambler <= 12; gambler, stake = gambler+1, stake/2 {
		growth := 0.0
		for _, value := range values {
			growth += float64(t.counts[value]) * math.Log1p(stake*(sign*value-mean)/(t.bound+mean))
		}
		total += math.Exp(growth) / (gambler * (gambler + 1))
	}
	return total
}
