package chart

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Estimate is a mean of N values with its 95% confidence interval.
// With fewer than two values there is no interval, and Low and High equal the mean.
type Estimate struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	N    int     `json:"n"`
}

// Mean estimates the mean of independent values by Student's t.
func Mean(values []float64) Estimate {
	n := len(values)
	switch n {
	case 0:
		return Estimate{}
	case 1:
		return Exact(values[0])
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	t := distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.975)
	half := t * deviation / math.Sqrt(float64(n))
	return Estimate{Mean: mean, Low: mean - half, High: mean + half, N: n}
}

// Exact is one value with no interval.
func Exact(value float64) Estimate { return Estimate{Mean: value, Low: value, High: value, N: 1} }

// HalfWidth is the figure that follows ± in a table.
func (e Estimate) HalfWidth() float64 { return (e.High - e.Low) / 2 }

// Within cuts the interval to what the quantity can be, such as 0 to 1 for a rate.
func (e Estimate) Within(low, high float64) Estimate {
	e.Low, e.High = max(e.Low, low), min(e.High, high)
	return e
}

// Binned cuts points, in order of x, into at most that many runs of about equal length, never
// between two of one x. It gives the last x of each run and the mean of its y.
func Binned(name string, x, y []float64, bins int) Series {
	s := Series{Name: name}
	start := 0
	for i := range x {
		if i == len(x)-1 || x[i+1] != x[i] && (i+1-start)*bins >= len(x) {
			s.X, s.Y = append(s.X, x[i]), append(s.Y, Mean(y[start:i+1]))
			start = i + 1
		}
	}
	return s
}
