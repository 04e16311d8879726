package template

import (
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// signs returns the signs that take a sequence unevaluated through so many evaluations.
func (x *index) signs(m mark, evaluations int) string {
	if x.legacy {
		return strings.Repeat(m.text[:1], 1<<evaluations)
	}
	return strings.Repeat(m.text[:1], 1+evaluations)
}

func (m mark) sequence() analyzer.Sequence {
	seq := analyzer.Sequence{Kind: m.kind, Range: m.at, Text: m.text, Offset: m.Start, Bound: slices.Clip(m.Symbols)}
	seq.Toggle.Range = m.at
	switch m.kind {
	case analyzer.Braceless:
		seq.Toggle.Text = strings.Repeat("$", m.signs) + "{" + m.text[1:] + "}"
		return seq
	case analyzer.Doubled:
		seq.Toggle.Text = "$"
	default:
	}
	seq.Toggle.Range.End.Byte = m.at.Start.Byte + m.signs
	return seq
}

// finish withdraws a toggle that cannot work, and adds the risks that any may have.
func (x *index) finish(m mark, seq analyzer.Sequence) analyzer.Sequence {
	directive := m.kind == analyzer.Evaluated && m.text[0] == '%' // it has a partner
	if directive || m.signs == 0 || (m.live() && (len(seq.Toggle.Text) == m.signs || (x.legacy && len(seq.Toggle.Text) < m.signs))) {
		seq.Toggle.Text = ""
	}
	if m.Invalid && m.text[0] == '%' && writtenLikeLegacy(x.module) {
		seq.Risk = "the module is written like one for Terraform 0.11, where %{ is plain text; required_version would settle it"
	}
	if strings.HasSuffix(m.at.Filename, ".tf.json") || strings.HasSuffix(m.at.Filename, ".tofu.json") {
		seq.Risk = "configuration in JSON is usually generated"
	}
	return seq
}

// inRenderer looks the names up in a renderer's variables. It reports false for a
// sequence that is of no interest there.
func (m mark) inRenderer(vars variables, module *scope.Module) (analyzer.Sequence, bool) {
	seq := m.sequence()
	inline := module.File(m.at.Filename) != nil
	for _, ref := range m.Refs {
		switch {
		case vars.has(ref):
			seq.Bound = append(seq.Bound, ref.RootName())
		case inline && declared(module, ref):
			// It is escaped once too often, which the argument's own template shows.
		case vars.complete:
			seq.Unbound = append(seq.Unbound, ref.RootName())
		}
	}
	// A map that serves several templates holds names that this one has no use for.
	return seq, m.kind != analyzer.Braceless || (len(seq.Bound) > 0 && !vars.shared[seq.Bound[0]])
}
