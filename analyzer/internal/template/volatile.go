package template

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// A Volatile holds the sequences that call volatile functions in one renderer's templates.
type Volatile struct {
	Renderer  *analyzer.Block
	Sequences []hclsyntax.Expression
}

var (
	volatileCall = regexp.MustCompile(`\b(` + strings.Join(analyzer.VolatileFunctions(), "|") + `)\s*\(`)
	ifDirective  = regexp.MustCompile(`^%\{~?\s*(end)?if\b`)
)

// addVolatile parses the first few such sequences of a template. Those inside an if
// directive are left out, since they may never be rendered.
func (f *finder) addVolatile(t *analyzer.Template) {
	found, depth := f.Volatile[t.Expr], 0
	for _, seq := range t.Sequences {
		if seq.Kind != analyzer.Evaluated || len(found.Sequences) == maxVolatile {
			continue
		}
		if directive := ifDirective.FindStringSubmatch(seq.Text); directive != nil && directive[1] == "" {
			depth++
		} else if directive != nil {
			depth--
		}
		if depth > 0 || !strings.Contains(seq.Text, "(") || !volatileCall.MatchString(seq.Text) {
			continue
		}
		padding := strings.Repeat(" ", max(0, seq.Range.End.Byte-len(seq.Text))) // so that ranges are the file's
		expr, err := syntax.ParseTemplate(seq.Range.Filename, []byte(padding+seq.Text))
		if err != nil {
			continue
		}
		found = Volatile{t.Block, append(found.Sequences, expr)}
		f.Volatile[t.Expr] = found
		for _, call := range volatileCall.FindAllStringSubmatch(seq.Text, -1) {
			f.Calls[call[1]] = true
		}
	}
}
