package template

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// This file asks who else in the module would see an edit. When in doubt, someone
// would. Other modules are asked when fixes are applied.

type referencesKey struct{}

// references returns the uses of a local value or variable.
func (x *index) references(target scope.Target, name string) []hclsyntax.Expression {
	type key struct {
		target scope.Target
		name   string
	}
	return scope.Cached(x.module, referencesKey{}, func() map[key][]hclsyntax.Expression {
		all := map[key][]hclsyntax.Expression{}
		for _, b := range x.module.Blocks {
			b.Inspect(func(e hclsyntax.Expression) bool {
				if bound := x.module.Bind(e); bound.Target == scope.Local || bound.Target == scope.Var {
					all[key{bound.Target, bound.Name}] = append(all[key{bound.Target, bound.Name}], e)
				}
				return true
			})
		}
		return all
	})[key{target, name}]
}

// readElsewhere reports whether a local value on the way to the leaf has another
// use. A string that is given to several renderers has.
func (x *index) readElsewhere(l leaf) bool {
	return slices.ContainsFunc(l.locals, func(name string) bool {
		return (!l.isPath && len(x.references(scope.Local, name)) > 1) ||
			slices.ContainsFunc(x.references(scope.Local, name), func(e hclsyntax.Expression) bool { return !x.followed[e] })
	})
}

// markShared sets the risk of the sequences of a file that has other readers.
func (f *finder) markShared(realName string) {
	all := f.renderings[realName]
	// A sequence may be toggled if every renderer has the same use for it.
	type use struct {
		offset, bound, unbound int
		risk                   string
	}
	useOf := func(seq analyzer.Sequence) use { return use{seq.Offset, len(seq.Bound), len(seq.Unbound), seq.Risk} }
	agreeing, faulty := map[use]int{}, false
	for _, r := range all {
		for _, seq := range r.Sequences {
			agreeing[useOf(seq)]++
			faulty = faulty || mayBeFaulty(seq)
		}
	}
	if !faulty {
		return
	}
	risk := f.otherReader(realName)
	for _, r := range all {
		for i, seq := range r.Sequences {
			switch {
			case seq.Risk != "":
			case agreeing[useOf(seq)] < len(all):
				r.Sequences[i].Risk = "another block renders the same file in another way"
			default:
				r.Sequences[i].Risk = risk
			}
		}
	}
}

// mayBeFaulty spares the search for other readers where no rule would ask for it.
func mayBeFaulty(seq analyzer.Sequence) bool {
	switch seq.Kind {
	case analyzer.Evaluated:
		return len(seq.Unbound) > 0 || (len(seq.Bound) == 0 && seq.Text[0] == '$')
	case analyzer.Escaped:
		return len(seq.Bound) > 0
	default:
		return true
	}
}

// otherReader says what may read a template file besides its renderers, or "".
func (f *finder) otherReader(realName string) string {
	const risk = "something else in the module may read the same file"
	own := f.renderings[realName]
	if slices.ContainsFunc(own, func(r *rendering) bool { return f.readElsewhere(r.leaf) }) {
		return risk
	}
	for _, t := range f.Templates {
		if slices.ContainsFunc(t.Sequences, func(seq analyzer.Sequence) bool {
			rendersIt := f.nested[seq.Range] && strings.Count(seq.Text, "file") == 1
			return t.Argument == "" && !rendersIt && strings.Contains(seq.Text, path.Base(realName))
		}) {
			return risk
		}
	}
	for _, p := range f.paths() {
		if !p.matches(realName) {
			continue
		}
		// A block that hashes a file which it cannot render has never been planned.
		isOwn := func(r *rendering) bool {
			return f.onlyFeeds(p.expr, r.leaf.expr) || (p.hashedIn == r.site.block.Top() && !guarded(r.site, r.leaf))
		}
		if !slices.ContainsFunc(own, isOwn) {
			return risk
		}
	}
	return ""
}

// onlyFeeds reports whether an expression is part of a path, or of a local value or
// a default that nothing but the path uses.
func (x *index) onlyFeeds(expr, leaf hclsyntax.Expression) bool {
	return within(expr, leaf) || analyzer.Holds(leaf, func(e hclsyntax.Expression) bool {
		switch bound := x.module.Bind(e); {
		case len(x.references(bound.Target, bound.Name)) != 1:
			return false
		case bound.Target == scope.Local:
			return within(expr, x.module.Locals[bound.Name].Expr)
		default:
			return within(expr, x.module.Variables[bound.Name].Default)
		}
	})
}
