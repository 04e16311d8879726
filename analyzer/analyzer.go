// Package analyzer is the interface between tfsteady and its rules.
//
// A [Rule] is a value whose Run function receives a [Pass] for one module, asks
// questions through it and reports each [Finding]. Package driver turns a list
// of rules into the whole command line, and package analyzertest tests one.
//
// A rule runs once on every module alone, and again for each call of a local
// module with the caller's arguments in place. What appears only then is placed
// in the caller, so a rule about one block needs no code for crossing modules.
//
// In every range only Filename and the byte offsets are meaningful. Filename is
// an opaque name; reports turn it into a path and derive lines and columns.
package analyzer

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A Rule describes one check.
type Rule struct {
	// Name is in kebab case. Users write it in flags, config and ignore comments.
	Name string
	// Doc is the rule's page in Markdown. Its first line is the summary.
	Doc      string
	Severity Severity
	// Run is called concurrently for different modules. It must keep no state
	// between calls and must not modify the module.
	Run func(*Pass)
	// OfChange marks the built-in rules that judge a change against a base revision,
	// and have no Run. An ignore comment for one counts only in the change that adds it.
	OfChange bool
}

// Severity says how urgent a finding is. A greater value is more urgent.
type Severity int

const (
	// Note marks code that is safe under discipline.
	Note Severity = iota + 1
	// Warning marks code that is one ordinary edit away from destroying something.
	Warning
	// Error marks code that is wrong today.
	Error
)

// String returns "note", "warning" or "error".
func (s Severity) String() string {
	switch s {
	case Note:
		return "note"
	case Warning:
		return "warning"
	case Error:
		return "error"
	default:
		return "unset"
	}
}

// A Pass gives a rule one module, alone or as one call sees it. The functions
// that take an expression accept any node of Module, at any depth.
type Pass struct {
	Module *Module
	// Prefix stands before this module's addresses in the module being checked,
	// such as "module.net.". It is empty when the module is checked alone.
	Prefix string
	// Caller is the pass of the calling module, and Call its module block. Both are
	// nil when the module is checked alone.
	Caller *Pass
	Call   *Block
	// Callee returns the pass of a module block, or nil if its source is not local.
	Callee func(call *Block) *Pass
	// Flow tells where a value comes from.
	Flow func(hclsyntax.Expression) Flow
	// Picks returns the elements that a block selects by count.index, if its count
	// is the length of a collection. Those that feed only tags, labels or a
	// description, or that spread instances over a list by modulo, are left out.
	Picks func(*Block) []Source
	// Eval never fails; its result may be partly or wholly unknown. The variables
	// of a module checked alone are unknown, since callers and environments differ.
	Eval func(hclsyntax.Expression) cty.Value
	// EvalDefaults is like Eval, but a variable that nothing sets has the value of the
	// auto-loaded tfvars files, or its default. It tells how the module stands, not
	// what every deployment does.
	EvalDefaults func(hclsyntax.Expression) cty.Value
	// Definition returns expr unwrapped or, if it only names a local value, the
	// expression that defines that, through any number of local values.
	Definition func(hclsyntax.Expression) hclsyntax.Expression
	// Presence tells when a top-level or dynamic block exists, by its count, its
	// for_each or OpenTofu's enabled.
	Presence func(*Block) Presence
	// MayBeNull reports whether an argument may turn out to be null, which is the
	// same as leaving it out. An input is taken to be given unless it defaults to null.
	MayBeNull func(hclsyntax.Expression) bool
	// Same reports whether two expressions provably have one value, known or not.
	// Nil, for an argument that is left out, is the same only as nil. Two blocks with the
	// same count or for_each are compared in their instances of one key.
	Same func(a, b hclsyntax.Expression) bool
	// SameAs is like Same where b belongs to another pass.
	SameAs func(a hclsyntax.Expression, other *Pass, b hclsyntax.Expression) bool
	// Replaces reports whether a resource is always replaced when an argument, of its own
	// or of a nested block, is not known until apply.
	Replaces func(b *Block, argument string) bool
	// Text returns the source text of a range in a configuration file. Code inside a
	// JSON string comes without its escapes.
	Text func(hcl.Range) string
	// Resource returns the module's managed resource of a type and name, or nil.
	Resource func(typ, name string) *Block
	// Connected returns the modules that a value could come from: the one being
	// checked and every local module below it.
	Connected func() []*Module
	// MayCall reports whether a function is called in a connected module or, if it is
	// volatile, in a template. It is cheap, so a rule about a rare function can ask it first.
	MayCall func(function string) bool
	// MayUse reports whether the lock file, or else the constraints, allow a
	// version of the provider that also meets versions, such as "< 5.0".
	MayUse func(provider, versions string) bool
	// Versions returns the locked version or the constraints of a provider, for
	// messages. It is empty when none is stated.
	Versions func(provider string) string
	// Templates returns the texts that the module has Terraform render.
	Templates func() []*Template
	// ReadFile reads a file named relative to the module. A failure is also
	// shown to the user as a notice.
	ReadFile func(path string) ([]byte, error)
	// Rekey works out how a resource or module call could have stable keys. It is
	// costly, so ask it in [Finding.Resolve].
	Rekey func(*Block) Rewrite
	// Notice tells the user what the rule left unchecked, as when it meets a limit.
	Notice func(message string)
	Report func(Finding)
}

// Calls reports whether inner is p, or the pass of a module that p calls at any depth.
func (p *Pass) Calls(inner *Pass) bool { return strings.HasPrefix(inner.Prefix, p.Prefix) }

// Address returns a block's address in the module being checked, for a message.
func (p *Pass) Address(b *Block) string { return p.Prefix + b.Address() }

// A Finding is one fault.
type Finding struct {
	// Block is the block at fault, top-level or nested. It gives the address.
	Block *Block
	// Range is the smallest piece of source that the user must change.
	Range hcl.Range
	// Label, if set, is a few words shown beside the underlined range.
	Label string
	// Message is one lower-case line that gives the cause and the effect.
	Message string
	// Hint is an instruction on its first line, then the code to write. Lines of
	// code are indented by two spaces; other lines are further instructions.
	Hint string
	// HintIn is the pass whose code the hint starts with, if not the one that reports.
	// The engine says which module to edit.
	HintIn *Pass
	Trail  []Step
	Fix    *Fix
	// Suggestion is a whole rewrite that needs more than its edits, such as moved
	// blocks. Reports and editors show it, and --fix never applies it.
	Suggestion *Fix
	// Resolve, if set, fills in a Hint and a Suggestion that are costly to work out.
	// It is called only if the finding is kept, which most in called modules are not.
	Resolve func(*Finding)
	// Severity, if set, lowers the rule's severity for this finding.
	Severity Severity
}

// A Rewrite says how a block could have stable keys.
type Rewrite struct {
	// Hint shows the lines that matter, or says what stands in the way.
	Hint string
	// InCaller is set if the hint starts with code of the calling module.
	InCaller bool
	// Suggestion is nil unless the rewrite was shown to keep every value.
	Suggestion *Fix
}

// A Step is one stop on the way from a cause to its finding.
type Step struct {
	Range hcl.Range
	Note  string
}

// A Fix is a repair that applies whole or not at all.
type Fix struct {
	// Title starts with a verb.
	Title string
	// Safe promises that this is the only plausible repair, and that no plan that
	// worked before changes a resource because of it. Only safe fixes are applied
	// by --fix; the others are offered in the editor.
	Safe  bool
	Edits []Edit
}

// An Edit replaces the bytes of Range with Text.
type Edit struct {
	Range hcl.Range
	Text  string
}
