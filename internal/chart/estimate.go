package chart

import (
	"math"
	"slices"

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

// Binned sorts points into equal spans of x from 0 to its largest value. It gives the upper
// end of each span that has any, and the mean of their y.
func Binned(name string, x, y []float64, bins int) Series {
	s := Series{Name: name}
	if len(x) == 0 {
		return s
	}
	width := max(slices.Max(x), 1) / float64(bins)
	spans := make([][]float64, bins)
	for i := range x {
		bin := min(max(int(math.Ceil(x[i]/width))-1, 0), bins-1)
		spans[bin] = append(spans[bin], y[i])
	}
	for bin, values := range spans {
		if len(values) > 0 {
			s.X, s.Y = append(s.X, float64(bin+1)*width), append(s.Y, Mean(values))
		}
	}
	return s
}
