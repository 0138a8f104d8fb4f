package world3d

import "math/bits"

// Random is a SplitMix64 stream. Its whole state is one word, which keeps snapshots small,
// and its draws are defined here, so no release of Go can change an episode.
type Random uint64

// Uint64 returns the next 64 bits.
func (r *Random) Uint64() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Int draws a whole number from low to high, both included.
func (r *Random) Int(low, high int) int {
	n, _ := bits.Mul64(r.Uint64(), uint64(high-low+1))
	return low + int(n)
}

// Float draws a number from low up to high.
func (r *Random) Float(low, high float64) float64 {
	share := float64(float64(r.Uint64()>>11) / (1 << 53))
	return low + float64(share*(high-low))
}

// Coin is true half of the time.
func (r *Random) Coin() bool { return r.Int(0, 1) == 1 }

// Pick draws one of the choices.
func Pick[T any](r *Random, choices ...T) T { return choices[r.Int(0, len(choices)-1)] }

// PickTwo draws two different choices.
func PickTwo[T any](r *Random, choices ...T) (first, second T) {
	i := r.Int(0, len(choices)-1)
	return choices[i], choices[(i+r.Int(1, len(choices)-1))%len(choices)]
}
