package envs

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// DecodeOptions overwrites the defaults in a struct with the options that a client gave.
// Every field names its option in a tag, and may limit it:
//
//	type options struct {
//		Size  int     `option:"size" min:"2" max:"64"`
//		Noise float64 `option:"noise" min:"0" max:"1"`
//		Mode  string  `option:"mode" oneof:"easy,hard"`
//	}
//
// A field is a bool, int, uint64, float64, string, []string or any. A number of any type
// serves if it fits exactly, "a,b" serves for a list, and nil means absent.
// An error names the option and what is allowed.
func DecodeOptions[T any](defaults T, given map[string]any) (T, error) {
	target := reflect.ValueOf(&defaults).Elem()
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(target.Type()) {
		fields[field.Tag.Get("option")] = field
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		field, known := fields[name]
		if !known {
			return defaults, fmt.Errorf("unknown option %.40q: the options are %s",
				name, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
		}
		if given[name] == nil {
			continue
		}
		value, allowed, ok := convertOption(field, given[name])
		if !ok {
			return defaults, fmt.Errorf("option %s must be %s, not %s", name, allowed, quote(given[name]))
		}
		target.FieldByIndex(field.Index).Set(reflect.ValueOf(value).Convert(field.Type))
	}
	return defaults, nil
}

// EncodeOptions turns a struct tagged as for DecodeOptions back into a map.
func EncodeOptions(options any) map[string]any {
	source := reflect.ValueOf(options)
	encoded := map[string]any{}
	for _, field := range reflect.VisibleFields(source.Type()) {
		encoded[field.Tag.Get("option")] = source.FieldByIndex(field.Index).Interface()
	}
	return encoded
}

// convertOption returns a value for the field, and in words what the field allows.
func convertOption(field reflect.StructField, given any) (value any, allowed string, ok bool) {
	switch field.Type.Kind() {
	case reflect.Bool:
		value, ok = given.(bool)
		return value, "true or false", ok
	case reflect.Int:
		n, err := strconv.Atoi(digits(given))
		limits, within := checkRange(field.Tag, float64(n))
		return n, "an integer" + limits, err == nil && within
	case reflect.Uint64:
		n, err := strconv.ParseUint(digits(given), 10, 64)
		return n, "an integer from 0 to 2^64-1", err == nil
	case reflect.Float64:
		x, err := strconv.ParseFloat(digits(given), 64)
		limits, within := checkRange(field.Tag, x)
		return x, "a number" + limits, err == nil && within
	case reflect.String:
		text, ok := given.(string)
		if choices, limited := field.Tag.Lookup("oneof"); limited {
			names := strings.Split(choices, ",")
			return text, "one of " + strings.Join(names, ", "), ok && slices.Contains(names, text)
		}
		return text, "a string", ok
	case reflect.Slice:
		value, ok = stringList(given)
		return value, "a list of strings", ok
	case reflect.Interface:
		return given, "", true
	}
	panic(fmt.Sprintf("envs: option field %s has the unsupported type %s", field.Name, field.Type))
}

// digits writes a number of any type in decimal, so that parsing it checks that it fits.
// Anything else gives "".
func digits(given any) string {
	switch v := reflect.ValueOf(given); {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'f', -1, 64)
	}
	return ""
}

func checkRange(tag reflect.StructTag, x float64) (limits string, within bool) {
	within = !math.IsNaN(x) && !math.IsInf(x, 0)
	if low, err := strconv.ParseFloat(tag.Get("min"), 64); err == nil {
		limits, within = " from "+tag.Get("min"), within && x >= low
	}
	if high, err := strconv.ParseFloat(tag.Get("max"), 64); err == nil {
		return limits + " to " + tag.Get("max"), within && x <= high
	}
	if limits != "" {
		limits += " up"
	}
	return limits, within
}

func stringList(given any) (list []string, ok bool) {
	switch given := given.(type) {
	case string:
		return strings.FieldsFunc(given, func(r rune) bool { return r == ',' || r == ' ' }), true
	case []string:
		return slices.Clone(given), true
	case []any:
		list = make([]string, len(given))
		for i, item := range given {
			if list[i], ok = item.(string); !ok {
				return nil, false
			}
		}
		return list, true
	}
	return nil, false
}

// quote shows a client's value in a message, briefly.
func quote(given any) string {
	if text, ok := given.(string); ok {
		return fmt.Sprintf("%.40q", text)
	}
	return fmt.Sprintf("%.40s", fmt.Sprint(given))
}
