package kernel

// A Group has up to Lanes pixels from up to GroupColumns neighbouring columns, so that one
// small load and a shuffle give every pixel its column's numbers.
const (
	Lanes        = 8
	GroupColumns = 4
	NoRow        = 1<<16 - 1
)

// Group is a few sampled pixels, with their rows' entries of View.Distance and View.Shift.
// Spare lanes have a Y of NoRow. They fetch some floor, which the next group overwrites.
type Group struct {
	Distance [Lanes]uint32
	Y        [Lanes]uint16
	DX       [Lanes]uint8 // from X
	Shift    [Lanes]uint8
	X        int32
	Out      int32 // where the first lane's texel goes
}

// Addresses holds a place in the atlas for each lane of a group.
type Addresses [Lanes]uint32

// sampleGround finds the floor or ceiling texel behind each pixel.
func sampleGround(v *View, groups []Group, addresses []Addresses) {
	for i := range groups {
		g, out := &groups[i], &addresses[i]
		for lane, d := range &g.Distance {
			texture := v.Ceiling
			if uint32(g.Y[lane]) >= v.Horizon {
				texture = v.Floor
			}
			rayU, rayV := v.ray(int(g.X) + int(g.DX[lane]))
			out[lane] = texture + GroundOffset(v.Eye[0]+d*rayU, v.Eye[1]+d*rayV, uint32(g.Shift[lane]))
		}
	}
}

// samplePatch switches the pixels on a patch to its texture. Screen column x is at index at+x.
func samplePatch(groups []Group, addresses []Addresses, c *Columns, at int, texture uint32) {
	for i := range groups {
		g, out := &groups[i], &addresses[i]
		for lane, y := range &g.Y {
			j := at + int(g.X) + int(g.DX[lane])
			if int32(y) >= c.Top[j] && int32(y) < c.Bottom[j] {
				out[lane] = texture + out[lane]%GroundBytes
			}
		}
	}
}

// sampleWalls fetches each pixel's texel: the wall's where there is one, else the ground's.
func sampleWalls(v *View, groups []Group, addresses []Addresses, c *Columns, texels []byte) {
	for i := range groups {
		g := &groups[i]
		out := (*[Lanes]byte)(texels[g.Out:])
		for lane, address := range &addresses[i] {
			x, y := int(g.X)+int(g.DX[lane]), int32(g.Y[lane])
			if y >= c.Top[x] && y < c.Bottom[x] {
				address = uint32(c.Address(x, y))
			}
			out[lane] = v.Atlas[address]
		}
	}
}

// sampleFill gives a value to the pixels in a run of rows of each screen column.
func sampleFill(groups []Group, top, bottom []int32, values []byte, value byte) {
	for i := range groups {
		g := &groups[i]
		for lane, y := range &g.Y {
			if x := g.X + int32(g.DX[lane]); int32(y) >= top[x] && int32(y) < bottom[x] {
				values[int(g.Out)+lane] = value
			}
		}
	}
}

// Address is where the texel of row y of column i is.
func (c *Columns) Address(i int, y int32) int32 { return c.Base[i] + (c.V[i]+y*c.Step[i])>>16 }

// Table maps bytes to bytes.
type Table struct {
	Values [256]byte
	// Changes is each run of 16 values XORed with the run before it in the same half.
	// A byte shuffle looks up 16 entries, and these sum to the value.
	Changes [256]byte
}

// Set fills the table from a function.
func (t *Table) Set(value func(i byte) byte) {
	for i := range t.Values {
		t.Values[i] = value(byte(i))
		t.Changes[i] = t.Values[i]
		if i%128 >= 16 {
			t.Changes[i] ^= t.Values[i-16]
		}
	}
}

// lookup maps texels through a table.
func lookup(values, texels []byte, t *Table) {
	values = values[:len(texels)]
	for i, texel := range texels {
		values[i] = t.Values[texel]
	}
}
