package scene

import "math"

// Products here are converted explicitly, which stops the compiler fusing them into the
// next sum. Fused and unfused results differ, and one seed must give one result on every CPU.
// So use these in place of mathgl's Dot, Mul and Len wherever a result reaches state or pixels.

// Dot is the scalar product.
func Dot(a, b Vec) float64 { return float64(a[0]*b[0]) + float64(a[1]*b[1]) }

// Cross is positive when b points to the right of a.
func Cross(a, b Vec) float64 { return float64(a[0]*b[1]) - float64(a[1]*b[0]) }

// Scale multiplies a vector by k.
func Scale(a Vec, k float64) Vec { return Vec{float64(a[0] * k), float64(a[1] * k)} }

// Length is the Euclidean norm.
func Length(a Vec) float64 { return math.Sqrt(Dot(a, a)) }

// Heading is a whole number of degrees from 0 to 359. Zero faces east, and turning left adds.
type Heading int

// Turn adds degrees to the left.
func (h Heading) Turn(degrees int) Heading { return Heading(((int(h)+degrees)%360 + 360) % 360) }

// Radians is the heading as an angle.
func (h Heading) Radians() float64 { return float64(h) * (math.Pi / 180) }

// Forward is the unit vector along the heading.
func (h Heading) Forward() Vec { return Vec{sines[h+90], -sines[h]} }

// Right is the unit vector to the right of the heading.
func (h Heading) Right() Vec { return Vec{sines[h], sines[h+90]} }

// sines has the sine of each degree, and a quarter turn more for the cosines.
var sines = func() (table [450]float64) {
	for degree := range 91 {
		// Nine places are far coarser than any difference between CPUs, and keep 0 and 1 exact.
		s := math.Round(math.Sin(Heading(degree).Radians())*1e9) / 1e9
		table[360-degree], table[180+degree] = -s, -s
		table[degree], table[180-degree] = s, s
	}
	copy(table[360:], table[:90])
	return table
}()
