// Package syntax parses native, 0.11 and JSON configuration into one tree of
// blocks that hold hclsyntax expressions.
//
// The HCL library has no limits, and neither its stack overflows nor its quadratic
// cases can be interrupted. So no byte reaches it before a scanner has measured
// it against the limits in limits.go. Parse HCL through this package only.
//
// Every range holds offsets into the bytes that were passed in. Where a parser is
// given altered text, that text has the same length. A call of core::f has the Name f.
package syntax

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A File is one parsed file. It is immutable, so modules and runs may share it.
type File struct {
	Name   string
	Src    []byte
	Blocks []*analyzer.Block
	// Attrs are the top-level arguments, as in a tfvars file.
	Attrs []*hclsyntax.Attribute
	// Legacy is set when only the 0.11 parser reads the file.
	Legacy bool
	// Foreign lists the ${...} and %{...} that are no HCL and seem meant for another
	// reader, in source order. The tree holds them as text, as if they were escaped.
	Foreign []hcl.Range
	// Err is the first fault that keeps the file from being read. Blocks and Attrs
	// are then empty.
	Err *Error

	comments []span
	// escapedCode holds, in order, the code in those JSON strings that have escapes.
	escapedCode []span
	// modernErr is why today's parser rejects a Legacy file.
	modernErr *Error
	// asLegacy is the 0.11 reading that SettleDialect withdrew.
	asLegacy *File
}

// WhyLegacy says why today's parser rejects a Legacy file.
func (f *File) WhyLegacy() string { return source{f.Name, f.Src}.explain(f.modernErr).Message }

// An Error says why a file cannot be parsed, and what to do about it.
type Error struct {
	Range         hcl.Range
	Message, Hint string
	// Limit is set when the text may be valid but is past a limit.
	Limit bool
	// Encrypted is set for a file that a checkout without the key cannot read.
	Encrypted bool

	// slip is set for a fault that is too common in modern code to suggest 0.11,
	// although 0.11 allows it.
	slip bool
	// unclosed is the kind of text, if any, that the parser found no end of.
	unclosed unclosed
}

type unclosed int

const (
	unclosedString unclosed = iota + 1
	unclosedTemplate
)

// Parse parses a configuration file or the lock file. The name decides between
// native and JSON syntax.
func Parse(name string, src []byte) *File { return parse(source{name, src}, false) }

// ParseValues parses a tfvars file into Attrs. In its JSON form strings are literal.
func ParseValues(name string, src []byte) *File { return parse(source{name, src}, true) }

func parse(in source, values bool) *File {
	f := &File{Name: in.name, Src: in.src}
	f.Err = in.checkEncoding()
	if f.Err != nil {
		return f
	}
	var top *analyzer.Block
	if strings.HasSuffix(in.name, ".json") {
		top, f.Err = f.parseJSON(values)
	} else {
		top, f.Err = f.parseHCL(values)
	}
	if f.Err != nil {
		return &File{Name: in.name, Src: in.src, Err: in.explain(f.Err), comments: f.comments}
	}
	if values {
		blocksToMaps(top, func(string) bool { return true })
	}
	for _, b := range top.Blocks {
		b.Parent = nil
		if b.Type == "variable" {
			blocksToMaps(b, func(name string) bool { return name == "default" })
		}
	}
	f.Blocks, f.Attrs = top.Blocks, top.Attrs
	return f
}

// parseHCL tries today's syntax, then the same with foreign sequences taken for
// text, then 0.11. The 0.11 parser comes last because it accepts any text in a
// string, which says nothing about the file's dialect.
func (f *File) parseHCL(values bool) (*analyzer.Block, *Error) {
	in := source{f.Name, f.Src}
	top, err := f.parseNative(in)
	if err == nil {
		return top, nil
	}
	switch masked, foreign := in.mask(0, (*scanner).file); {
	case len(foreign) == 0:
	case values:
		text := foreign[0].SliceBytes(f.Src)
		if at := foreign[0].Start.Byte; !err.Limit && at <= err.Range.Start.Byte {
			err = &Error{Range: foreign[0], Message: "a value holds a " + string(text[:2]) + " that is no HCL", Hint: "escape it: " + string(text[:1]) + string(text[:2]), slip: true}
		}
	default:
		top, err = f.parseNative(masked)
		if err == nil {
			f.Foreign = foreign
			top.Inspect(unmask)
			return top, nil
		}
	}
	if !err.Limit && in.explain(err).Message != loneCR().message {
		if top, ok := f.parseLegacy(values); ok {
			f.Legacy, f.modernErr = true, err
			return top, nil
		}
	}
	return nil, err
}

// ParseExpression parses one expression, such as the value of a --var flag.
func ParseExpression(name string, src []byte) (hclsyntax.Expression, *Error) {
	return source{name, src}.expression(0)
}

// ParseTemplate parses the text of a template file.
func ParseTemplate(name string, src []byte) (hclsyntax.Expression, *Error) {
	return source{name, src}.template(0)
}

// CommentsIn returns the comments that end after one offset and start before another, each
// with its markers and without its line ending. Of a file with an error it has those that
// were met before the fault.
func (f *File) CommentsIn(start, end int) []hcl.Range {
	var all []hcl.Range
	first := sort.Search(len(f.comments), func(i int) bool { return f.comments[i].end > start })
	for i := first; i < len(f.comments) && f.comments[i].start < end; i++ {
		all = append(all, f.comments[i].in(f.Name))
	}
	return all
}

// InComment reports whether one of the file's comments holds a text.
func (f *File) InComment(text []byte) bool {
	return slices.ContainsFunc(f.comments, func(at span) bool { return bytes.Contains(f.Src[at.start:at.end], text) })
}

// A source is named text.
type source struct {
	name string
	src  []byte
}

// A span is a range of offsets.
type span struct{ start, end int }

func (s span) in(name string) hcl.Range {
	return hcl.Range{Filename: name, Start: hcl.Pos{Byte: s.start}, End: hcl.Pos{Byte: s.end}}
}

func (s span) shift(by int) span { return span{s.start + by, s.end + by} }
