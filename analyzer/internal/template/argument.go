package template

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// A givenString is a string of the configuration that a renderer reads again.
type givenString struct {
	site  *site
	leaf  leaf
	vars  variables
	reach reach
}

// A scannedString is a string of the configuration, as the configuration reads it.
type scannedString struct {
	expr  hclsyntax.Expression
	marks marked
	// value has the escapes resolved, and holes where the sequences stand.
	value text
	holes []interval
}

type scannedArgument struct {
	strings []scannedString
	// symbols are the names of the for symbols and iterators that it uses, sorted.
	symbols []string
}

type innerKey struct{ expr hclsyntax.Expression }

func (x *index) scanArgument(arg *argument) *scannedArgument {
	scanned := &scannedArgument{}
	analyzer.Inspect(arg.expr, func(e hclsyntax.Expression) bool {
		if ref, ok := e.(*hclsyntax.ScopeTraversalExpr); ok {
			if target := x.module.Bind(e).Target; target == scope.ForKey || target == scope.ForValue || target == scope.Iterator {
				scanned.symbols = append(scanned.symbols, ref.Traversal.RootName())
			}
		}
		return true
	})
	slices.Sort(scanned.symbols)
	file := x.module.File(arg.expr.Range().Filename)
	analyzer.Inspect(arg.expr, func(e hclsyntax.Expression) bool {
		if key, ok := e.(*hclsyntax.ObjectConsKeyExpr); ok {
			e = key.Wrapped // Inspect would not enter one that is all text
		}
		if outermostString(e) != e {
			return true
		}
		if s, ok := x.scanString(file, e); ok {
			scanned.strings = append(scanned.strings, s)
		}
		return false
	})
	return scanned
}

func (x *index) scanString(file *syntax.File, expr hclsyntax.Expression) (scannedString, bool) {
	at := expr.Range()
	t := text{file: file.Name, src: file.Src, bytes: at.SliceBytes(file.Src), base: at.Start.Byte}
	how := unescaping{signs: true, legacy: x.legacy}
	scanner, body := syntax.ScanString, interval{1, len(t.bytes) - 1}
	switch {
	case len(t.bytes) < len(`""`) || (t.bytes[0] != '"' && t.bytes[0] != '<'):
		return scannedString{}, false // a bare key of 0.11
	case strings.HasSuffix(file.Name, ".json"):
		t, _ = t.unescape(body, unescaping{backslashes: true})
		scanner, body = syntax.ScanTemplate, interval{0, len(t.bytes)}
	case t.bytes[0] == '"':
		how.backslashes = true
	default:
		body = interval{bytes.IndexByte(t.bytes, '\n') + 1, bytes.LastIndexByte(t.bytes, '\n') + 1}
		t.bytes = slices.Concat(t.bytes, []byte{'\n'})
	}
	s := scannedString{expr: expr}
	_, s.marks = x.marks(t, scanner, false)
	for _, m := range s.marks.list {
		if m.Invalid {
			m.End = m.Start + len("${") // the rest is text
		}
		if last := len(how.keep) - 1; m.live() && (last < 0 || how.keep[last].end <= m.Start) {
			how.keep = append(how.keep, interval{m.Start, m.End})
		}
	}
	s.value, s.holes = t.unescape(body, how)
	return s, true
}

// addArgument adds the template of an argument's strings, and two more for each
// string that is given to a renderer.
func (f *finder) addArgument(odd *oddArgument, given map[hclsyntax.Expression]*givenString) {
	arg := &odd.argument
	if f.literal(arg) {
		return
	}
	odd.once.Do(func() { odd.scanned = f.scanArgument(arg) })
	scanned := odd.scanned
	plain := &analyzer.Template{Block: arg.block, Expr: arg.expr, Argument: arg.name}
	var joined strings.Builder
	for _, s := range scanned.strings {
		g := given[s.expr]
		if g == nil {
			plain.Sequences = f.appendSequences(plain.Sequences, arg, scanned, s, nil, joined.Len())
			joined.Write(s.value.bytes)
			joined.WriteByte('\n')
			continue
		}
		inner := scope.Cached(f.module, innerKey{s.expr}, func() *scan { return f.scanTemplate(s.value, s.holes, f.pairsSigns(g.site)) })
		f.Templates = append(f.Templates, &analyzer.Template{
			Block: arg.block, Expr: s.expr, Argument: arg.name, Renderer: g.site.renderer, Vars: g.vars.names,
			Text: inner.content, Sequences: f.appendSequences(nil, arg, scanned, s, g, 0),
		})
		if g.reach != never {
			f.rendered(g.site, g.leaf, g.vars, inner, 1)
		}
	}
	plain.Text = joined.String()
	if len(plain.Sequences) > 0 {
		f.Templates = append(f.Templates, plain)
	}
}

// literal reports whether an argument's strings are no templates, although they are
// written like them.
func (x *index) literal(arg *argument) bool {
	top := arg.block.Top()
	constant := top.Type == "terraform" || (top.Type == "variable" && arg.block == top) || (top.Type == "output" && arg.name == "description")
	return constant && strings.HasSuffix(arg.expr.Range().Filename, ".json")
}

// digitName matches a reference to a name that starts with a digit, as 0.11 allows.
// Today's parser takes the digits for an index, and the rest for another operand.
var digitName = regexp.MustCompile(`(^|[^\w.])((var|local|module)\.\d|(data\.\w+|[a-z\d]+_\w+)\.\d[\w-]*\.)`)

// appendSequences looks up the names of a string in the configuration's scope. The
// string starts at the offset base of its template's text.
func (f *finder) appendSequences(all []analyzer.Sequence, arg *argument, scanned *scannedArgument, s scannedString, g *givenString, base int) []analyzer.Sequence {
	for _, m := range f.afford(s.value.file, s.marks) {
		if g != nil && (m.kind == analyzer.Doubled || (m.kind == analyzer.Escaped && m.signs > 2)) {
			continue // the renderer's template has it
		}
		if f.module.Legacy && digitName.MatchString(m.text) {
			continue
		}
		seq := m.sequence()
		seq.Offset = base + s.value.index(m.at.Start.Byte)
		if m.kind == analyzer.Doubled {
			seq.Offset++
		}
		given := 0
		for _, ref := range m.Refs {
			_, isSymbol := slices.BinarySearch(scanned.symbols, ref.RootName())
			switch {
			case g != nil && g.vars.has(ref) && (!m.live() || (!f.inScope(arg.block, ref) && !isSymbol)):
				given++
				if m.live() {
					seq.Unbound = append(seq.Unbound, ref.RootName())
				}
			case (m.live() && isSymbol) || f.inScope(arg.block, ref):
				seq.Bound = append(seq.Bound, ref.RootName())
			case namesNothing(f.module, ref) && takesExpressions(arg):
				seq.Unbound = append(seq.Unbound, ref.RootName())
			}
		}
		f.toggle(&seq, m, g, given)
		all = append(all, f.finish(m, seq))
	}
	return all
}

// toggle sets the toggle of a sequence of the configuration, so many of whose
// references are to the variables of the renderer that reads it next.
func (f *finder) toggle(seq *analyzer.Sequence, m mark, g *givenString, given int) {
	switch {
	case m.kind == analyzer.Escaped && m.signs == 2:
		seq.Toggle.Text = "$"
	case m.kind == analyzer.Escaped && m.signs == 3 && !f.legacy:
		seq.Toggle.Text = `${"$"}$` // a dollar and then the value
	case !m.live():
	case g == nil || (given > 0 && !m.Invalid):
		seq.Toggle.Text = f.signs(m, 1)
		if g == nil && f.legacy && m.signs > 1 {
			seq.Toggle.Text = strings.Repeat("$", m.signs+1)
		}
		if given > 0 && given < len(m.Refs) {
			seq.Risk = "the renderer is given only some of its names"
		}
	default:
		seq.Toggle.Text = f.signs(m, 2)
		if !g.vars.complete && !m.Invalid {
			seq.Risk = "the renderer's variables are not known, and one of them would need a dollar less"
		}
	}
	if g != nil && f.readElsewhere(g.leaf) {
		seq.Risk = "something else uses the same string"
	}
}

// inScope reports whether a reference would name something in the block.
func (x *index) inScope(b *analyzer.Block, ref hcl.Traversal) bool {
	top, second := b.Top(), ""
	if len(ref) > 1 {
		second = scope.StepName(ref[1])
	}
	switch ref.RootName() {
	case "each":
		return top.Attr("for_each") != nil && (second == "key" || second == "value")
	case "count":
		return top.Attr("count") != nil && second == "index"
	case "self":
		return second != "" && (b.Type == "provisioner" || b.Type == "connection")
	default:
		return declared(x.module, ref)
	}
}

// takesExpressions reports whether a name in the argument is a reference that we
// can look up.
func takesExpressions(arg *argument) bool {
	for b := arg.block; b != nil; b = b.Parent {
		if b.Type == "dynamic" { // too malformed for its iterator to be bound
			return false
		}
	}
	return slices.Contains([]string{"resource", "data", "ephemeral", "module", "locals", "output", "provider", "variable", "check", "import"}, arg.block.Top().Type) &&
		!slices.Contains([]string{"provider", "providers", "ignore_changes", "depends_on"}, arg.name)
}
