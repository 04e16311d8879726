package engine

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/template"
)

func (c *checker) templatesOf(f *scope.Frame) *template.Set {
	if c.templates[f] == nil {
		set := template.Find(template.Env{
			Frame:    f,
			Listed:   &c.sequences,
			Presence: c.pass(f).Presence,
			Eval:     c.eval.Value,
			Read:     func(name string) ([]byte, error) { return c.readFile(f, name) },
		})
		c.templates[f], c.notices = set, append(c.notices, set.Notices...)
	}
	return c.templates[f]
}

func (c *checker) volatileIn(f *scope.Frame, text hclsyntax.Expression) (*analyzer.Block, []hclsyntax.Expression) {
	found := c.templatesOf(f).Volatile[text]
	return found.Renderer, found.Sequences
}

func (c *checker) omits(f *scope.Frame, text hclsyntax.Expression, name string) bool {
	isRead := false
	for _, t := range c.templatesOf(f).Templates {
		if t.Expr == text && t.Argument == "" {
			if strings.Contains(t.Text, name) {
				return false
			}
			isRead = true
		}
	}
	return isRead
}

// invalidTemplates reports the templates that are past a limit or cannot be parsed as a whole.
func (c *checker) invalidTemplates(f *scope.Frame) []*report {
	var reports []*report
	for _, invalid := range c.templatesOf(f).Invalid {
		found := analyzer.Finding{Block: invalid.Block, Range: invalid.Err.Range, Message: invalid.Err.Message, Hint: invalid.Err.Hint}
		reports = append(reports, &report{found, f, f})
	}
	return reports
}
