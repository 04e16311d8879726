package analyzer

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A Template is text in which ${...} and %{...} are evaluated once. It is either
// what a renderer is given, or the strings of one argument. A string that is given
// to a renderer is evaluated twice, and so makes one Template of each kind.
//
// An argument is listed only if something in its strings is out of the ordinary:
// a doubled dollar, or a sequence that is invalid, a lone number or names nothing.
type Template struct {
	// Block holds the argument or the renderer, and may be nested.
	Block *Block
	// Expr is the argument's value, or the expression that gives a renderer its text.
	Expr hclsyntax.Expression
	// Argument is the argument's name. It is empty for what a renderer is given.
	Argument string
	// Renderer is "templatefile", "templatestring", "template_file" or "template_dir".
	// It is empty for an argument whose strings go to none of them.
	Renderer string
	// Vars are the names that the renderer is known to be given, sorted.
	Vars []string
	// File is the base name of the file that holds the text, if it has one of its own.
	File string
	// Text is the text with its sequences unevaluated. An argument's strings have
	// their escapes resolved, and stand on separate lines.
	Text      string
	Sequences []Sequence
}

// A SequenceKind says what Terraform does with a [Sequence].
type SequenceKind int

// The kinds of sequence. How many dollars make which depends on the dialect.
const (
	// Evaluated is a valid ${...} or %{...}.
	Evaluated SequenceKind = iota + 1
	// Foreign is one that does not parse, and looks like the text of another language.
	Foreign
	// Mistyped is one that does not parse, but looks like HCL.
	Mistyped
	// Escaped is a $${...}, which is rendered as ${...}.
	Escaped
	// Doubled is a $$name, $$1, $$@ or $$(, which escapes nothing and keeps both dollars.
	Doubled
	// Braceless is a $name that names one of Vars, and is rendered as it stands.
	Braceless
)

// A Sequence is a piece of a [Template] that starts with a dollar or percent sign.
type Sequence struct {
	Kind SequenceKind
	// Range covers it in the source, with all its leading signs.
	Range hcl.Range
	// Text is the sequence with one leading sign, and Offset its place in Template.Text.
	Text   string
	Offset int
	// Bound lists the first names of its references that are in scope, and Unbound
	// those that certainly are not. An invalid sequence refers to its first word.
	Bound, Unbound []string
	// Toggle escapes a sequence that Terraform reads, as often as it must be, and
	// undoes any other. It starts where Range does. Its Text is empty if no edit would do.
	Toggle Edit
	// Risk, if not empty, says why Toggle must be left to a person, such as that
	// something else reads the same file.
	Risk string
}
