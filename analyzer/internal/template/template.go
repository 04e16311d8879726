// Package template finds the texts that a module has Terraform render, and says
// what each sequence in them refers to.
//
// What depends only on the module, the search for renderers and the scan of each
// text, is cached on it. A frame adds the paths, the names of the variables
// and the branches that are taken.
package template

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// An Env is what the engine lends to [Find].
type Env struct {
	Frame *scope.Frame
	Eval  func(*scope.Frame, hclsyntax.Expression) cty.Value
	// Presence tells when a block of the frame exists.
	Presence func(*analyzer.Block) analyzer.Presence
	// Read reads a file by its vfs name, and itself tells the user of a failure.
	Read func(name string) ([]byte, error)
	// Listed counts the sequences of all the frames below one top module.
	Listed *int
}

// A Set holds the templates of one frame.
type Set struct {
	Templates []*analyzer.Template
	// Invalid lists the texts that cannot be scanned or whose directives do not pair.
	Invalid []Invalid
	Notices []scope.Notice
	// Volatile is keyed by the expression that gives a renderer its text. Calls holds the
	// names of the functions in it.
	Volatile map[hclsyntax.Expression]Volatile
	Calls    map[string]bool
}

// An Invalid is a fault of a whole template, with the block that renders it.
type Invalid struct {
	Block *analyzer.Block
	Err   *syntax.Error
}

type finder struct {
	Env
	*index
	Set
	// renderings are those of each template file, by real name, in the order of files.
	renderings map[string][]*rendering
	files      []string
	// nested holds the sequences of files whose calls of templatefile were followed.
	nested map[hcl.Range]bool
	// listed holds the paths all of whose values are known.
	listed map[hclsyntax.Expression]bool
	// unrendered holds the paths in branches that this frame does not take.
	unrendered []hclsyntax.Expression
	// patterns caches the result of paths.
	patterns []pathPattern
}

// Find returns the templates of a frame.
func Find(env Env) *Set {
	f := &finder{
		Env: env, index: indexOf(env.Frame.Module),
		renderings: map[string][]*rendering{}, nested: map[hcl.Range]bool{}, listed: map[hclsyntax.Expression]bool{},
	}
	f.Volatile, f.Calls = map[hclsyntax.Expression]Volatile{}, map[string]bool{}
	given := map[hclsyntax.Expression]*givenString{}
	for _, s := range f.sites {
		if s.cut {
			f.tooManySteps(s)
		}
		vars, runs := f.vars(s), f.reach(s)
		for _, l := range s.leaves {
			switch r := min(runs, f.passes(f.Frame, l.guards)); {
			case l.isPath && r == never:
				f.unrendered = append(f.unrendered, l.expr)
			case l.isPath:
				f.addFiles(s, l, vars.at(r))
			case given[l.expr] == nil || given[l.expr].reach == never:
				given[l.expr] = &givenString{s, l, vars.at(r), r}
			}
		}
		for _, input := range s.inputs {
			f.addPassed(s, input, vars, min(runs, f.passes(f.Frame, input.guards)))
		}
	}
	for _, arg := range f.arguments {
		f.addArgument(arg, given)
	}
	for _, name := range f.files {
		f.markShared(name)
	}
	return &f.Set
}

func (f *finder) eval(expr hclsyntax.Expression) cty.Value { return f.Eval(f.Frame, expr) }

func asString(v cty.Value) (string, bool) {
	if !v.IsKnown() || v.IsNull() || v.Type() != cty.String {
		return "", false
	}
	return v.AsString(), true
}

// rendered adds the template that a renderer makes of a text, which the
// configuration has already evaluated so many times.
func (f *finder) rendered(s *site, l leaf, vars variables, scanned *scan, before int) *analyzer.Template {
	t := &analyzer.Template{Block: s.block, Expr: s.text, Renderer: s.renderer, Vars: vars.names, Text: scanned.content}
	f.Templates = append(f.Templates, t)
	if scanned.err != nil {
		f.Invalid = append(f.Invalid, Invalid{s.block, scanned.err})
	}
	for _, m := range f.afford(scanned.file, scanned.marks) {
		seq, ok := m.inRenderer(vars, f.module)
		if !ok {
			continue
		}
		if m.live() {
			seq.Toggle.Text = f.signs(m, before+1)
		} else if seq.Kind == analyzer.Escaped {
			seq.Toggle.Text = f.signs(m, before)
		}
		switch {
		case s.caught:
			seq.Risk = "try() or can() hides the error, so the fix would change a value that is in use"
		case f.legacy && m.live() && m.signs > 1<<before:
			seq.Risk = "versions of the template provider differ on so many dollars"
		case before > 0 && f.readElsewhere(l):
			seq.Risk = "something else uses the same string"
		}
		t.Sequences = append(t.Sequences, f.finish(m, seq))
	}
	if f.passes(f.Frame, l.guards) == surely {
		f.addVolatile(t)
	}
	return t
}
