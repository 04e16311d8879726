package migrate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// trial returns the instance that a member would have for an element whose key is made up.
// It shows which arguments hold a key.
func (d *draft) trial(dep *deployment, rep *repeat.Repetition, x *eval.Expansion) *eval.Instance {
	k := d.keying
	if k.Named() {
		return x.Trial(nil, nil)
	}
	parts, texts := make([]*value.Value, len(k.Key)), make([]string, len(k.Key))
	for i, f := range k.Key {
		parts[i] = plan.Mark(i, f.Of(k.Example).Kind() == value.Number)
		texts[i] = parts[i].Text()
	}
	if dep.madeUp() {
		only := &verbatim{marks: texts, marked: map[hclsyntax.Expression]bool{}, holding: map[*value.Value]bool{}}
		m := x.Module.Counterpart(d.charged(x.Module.Root().With(only.override)))
		if m == nil {
			return x.Trial(nil, nil)
		}
		x = rep.Expand(m)
	}
	elem := k.Key.Mask(k.Example, parts)
	switch {
	case rep.Form == repeat.Map || k.RepeatsLeader(rep):
		elem = rekey.Anything()
	case rep.Form == repeat.Loop:
		only := &hclsyntax.LiteralValueExpr{Val: cty.TupleVal([]cty.Value{elem.Cty()})}
		loop := &hclsyntax.ForExpr{KeyVar: rep.Loop.KeyVar, ValVar: rep.Loop.ValVar, CollExpr: only, ValExpr: rep.Loop.ValExpr}
		elem = value.Index(x.Module.Value(loop).Value, value.Int(0))
	}
	return x.Trial(value.Str(strings.Join(texts, rekey.Separator)), elem)
}

// A verbatim lets the made-up parts of a key pass only through what would leave any key as it is.
// replace(name, "/", "-") keeps one name and changes another, and without the real elements
// nothing else would show that.
type verbatim struct {
	marks []string
	// marked holds the expressions that have had a value with one of them.
	marked  map[hclsyntax.Expression]bool
	holding map[*value.Value]bool
}

func (only *verbatim) override(_ *eval.Module, expr hclsyntax.Expression, evaluate func() *value.Value) *value.Value {
	v := evaluate()
	if slices.ContainsFunc(examined(expr), func(operand hclsyntax.Expression) bool { return only.marked[analyzer.Unwrap(operand)] }) {
		v = rekey.Anything()
	}
	if only.holds(v) {
		only.marked[analyzer.Unwrap(expr)] = true
	}
	return v
}

func (only *verbatim) holds(v *value.Value) bool {
	if _, seen := only.holding[v]; !seen {
		only.holding[v] = slices.ContainsFunc(v.Elems(), only.holds) || slices.ContainsFunc(v.Keys(), only.holds) ||
			(v.IsPrimitive() && slices.ContainsFunc(only.marks, func(mark string) bool { return strings.Contains(v.Text(), mark) }))
	}
	return only.holding[v]
}

var plainFormat = regexp.MustCompile(`^([^%]|%[%sdv])*$`)

// examined returns the operands that an expression may look into, and not merely pass on.
func examined(expr hclsyntax.Expression) []hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.BinaryOpExpr:
		if literal, ok := e.RHS.(*hclsyntax.LiteralValueExpr); ok && literal.Val.IsNull() {
			return nil // no key is null
		}
		return []hclsyntax.Expression{e.LHS, e.RHS}
	case *hclsyntax.IndexExpr:
		return []hclsyntax.Expression{e.Key}
	case *hclsyntax.FunctionCallExpr:
		if len(e.Args) == 0 {
			return nil
		}
		switch spec, literal := analyzer.KeyName(e.Args[0]); e.Name {
		case "concat", "flatten", "join", "length", "merge", "one", "tolist", "tomap", "tostring", "try":
			return nil
		case "element", "lookup":
			return e.Args[1:min(2, len(e.Args))]
		case "format":
			if literal && plainFormat.MatchString(spec) {
				return nil
			}
		}
		return e.Args
	default:
		return nil
	}
}
