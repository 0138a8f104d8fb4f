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
		values, texels := rapid.SliceOfN(rapid.Byte(), 256, 256).Draw(t, "values"), rapid.SliceOfN(rapid.Byte(), 20, 200).Draw(t, "texels")
		var table Table
		table.Set(func(i byte) byte { return values[i] })
		got, want := make([]byte, len(texels)), make([]byte, len(texels))
		Best.Lookup(got, texels, &table)
		for i, texel := range texels {
			want[i] = values[texel]
		}
		if !bytes.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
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
