package engine

import (
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/secret"
)

// Conceal takes the secrets of some sets out of every text of a finding, and decides
// whether reports may show its source and its fix. sources must hold its files.
func (f *Finding) Conceal(sources map[string][]byte, sets ...*secret.Set) {
	src := sources[f.Range.Filename]
	f.HideSource = f.HideSource || scope.IsValues(path.Base(f.Range.Filename))
	for _, s := range sets {
		f.HideSource = f.HideSource || s.InLines(f.Range, src)
		redact := s.Redact
		if sequence, ok := f.sequenceIn(s, src); ok {
			redact = func(text string) string { return s.Redact(strings.ReplaceAll(text, sequence, "{...}")) }
		}
		f.redact(redact)
		if showsSecret(f.Suggestion, s) {
			f.Suggestion = nil
		}
		f.HideFix = f.HideFix || showsSecret(f.Fix, s)
	}
}

// sequenceIn returns the braces that a finding is about, if they lie in a secret. What
// looks like a template sequence there may be a piece of a password.
func (f *Finding) sequenceIn(s *secret.Set, src []byte) (string, bool) {
	text := string(f.Range.SliceBytes(src))
	braces := strings.TrimLeft(text, "$%")
	return braces, braces != text && strings.HasPrefix(braces, "{") && s.Covers(f.Range)
}

func (f *Finding) redact(redact func(string) string) {
	f.Trail, f.Details, f.Shifts = slices.Clone(f.Trail), slices.Clone(f.Details), slices.Clone(f.Shifts)
	texts := []*string{&f.Label, &f.Message, &f.Hint}
	for i := range f.Trail {
		texts = append(texts, &f.Trail[i].Note)
	}
	for i := range f.Details {
		texts = append(texts, &f.Details[i])
	}
	for i := range f.Shifts {
		texts = append(texts, &f.Shifts[i].From, &f.Shifts[i].To)
	}
	if f.Fix != nil {
		fix := *f.Fix
		f.Fix, texts = &fix, append(texts, &fix.Title)
	}
	for _, text := range texts {
		*text = redact(*text)
	}
}

func showsSecret(fix *analyzer.Fix, s *secret.Set) bool {
	return fix != nil && slices.ContainsFunc(fix.Edits, func(e analyzer.Edit) bool { return s.Redact(e.Text) != e.Text })
}

func (c *checker) conceal(result *Result) {
	for i := range result.Findings {
		result.Findings[i].Conceal(result.Sources, c.eval.Secrets(c.frames[0]))
	}
}
