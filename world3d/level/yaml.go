package level

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxTokens bounds the parser's work. A level with the most props, all in full, has about 2,500.
const maxTokens = 5000

// reader walks a level's YAML. It notes each mistake and carries on with a default,
// so that one run reports them all.
type reader struct {
	text     string   // the file, tidied
	typed    []string // its lines, with their own white space
	mistakes Mistakes
}

func (r *reader) fail(line int, format string, args ...any) {
	if len(r.mistakes) < maxMistakes {
		r.mistakes = append(r.mistakes, Mistake{max(line, 1), fmt.Sprintf(format, args...)})
	}
}

var (
	// lookalikes undoes what other systems and word processors do to typed text.
	lookalikes = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u200b", "", "\ufeff", "",
		"\u2018", "'", "\u2019", "'", "\u201c", `"`, "\u201d", `"`, "\u2212", "-", "\u2013", "-")
	tightColon = regexp.MustCompile(`^([ \t]*[\w-]+):(\S)`)
)

// tidy keeps a file as UTF-8 with the same lines, but without what YAML would trip over.
func (r *reader) tidy(file []byte) error {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), file)
	r.typed = strings.Split(strings.TrimRight(lookalikes.Replace(string(decoded)), " \t\n"), "\n")
	var text strings.Builder
	for _, line := range r.typed {
		line = tightColon.ReplaceAllString(strings.TrimRight(line, " \t"), "$1: $2")
		content := strings.TrimLeft(line, " \t")
		text.WriteString(strings.ReplaceAll(strings.TrimSuffix(line, content), "\t", "    ") + content + "\n")
	}
	r.text = text.String()
	return err
}

// document parses a file and returns its root.
func (r *reader) document(file []byte) (root value) {
	var err error
	if len(file) <= MaxBytes {
		err = r.tidy(file)
	}
	switch {
	case max(len(file), len(r.text)) > MaxBytes:
		r.fail(1, "the level is larger than the limit of %d kB", MaxBytes>>10)
		return root
	case err != nil || strings.ContainsRune(r.text, 0):
		r.fail(1, "the level is not text: save it as UTF-8")
		return root
	}
	tokens := lexer.Tokenize(r.text)
	if len(tokens) > maxTokens {
		r.fail(tokens[maxTokens].Position.Line, "the level has more than the limit of %d YAML tokens", maxTokens)
		return root
	}
	parsed, err := parser.Parse(tokens, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		r.fail(syntax.GetToken().Position.Line, "this is not valid YAML: %.120s", syntax.GetMessage())
		return root
	} else if err != nil {
		r.fail(1, "this is not valid YAML: %.120s", err)
		return root
	}
	for _, doc := range parsed.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); doc.Body == nil || directive {
			continue
		}
		if root.given() {
			r.fail(lineOf(doc.Body), "a second YAML document begins here, and a file holds one level")
		}
		root = value{doc.Body, "a level", lineOf(doc.Body)}
	}
	if !root.given() {
		r.fail(1, "the level is empty")
	} else if _, ok := root.node.(*ast.MappingNode); !ok {
		r.fail(root.line, "a level is the text of a YAML file, with settings such as `map: SingleRoom`, not %s", root.describe())
	}
	return root
}

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }
