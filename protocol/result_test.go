package protocol

import (
	"image"
	"image/color"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var pair = Spec{Make: Make{NumEnvs: 2}, ObservationSpace: Space{Type: Box, DType: Uint8, Shape: []int{3}}}

func flags(values ...byte) Tensor { return Tensor{Bool, []int{len(values)}, values} }

func stepReply() fields {
	return fields{
		"obs": Tensor{Uint8, []int{2, 3}, []byte("abcdef")}, "info": Info{"success": flags(0, 1)},
		"reward": Tensor{Float32, []int{2}, []byte{0, 0, 0, 0, 0, 0, 0x20, 0x41}}, "terminated": flags(0, 1), "truncated": flags(0, 0),
		"final_obs": Tensor{Uint8, []int{1, 3}, []byte("xyz")}, "final_info": Info{"success": flags(1)},
		"from_a_later_version": []fields{{"a": 1.5}},
	}
}

func TestAResultDecodesWithoutAllocating(t *testing.T) {
	var d resultDecoder
	var res *Result
	var err error
	message := pack(t, stepReply())
	if n := testing.AllocsPerRun(10, func() { res, err = d.decode(message, &pair, true) }); n != 0 || err != nil {
		t.Fatalf("%v allocations, %v", n, err)
	}
	if string(res.Obs.Row(1)) != "def" || !slices.Equal(res.Reward, []float32{0, 10}) || res.Ended(0) || !res.Ended(1) || !res.FinalInfo.Success(0) {
		t.Errorf("got %+v", res)
	}
}

func TestAMalformedResultIsAnError(t *testing.T) {
	for _, change := range []fields{
		{"obs": Tensor{Uint8, []int{2, 3}, []byte("abcde")}},
		{"obs": Tensor{Uint8, []int{1, 6}, []byte("abcdef")}},
		{"obs": Tensor{"int4", []int{2, 0}, []byte{}}},
		{"obs": Tensor{Uint8, []int{2, 1 << 62, 2}, []byte{}}},
		{"reward": flags(0, 0)},
		{"info": Info{}},
		{"terminated": nil},
	} {
		reply := stepReply()
		maps.Copy(reply, change)
		if _, err := new(resultDecoder).decode(pack(t, reply), &pair, true); err == nil {
			t.Errorf("%v was accepted", change)
		}
	}
}

func TestTensorElements(t *testing.T) {
	for dtype, data := range map[DType]string{
		Int32: "\xfe\xff\xff\xff", Int64: "\xfe" + strings.Repeat("\xff", 7), Float32: "\x00\x00\x00\xc0", Float64: strings.Repeat("\x00", 7) + "\xc0",
	} {
		tensor := Tensor{dtype, []int{2}, append(make([]byte, dtype.Size()), data...)}
		if !slices.Equal(tensor.Ints(), []int{0, -2}) || tensor.Float(1) != -2 || tensor.Bool(0) || !tensor.Bool(1) {
			t.Errorf("%s reads as %v", dtype, tensor.Ints())
		}
	}
}

func TestPicturesSurviveAsTensors(t *testing.T) {
	whole := image.NewRGBA(image.Rect(0, 0, 4, 4))
	whole.SetRGBA(3, 2, color.RGBA{1, 2, 3, 255})
	tensor := ImageTensor(whole.SubImage(image.Rect(1, 1, 4, 3)).(*image.RGBA))
	if got := tensor.Image(); !reflect.DeepEqual(tensor.Shape, []int{2, 3, 3}) || got.RGBAAt(2, 1) != whole.RGBAAt(3, 2) {
		t.Errorf("got %v", tensor)
	}
}

func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"localhost:11200":                    "ws://localhost:11200/v1",
		"ws://[::1]:1/":                      "ws://[::1]:1/v1",
		"wss://example.org/gym/v1?token=t":   "wss://example.org/gym/v1?token=t",
		"http://127.0.0.1:11200/?token=t":    "ws://127.0.0.1:11200/v1?token=t",
		"ws+unix:///tmp/a:b.sock:/v1?token=": "ws://localhost/v1?token=",
		"ftp://example.org":                  "",
		"":                                   "",
	} {
		if got, err := new(dialer).resolve(address); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q, %v", address, got, err)
		}
	}
}
