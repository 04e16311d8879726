package shift

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// secretWords end the names of fields that providers tend to hold sensitive.
const secretWords = `(?i)(?:passw(?:or)?d|passphrase|secret|token|(?:private|api|secret|access)_?key)`

// secretName matches such a name, and secretField one that is given a literal string.
var (
	secretName  = regexp.MustCompile(secretWords + `$`)
	secretField = regexp.MustCompile(secretWords + `"?\s*[=:]\s*"`)
)

// secrets returns the strings that are passed to a sensitive variable of any module.
// Where they are written they carry no mark yet.
func (s *side) secrets() map[string]bool {
	if s.passed == nil {
		s.passed = map[string]bool{}
		s.addSecrets(s.root)
	}
	return s.passed
}

func (s *side) addSecrets(m *eval.Module) {
	for _, block := range m.Frame.Module.Blocks {
		if block.Type != "module" || s.root.Spent() {
			continue
		}
		for _, call := range s.expand(m, block).Instances {
			child := childOf(call)
			if child == nil {
				continue
			}
			for _, a := range block.Attrs {
				if v := child.Frame.Module.Variables[a.Name]; v != nil && (v.Flag("sensitive", false) || v.Flag("ephemeral", false)) {
					s.addStrings(call.Value(a.Expr).Value)
				}
			}
			s.addSecrets(child)
		}
	}
}

func (s *side) addStrings(v *value.Value) {
	if v.Kind() == value.String && v.Text() != "" {
		s.passed[v.Text()] = true
	}
	if s.root.Spend(v.Len()) {
		for _, elem := range v.Elems() {
			s.addStrings(elem)
		}
	}
}

// holdsSecret reports whether a value has a part that is among [side.secrets].
func (s *side) holdsSecret(v *value.Value) bool {
	if len(s.secrets()) == 0 {
		return false
	}
	return !s.root.Spend(1) || v.Kind() == value.String && s.passed[v.Text()] || slices.ContainsFunc(v.Elems(), s.holdsSecret)
}

// isSecret reports whether a column is marked, named or used as a secret.
func (t *table) isSecret(c *column) bool {
	_, fields, _ := strings.Cut(c.name, fieldMark)
	return secretName.MatchString(fields) || slices.ContainsFunc(c.values, func(v *value.Value) bool {
		return v != nil && (v.Sensitive() || t.holdsSecret(v))
	})
}

// mayShowSecret reports whether the line of a place may hold a sensitive value.
func (r reporter) mayShowSecret(at hcl.Range, src []byte) bool {
	if !scope.IsConfig(path.Base(at.Filename)) || r.lead.now.Value.Sensitive() {
		return true
	}
	if r.lead.is != nil && slices.ContainsFunc(r.lead.is.picks, func(p eval.Pick) bool { return p.From.Value.Sensitive() }) {
		return true
	}
	// Both of these still show a secret whose mark was taken off on the way.
	for m := r.lead.now.Module; m != nil; m = parentOf(m) {
		for _, v := range m.Frame.Module.Variables {
			if v.Flag("sensitive", false) && isWithin(at, v.Block.Range) {
				return true
			}
			if arg := m.Frame.Argument(v.Block.Labels[0]); v.Flag("sensitive", false) && arg != nil && isWithin(at, arg.Range()) {
				return true
			}
		}
	}
	line := firstLine(src, 1+bytes.LastIndexByte(src[:min(at.Start.Byte, len(src))], '\n')).SliceBytes(src)
	for secret := range r.after.secrets() {
		if bytes.Contains(line, []byte(secret)) {
			return true
		}
	}
	return secretField.Match(line) || bytes.Contains(src, []byte("sensitive("))
}

func parentOf(m *eval.Module) *eval.Module {
	if m.Call == nil {
		return nil
	}
	return m.Call.Expansion.Module
}
