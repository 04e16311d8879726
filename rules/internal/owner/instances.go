package owner

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// instancesCompete reports whether the block has several instances, which its content
// tells apart and its identity does not.
func (o Owner) instancesCompete() bool {
	return o.onlyContentVaries(namesInstance, namesInstance) && hasSeveral(o.In, o.Block)
}

// competesThrough returns the call in top, if its instances all write the block's one
// object, and each with content of its own. Otherwise it returns nil.
func (o Owner) competesThrough(top *analyzer.Pass) *analyzer.Block {
	calls := query.CallsBetween(o.In, top)
	if len(calls) == 0 {
		return nil
	}
	called := calls[len(calls)-1]
	if !called.Call.Repeated() || !query.PresenceBeside(o.In, o.Block, called).Always() || !hasSeveral(top, called.Call) ||
		!query.SameProvider(o.In, o.Block, top, o.Block) {
		return nil
	}
	// Each instance of the call has resources of its own, which its data sources may find.
	usesOwn := func(expr hclsyntax.Expression, blockTypes ...string) bool {
		return slices.ContainsFunc(o.In.Flow(expr).Uses(analyzer.Ref), func(src analyzer.Source) bool {
			return called.Calls(src.In) && slices.Contains(blockTypes, src.Block.Type)
		})
	}
	mayVary := func(expr hclsyntax.Expression) bool {
		return usesOwn(expr, "resource", "data", "ephemeral") || o.In.ReachesUpTo(top, expr, func(in *analyzer.Pass, e hclsyntax.Expression) bool {
			return isInstance(e) || (in != top && query.StartsWith(e, "module"))
		})
	}
	varies := func(expr hclsyntax.Expression) bool {
		return usesOwn(expr, "resource") || o.In.ReachesUpTo(top, expr, func(in *analyzer.Pass, e hclsyntax.Expression) bool {
			return in == top && isInstance(e)
		})
	}
	if !o.onlyContentVaries(mayVary, varies) {
		return nil
	}
	return called.Call
}

func hasSeveral(pass *analyzer.Pass, b *analyzer.Block) bool {
	size := cmp.Or(b.Argument("count"), b.Argument("for_each"))
	if size == nil {
		return false
	}
	// for_each = aws_x.y has the instances of that resource.
	if ref, ok := pass.Definition(size).(*hclsyntax.ScopeTraversalExpr); ok && len(ref.Traversal) == 2 {
		if from := pass.Resource(ref.Traversal.RootName(), query.AttributeName(ref.Traversal[1])); from != nil {
			size = cmp.Or(from.Argument("for_each"), size)
		}
	}
	n, _ := query.Instances(pass.EvalDefaults(size))
	return n > 1
}

func isInstance(e hclsyntax.Expression) bool {
	return query.StartsWith(e, "each") || query.StartsWith(e, "count")
}

func namesInstance(expr hclsyntax.Expression) bool { return analyzer.Holds(expr, isInstance) }

// onlyContentVaries reports whether some of the content varies, and nothing that names the object may.
func (o Owner) onlyContentVaries(mayVary, varies func(hclsyntax.Expression) bool) bool {
	sameObject, differs := true, false
	note := func(name string, expr hclsyntax.Expression) {
		if o.identifies(name) || name == "provider" {
			sameObject = sameObject && !mayVary(expr)
		}
		differs = differs || (o.isContent(name) && varies(expr))
	}
	for _, attr := range o.Block.Attrs {
		note(attr.Name, attr.Expr)
	}
	for _, nested := range o.Block.Blocks {
		nested.Inspect(func(e hclsyntax.Expression) bool {
			note(nested.Type, e)
			return false
		})
	}
	return sameObject && differs
}
