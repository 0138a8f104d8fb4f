package letters

import (
	_ "embed"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode"
)

// Recordings depend on this list, so it must not change within Letters-v0.
//
//go:embed words.txt
var builtinWords string

const maxListBytes = 16 << 20

// lexicon holds the words that a rack can spell, each as the key of its sorted letters.
type lexicon map[uint64]struct{}

// readWords returns the words of a list that some rack could hold, in lower case and sorted.
// The list is text, or a list of texts.
func readWords(list any) ([]string, error) {
	var text strings.Builder
	switch list := list.(type) {
	case string:
		text.WriteString(list)
	case []byte:
		text.Write(list)
	case []string:
		text.WriteString(strings.Join(list, " "))
	case []any:
		for i, item := range list {
			word, ok := item.(string)
			if !ok {
				return nil, fmt.Errorf("option words must hold only strings, and item %d is not one", i)
			}
			text.WriteString(word + " ")
		}
	default:
		return nil, fmt.Errorf("option words must be text or a list of strings, not %T", list)
	}
	if text.Len() > maxListBytes {
		return nil, fmt.Errorf("option words must be at most %d bytes, not %d", maxListBytes, text.Len())
	}
	if strings.ContainsRune(text.String(), 0) {
		return nil, errors.New("option words must be UTF-8, and its zero bytes suggest UTF-16")
	}
	var words []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text.String()), isSeparator) {
		if len(word) <= slots && !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		return nil, fmt.Errorf("option words has no word of 1 to %d letters from a to z: give the words themselves, not a path", slots)
	}
	slices.Sort(words)
	return slices.Compact(words), nil
}

func isSeparator(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == '\ufeff' }

func newLexicon(words []string) lexicon {
	l := make(lexicon, len(words))
	for _, word := range words {
		letters := []byte(word)
		slices.Sort(letters)
		l[key(letters, 1<<len(letters)-1)] = struct{}{}
	}
	return l
}

// longest is the length of the longest word made of the rack's tiles, each used at most once.
func (l lexicon) longest(rack [slots]byte) int {
	slices.Sort(rack[:])
	best := 0
	for subset := uint(1<<slots - 1); subset > 0; subset-- {
		if length := bits.OnesCount(subset); length > best {
			if _, ok := l[key(rack[:], subset)]; ok {
				best = length
			}
		}
	}
	return best
}

// key packs the letters that a subset's bits choose.
func key(letters []byte, subset uint) (packed uint64) {
	for ; subset != 0; subset &= subset - 1 {
		packed = packed<<8 | uint64(letters[bits.TrailingZeros(subset)])
	}
	return packed
}
