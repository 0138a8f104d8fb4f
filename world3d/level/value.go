package level

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

// value is one part of a level's YAML, with the name and line that a message gives it.
type value struct {
	node ast.Node
	name string
	line int
}

func (v value) given() bool { return v.node != nil && v.node.Type() != ast.NullType }

func (v value) isMapping() bool { return v.given() && v.node.Type() == ast.MappingType }

func (v value) isScalar() bool {
	switch v.node.(type) {
	case *ast.StringNode, *ast.LiteralNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.InfinityNode, *ast.NanNode:
		return true
	}
	return false
}

// text is a scalar as it was typed, whatever type YAML would give it.
func (v value) text() string {
	if literal, ok := v.node.(*ast.LiteralNode); ok {
		return literal.Value.Value
	}
	if !v.isScalar() {
		return ""
	}
	return v.node.GetToken().Value
}

func (v value) describe() string {
	switch {
	case !v.given():
		return "nothing"
	case v.isScalar():
		return fmt.Sprintf("%.40q", v.text())
	case v.isMapping():
		return "a mapping"
	case v.node.Type() == ast.SequenceType:
		return "a list"
	}
	return "a YAML anchor, alias or tag"
}

var (
	separators = strings.NewReplacer("_", "", "-", "", " ", "")
	spellings  = map[string]string{"color": "colour", "gray": "grey", "disc": "disk"}
)

// fold makes the ways of typing one word equal.
func fold(word string) string {
	word = separators.Replace(strings.ToLower(word))
	if usual, ok := spellings[word]; ok {
		return usual
	}
	return word
}

// indexOf finds a word among some choices, or gives -1.
func indexOf(word string, choices []string) int {
	return slices.IndexFunc(choices, func(choice string) bool { return fold(choice) == fold(word) })
}

// entries returns the values of a mapping, each named by its key.
func (r *reader) entries(v value) (entries []value) {
	mapping, ok := v.node.(*ast.MappingNode)
	if !ok {
		if v.given() {
			r.fail(v.line, "%s must hold `name: value` entries, not %s", v.name, v.describe())
		}
		return nil
	}
	seen := map[string]int{}
	for _, pair := range mapping.Values {
		entry := value{pair.Value, pair.Key.GetToken().Value, lineOf(pair.Key)}
		if len(entry.name) > 40 {
			r.fail(entry.line, "the name %.40q is longer than 40 characters", entry.name)
		} else if first, twice := seen[fold(entry.name)]; twice {
			r.fail(entry.line, "%s is already set on line %d", entry.name, first)
		} else {
			seen[fold(entry.name)], entries = entry.line, append(entries, entry)
		}
	}
	return entries
}

// find returns one value of a mapping without checking the others.
func find(v value, key string) value {
	for _, entry := range new(reader).entries(v) {
		if fold(entry.name) == key {
			return entry
		}
	}
	return value{}
}

// fields returns the values of a mapping whose keys must be among some.
func (r *reader) fields(v value, keys ...string) map[string]value {
	fields := map[string]value{}
	for _, entry := range r.entries(v) {
		if i := indexOf(entry.name, keys); i >= 0 {
			fields[keys[i]] = entry
		} else {
			r.fail(entry.line, "%s has no setting %q: its settings are %s", v.name, entry.name, strings.Join(keys, ", "))
		}
	}
	return fields
}

// list returns the items of a list. "a, b" is a list too, and so is one value.
func (r *reader) list(v value) (items []value) {
	if sequence, ok := v.node.(*ast.SequenceNode); ok {
		for _, item := range sequence.Values {
			items = append(items, value{item, v.name, lineOf(item)})
		}
		if len(items) == 0 {
			r.fail(v.line, "%s is an empty list", v.name)
		}
		return items
	}
	if !v.isScalar() {
		if v.given() {
			r.fail(v.line, "%s must be a word or a list, not %s", v.name, v.describe())
		}
		return nil
	}
	for _, word := range strings.SplitN(v.text(), ",", maxTokens) {
		token := *v.node.GetToken()
		token.Value = strings.TrimSpace(word)
		items = append(items, value{ast.String(&token), v.name, v.line})
	}
	return items
}

func (r *reader) scalar(v value) string {
	if v.given() && !v.isScalar() {
		r.fail(v.line, "%s must be text, not %s", v.name, v.describe())
	}
	return strings.TrimSpace(v.text())
}

// choice returns the index of a word among some choices, or a fallback if none is given.
func (r *reader) choice(v value, fallback int, choices []string) int {
	if !v.given() {
		return fallback
	}
	i := indexOf(v.text(), choices)
	if i < 0 {
		r.fail(v.line, "%s must be one of %s, not %s", v.name, strings.Join(choices, ", "), v.describe())
		return fallback
	}
	return i
}

// choices is choice for a list, from which each episode draws one.
func (r *reader) choices(v value, fallback int, choices []string) (indexes []int) {
	for _, item := range r.list(v) {
		indexes = append(indexes, r.choice(item, fallback, choices))
	}
	if len(indexes) == 0 {
		return []int{fallback}
	}
	return indexes
}

func (r *reader) number(v value, fallback, low, high float64) float64 {
	if !v.given() {
		return fallback
	}
	if x, err := strconv.ParseFloat(strings.TrimSpace(v.text()), 64); err == nil && x >= low && x <= high {
		return x
	}
	r.fail(v.line, "%s must be a number from %.0f to %.0f, written like 2.5, not %s", v.name, low, high, v.describe())
	return fallback
}

// count reads a whole number from 1 up.
func (r *reader) count(v value, fallback, high int) int {
	if !v.given() {
		return fallback
	}
	x, err := strconv.ParseFloat(strings.TrimSpace(v.text()), 64)
	// 1.000 is a thousand to some readers and one to others.
	if err == nil && x >= 1 && x <= float64(high) && x == float64(int(x)) && !strings.HasSuffix(v.text(), ".000") {
		return int(x)
	}
	r.fail(v.line, "%s must be a whole number from 1 to %d, in plain digits, not %s", v.name, high, v.describe())
	return fallback
}
