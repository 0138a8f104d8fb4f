// Package art paints the built-in textures and assembles the built-in models.
// It uses whole numbers only, so every CPU paints the same texels.
package art

// grain is a repeatable random number from -128 to 127 for a point.
func grain(u, v, salt int) int {
	h := uint32(u)*0x9e3779b1 ^ uint32(v)*0x85ebca77 ^ uint32(salt)*0xc2b2ae3d
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>12) * 0x297a2d39
	return int(h>>24) - 128
}

// cloud is smooth noise from -128 to 127, with blotches 1<<scale texels wide.
// It repeats every size texels, a power of two.
func cloud(u, v, scale, size int) int {
	cell, wrap := 1<<scale, size>>scale-1
	i, j, right, down := u>>scale, v>>scale, u&(cell-1), v&(cell-1)
	row := func(j int) int {
		return grain(i&wrap, j&wrap, scale)*(cell-right) + grain((i+1)&wrap, j&wrap, scale)*right
	}
	return (row(j)*(cell-down) + row(j+1)*down) >> (2 * scale)
}

func abs(n int) int { return max(n, -n) }
