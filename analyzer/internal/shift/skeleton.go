package shift

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// mayMatter reports whether an edit to a module touches anything that can decide
// positions. Most do not, and then its callers need no evaluation.
func (c *Checker) mayMatter(dir string) bool {
	now, err := c.Loader.Load(dir)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	old := c.baseModule(now)
	if old == nil || len(now.Files) == 0 {
		return false
	}
	was, is := skeleton(old), skeleton(now)
	for address, text := range was {
		if is[address] != text {
			return true
		}
	}
	return old.Partial || now.Partial || len(moveTexts(now)) > 0 && !slices.Equal(moveTexts(old), moveTexts(now))
}

// skeleton returns, for each block, the text that may bear on positions. A new block
// bears on nothing until an old one refers to it.
func skeleton(m *scope.Module) map[string]string {
	texts := map[string]string{}
	for _, b := range m.Blocks {
		var text strings.Builder
		switch b.Type {
		case "locals", "variable", "output", "module":
			for _, a := range b.Attrs {
				if a.Name != "description" || b.Type == "locals" || b.Type == "module" {
					text.WriteString(a.Name + "=" + m.Text(a.Expr.Range()) + "\n")
				}
			}
		case "resource":
			if eval.Repeat(b) != nil {
				text.WriteString(m.Text(b.Range) + m.Text(eval.Repeat(b).SrcRange))
			}
			text.WriteString("resource")
		case "data":
			text.WriteString(m.Text(b.Range))
		}
		texts[b.Address()] = text.String()
	}
	return texts
}

func moveTexts(m *scope.Module) []string {
	var texts []string
	for _, b := range m.Blocks {
		if b.Type == "moved" {
			texts = append(texts, m.Text(b.Range))
		}
	}
	return texts
}
