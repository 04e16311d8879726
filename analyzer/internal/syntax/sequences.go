package syntax

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A Sequence is one ${...} or %{...} that is not escaped.
type Sequence struct {
	// Start and End are offsets into the scanned text.
	Start, End int
	// Invalid is set if it does not parse, and Mistyped if it still looks like HCL.
	Invalid, Mistyped bool
	// Refs are its references, without those to the symbols of a for and those of
	// the sequences inside it. Their ranges mean nothing. For an invalid sequence it
	// is the name that it starts with, if any. A foreign function counts as one.
	Refs []hcl.Traversal
	// Symbols are the symbols of a for outside it that it refers to.
	Symbols []string
}

// A Scan lists the sequences of a text in order.
type Scan struct {
	Sequences []Sequence
	// Unbalanced is a directive that lacks its partner. Err is why the list is not complete.
	Unbalanced, Err *Error
}

// ScanTemplate finds every sequence of a bare template, however many are invalid.
// Its time is linear in the length of the text.
func ScanTemplate(name string, src []byte) Scan {
	in := source{name, src}
	if err := in.checkEncoding(); err != nil {
		return Scan{Err: err}
	}
	return in.sequences((*scanner).template)
}

// ScanString is like [ScanTemplate] for a string with its quotes, or a heredoc with
// its markers and its last line ending.
func ScanString(name string, src []byte) Scan {
	return source{name, src}.sequences((*scanner).expression)
}

var leadingName = regexp.MustCompile(`^\$\{[\s#!]*([\pL_][\pL\d_]*)`)

func (in source) sequences(scan func(*scanner) bool) Scan {
	s := scanner{src: in.src, mender: &mender{typos: true}}
	if !scan(&s) && s.fault.limit {
		return Scan{Err: s.fault.in(in.name, 0)}
	}
	var result Scan
	visible := symbolScope{count: map[string]int{}}
	for _, seq := range s.mender.found {
		visible.leave(seq.start)
		found := Sequence{Start: seq.start, End: seq.end, Invalid: seq.expr == nil}
		var refs []hcl.Traversal
		var symbols []string
		if text := in.src[seq.start:seq.end]; found.Invalid {
			found.Mistyped = meantAsHCL(text)
			if match := leadingName.FindSubmatch(text); match != nil {
				refs = []hcl.Traversal{{hcl.TraverseRoot{Name: string(match[1])}}}
			}
		} else {
			refs = append(foreignCalls(seq.expr), seq.expr.Variables()...)
			symbols = symbolsOf(seq.expr)
		}
		for _, ref := range refs {
			if visible.count[ref.RootName()] > 0 {
				found.Symbols = append(found.Symbols, ref.RootName())
			} else {
				found.Refs = append(found.Refs, ref)
			}
		}
		visible.enter(seq, symbols)
		result.Sequences = append(result.Sequences, found)
	}
	if at, ok := visible.unbalanced(); ok {
		f := fault{span: at, message: "the template directive has no partner", hint: "pair each %{ if } with %{ endif } and each %{ for } with %{ endfor }"}
		result.Unbalanced = f.in(in.name, 0)
	}
	return result
}

// IsForeignFunction reports whether a function is certainly not Terraform's: it has
// a capital letter, as in JavaScript, or belongs to the templates of AWS IoT rules.
func IsForeignFunction(name string) bool {
	switch name {
	case "accountid", "clientid", "newuuid", "parse_time", "principal", "topic", "traceid":
		return true
	default:
		return name != strings.ToLower(name) && !strings.Contains(name, "::")
	}
}

func foreignCalls(expr hclsyntax.Expression) (refs []hcl.Traversal) {
	analyzer.Inspect(expr, func(e hclsyntax.Expression) bool {
		if call, ok := e.(*hclsyntax.FunctionCallExpr); ok && IsForeignFunction(call.Name) {
			refs = append(refs, hcl.Traversal{hcl.TraverseRoot{Name: call.Name}})
		}
		return true
	})
	return refs
}

func symbolsOf(expr hclsyntax.Expression) (symbols []string) {
	analyzer.Inspect(expr, func(e hclsyntax.Expression) bool {
		if loop, ok := e.(*hclsyntax.ForExpr); ok {
			symbols = append(symbols, loop.KeyVar, loop.ValVar)
		}
		return true
	})
	return symbols
}

// A symbolScope tracks the for symbols that are visible at each sequence: those of
// the open directives, and those of the sequences that hold it.
type symbolScope struct {
	count             map[string]int
	directives, holds []binder
	stray             span
}

type binder struct {
	sequence
	symbols []string
}

func (s *symbolScope) push(stack *[]binder, b binder) {
	*stack = append(*stack, b)
	for _, name := range b.symbols {
		s.count[name]++
	}
}

func (s *symbolScope) pop(stack *[]binder) {
	last := len(*stack) - 1
	for _, name := range (*stack)[last].symbols {
		s.count[name]--
	}
	*stack = (*stack)[:last]
}

func (s *symbolScope) leave(at int) {
	for len(s.holds) > 0 && s.holds[len(s.holds)-1].end <= at {
		s.pop(&s.holds)
	}
}

func (s *symbolScope) enter(seq sequence, symbols []string) {
	open := ""
	if len(s.directives) > 0 {
		open = s.directives[len(s.directives)-1].keyword
	}
	switch seq.keyword {
	case "":
		s.push(&s.holds, binder{seq, symbols})
	case "if", "for":
		s.push(&s.directives, binder{seq, symbols})
	case "end" + open:
		s.pop(&s.directives)
	default:
		if (seq.keyword != "else" || open != "if") && s.stray.end == 0 {
			s.stray = seq.span
		}
	}
}

func (s *symbolScope) unbalanced() (span, bool) {
	if s.stray.end == 0 && len(s.directives) > 0 {
		return s.directives[len(s.directives)-1].span, true
	}
	return s.stray, s.stray.end > 0
}
