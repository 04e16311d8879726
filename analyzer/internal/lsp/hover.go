package lsp

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
)

// hover shows the page of each rule that has a finding under the cursor, or of the
// rule named there, as in an ignore comment. The editor shows the finding itself.
func (s *server) hover(params hoverParams) *hover {
	s.settle()
	doc := s.document(params.TextDocument.URI)
	if doc == nil {
		return nil
	}
	v := doc.view()
	offset := v.offset(params.Position)
	at := wordAt(doc.text, offset)
	names := []string{string(at.SliceBytes(doc.text))}
	for _, f := range s.shown[doc.uri] {
		if f.Range.ContainsOffset(offset) || f.Range.Start.Byte == offset {
			names, at = append(names, f.Rule), f.Range
		}
	}
	var pages []string
	for _, rule := range s.Rules {
		if slices.Contains(names, rule.Name) {
			pages = append(pages, page(rule))
		}
	}
	if pages == nil {
		return nil
	}
	return &hover{markup{"markdown", strings.Join(pages, "\n\n---\n\n")}, v.span(at)}
}

func page(rule *analyzer.Rule) string {
	return "# " + rule.Name + "\n\n" + strings.TrimSpace(rule.Doc)
}

// wordAt returns the range of the kebab-case word around an offset.
func wordAt(src []byte, offset int) hcl.Range {
	const letters = "abcdefghijklmnopqrstuvwxyz0123456789-_"
	return edit.Span("", len(bytes.TrimRight(src[:offset], letters)), len(src)-len(bytes.TrimLeft(src[offset:], letters)))
}
