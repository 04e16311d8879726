package query

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// blankValue reports whether v is null or "", which providers take as not set.
func blankValue(v cty.Value) bool {
	return v.IsNull() || v.RawEquals(cty.StringVal(""))
}

// Blank reports whether an argument is absent or known to be null or "".
func Blank(pass *analyzer.Pass, expr hclsyntax.Expression) bool {
	return expr == nil || blankValue(pass.Eval(expr))
}

// Origins lists the references and the constants other than null and "" that a
// value may be.
func Origins(flow analyzer.Flow) []analyzer.Source {
	var found []analyzer.Source
	for _, src := range flow.Is() {
		if src.Kind == analyzer.Ref || (src.Kind == analyzer.Literal && !blankValue(src.Value)) {
			found = append(found, src)
		}
	}
	return found
}

// SameOrigin reports whether two sources are one constant, or one attribute of
// one block. Of a repeated block they may still be different instances.
func SameOrigin(a, b analyzer.Source) bool {
	if a.Kind == analyzer.Literal && b.Kind == analyzer.Literal {
		return a.Value.RawEquals(b.Value)
	}
	return a.Kind == b.Kind && a.In == b.In && a.Block == b.Block && a.Attr == b.Attr
}

// IsSingle reports whether [SameOrigin] means the same value for this source: it is
// a constant, or a name or id of a block that has one instance.
func IsSingle(src analyzer.Source) bool {
	if src.Kind == analyzer.Literal {
		return true
	}
	last := src.Attr[strings.LastIndex(src.Attr, "_")+1:]
	return !src.Block.Repeated() && !strings.Contains(src.Attr, ".") && (last == "id" || last == "arn" || last == "name")
}

// Instances returns how many instances a count or for_each of this value makes.
func Instances(v cty.Value) (n int, known bool) {
	switch {
	case !v.IsKnown() || v.IsNull():
		return 0, v.IsNull()
	case v.Type() == cty.Number:
		count, _ := v.AsBigFloat().Int64()
		return int(count), true
	case v.CanIterateElements():
		return v.LengthInt(), true
	default:
		return 0, false
	}
}

// Empty reports whether a collection is known to have no element.
func Empty(pass *analyzer.Pass, expr hclsyntax.Expression) bool {
	n, known := Instances(pass.Eval(expr))
	return known && n == 0
}
