package kernel

import (
	"bytes"
	"os"
	"regexp"
	"testing"

	"pgregory.net/rapid"
)

// The other kernels are compared on whole frames, in package raycast.
func TestLookupTakesAnyTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values, n := rapid.SliceOfN(rapid.Byte(), 256, 256).Draw(t, "values"), rapid.IntRange(20, 200).Draw(t, "n")
		texels := rapid.SliceOfN(rapid.Byte(), n, n).Draw(t, "texels")
		var table Table
		table.Set(func(i byte) byte { return values[i] })
		want := make([]byte, len(texels))
		for i, texel := range texels {
			want[i] = values[texel]
		}
		for _, set := range Sets {
			got := make([]byte, len(texels))
			set.Lookup(got, texels, &table)
			if !bytes.Equal(got, want) {
				t.Errorf("%s: got %v, want %v", set.Name, got, want)
			}
		}
	})
}

// Short of registers, avo takes those of AVX-512, which would crash only on other CPUs.
func TestAssemblyUsesOnlyAVX2Registers(t *testing.T) {
	source, err := os.ReadFile("avx2_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	if found := regexp.MustCompile(`.*\b[XYZ](1[6-9]|[23]\d)\b.*`).Find(source); found != nil {
		t.Errorf("%s", found)
	}
}
