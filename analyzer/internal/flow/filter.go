package flow

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// filtered marks a symbol of a for whose condition chooses among the elements.
func filtered(f *scope.Frame, e *hclsyntax.ForExpr, symbol value) value {
	// The instances of one block are all of a kind, whichever of them are left.
	if e.CondExpr == nil || (len(symbol.is) == 1 && !symbol.partial && symbol.is[0].kind == analyzer.Ref && symbol.is[0].attr == "") {
		return symbol
	}
	if ref, ok := presenceTest(e.CondExpr).(*hclsyntax.ScopeTraversalExpr); ok && len(ref.Traversal) == 1 {
		return symbol
	}
	if mentions(f.Module, e.CondExpr, func(b scope.Binding) bool { return b.For == e }) {
		return symbol.marked(guarded)
	}
	return symbol
}

// keptValue is the last symbol of a for, without the volatile fields that its
// condition leaves out by name.
func (a *Analysis) keptValue(f *scope.Frame, e *hclsyntax.ForExpr) value {
	if e.CondExpr == nil {
		return a.loopValue(f, e.CollExpr)
	}
	type keptBy struct{ *hclsyntax.ForExpr }
	return a.define(f, keptBy{e}, func() value {
		coll, left := a.defined(f, e.CollExpr), excludedKeys(f, e)
		if !slices.ContainsFunc(coll.names, func(name string) bool { return left[name] && has(coll.field(name).ownUses(), analyzer.Volatile) }) {
			return a.loopValue(f, e.CollExpr)
		}
		kept := []value{a.nothing()}
		for _, name := range coll.names {
			if !left[name] {
				kept = append(kept, coll.field(name))
			}
		}
		return a.join(kept...).marked(passed)
	})
}

// excludedKeys returns the keys that k != "a" and !contains(["b"], k) rule out.
func excludedKeys(f *scope.Frame, loop *hclsyntax.ForExpr) map[string]bool {
	isKey := func(e hclsyntax.Expression) bool {
		return mentions(f.Module, e, func(b scope.Binding) bool { return b.Target == scope.ForKey && b.For == loop })
	}
	var names []hclsyntax.Expression
	switch e := loop.CondExpr.(type) {
	case *hclsyntax.BinaryOpExpr:
		if e.Op == hclsyntax.OpNotEqual && isKey(e.LHS) {
			names = append(names, e.RHS)
		}
	case *hclsyntax.UnaryOpExpr:
		if call, ok := e.Val.(*hclsyntax.FunctionCallExpr); ok && call.Name == "contains" && len(call.Args) == 2 && isKey(call.Args[1]) {
			if list, ok := call.Args[0].(*hclsyntax.TupleConsExpr); ok {
				names = list.Exprs
			}
		}
	}
	keys := map[string]bool{}
	for _, expr := range names {
		if name, ok := analyzer.KeyName(expr); ok {
			keys[name] = true
		}
	}
	return keys
}
