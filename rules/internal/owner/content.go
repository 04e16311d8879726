package owner

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// maxDocuments bounds the policy documents that one comparison goes through, and maxOutline the
// parts of an expression.
const maxDocuments, maxOutline = 16, 2000

// A comparison looks for a difference in content. What it cannot resolve is none.
type comparison struct{ documents int }

func contentDiffers(a, b Owner) bool {
	return (&comparison{}).blocks(a.In, a.Block, b.In, b.Block, a.isContent)
}

func (c *comparison) blocks(p *analyzer.Pass, a *analyzer.Block, q *analyzer.Pass, b *analyzer.Block, compared func(name string) bool) bool {
	if c.terms(term{p, a.Repeat}, term{q, b.Repeat}) {
		return true
	}
	for _, attr := range slices.Concat(a.Attrs, b.Attrs) {
		if compared(attr.Name) && c.terms(term{p, a.Argument(attr.Name)}, term{q, b.Argument(attr.Name)}) {
			return true
		}
	}
	nested := func(of *analyzer.Block) []*analyzer.Block {
		blocks := slices.DeleteFunc(slices.Clone(of.Blocks), func(n *analyzer.Block) bool { return !compared(n.Type) })
		slices.SortStableFunc(blocks, func(x, y *analyzer.Block) int { return strings.Compare(x.Type, y.Type) })
		return blocks
	}
	return !slices.EqualFunc(nested(a), nested(b), func(x, y *analyzer.Block) bool {
		return x.Type == y.Type && !c.blocks(p, x, q, y, compared)
	})
}

func (c *comparison) terms(a, b term) bool {
	if a.expr == nil || b.expr == nil {
		return false // the other may be the default
	}
	if x, y := a.in.Eval(a.expr), b.in.Eval(b.expr); x.IsWhollyKnown() && y.IsWhollyKnown() {
		return meaning(x) != meaning(y)
	}
	if a.same(b) {
		return false
	}
	x, isRef := a.only()
	y, alsoRef := b.only()
	if isRef && alsoRef && isDocument(x.Block) && isDocument(y.Block) {
		c.documents++
		return c.documents <= maxDocuments && c.blocks(x.In, x.Block, y.In, y.Block, func(name string) bool { return !isMeta(name) })
	}
	if a.unresolved() || b.unresolved() {
		return false
	}
	return a.outline(maxOutline) != b.outline(maxOutline) || !slices.Equal(a.resources(), b.resources())
}

// meaning writes a known value without what does not matter: the layout of JSON, the order
// of a list, and the brackets around a single element.
func meaning(v cty.Value) string {
	texts, ok := query.Strings(v)
	if !ok {
		return v.GoString()
	}
	var document any
	if len(texts) == 1 && json.Unmarshal([]byte(texts[0]), &document) == nil {
		return documentMeaning(document)
	}
	return unordered(texts)
}

func documentMeaning(document any) string {
	var parts []string
	switch d := document.(type) {
	case []any:
		for _, elem := range d {
			parts = append(parts, documentMeaning(elem))
		}
	case map[string]any:
		for key, elem := range d {
			parts = append(parts, key+"="+documentMeaning(elem))
		}
	default:
		return fmt.Sprint(d)
	}
	return unordered(parts)
}

// outline is like meaning for code whose value is not known. It takes at most so many parts apart.
func (t term) outline(most int) string {
	if most <= 0 {
		return t.code()
	}
	if call := query.CallTo(t.in.Definition(t.expr), "jsonencode", "toset", "tolist"); call != nil {
		return term{t.in, call.Args[0]}.outline(most - 1)
	}
	var parts []string
	switch e := t.in.Definition(t.expr).(type) {
	case *hclsyntax.TupleConsExpr:
		for _, elem := range e.Exprs {
			parts = append(parts, term{t.in, elem}.outline(most/len(e.Exprs)-1))
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			key, literal := analyzer.KeyName(item.KeyExpr)
			if !literal {
				key = t.in.Text(item.KeyExpr.Range())
			}
			parts = append(parts, key+"="+term{t.in, item.ValueExpr}.outline(most/len(e.Items)-1))
		}
	default:
		return t.code()
	}
	return unordered(parts)
}

func unordered(parts []string) string {
	slices.Sort(parts)
	if parts = slices.Compact(parts); len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, "\x00") + ")"
}

func isDocument(b *analyzer.Block) bool {
	return b.Type == "data" && (b.Labels[0] == "aws_iam_policy_document" || b.Labels[0] == "google_iam_policy")
}

// unresolved reports whether the term is only an input, or the output of a remote module.
func (t term) unresolved() bool {
	_, isRef := t.in.Definition(t.expr).(*hclsyntax.ScopeTraversalExpr)
	return isRef && !t.in.Eval(t.expr).IsKnown() && len(t.resources()) == 0 && !t.in.Flow(t.expr).Complete()
}

func (t term) code() string {
	return strings.Join(strings.Fields(hint.Quote(t.in, t.in.Definition(t.expr))), " ")
}

// resources returns the addresses of the managed resources that the term is computed from.
func (t term) resources() []string {
	var addresses []string
	for _, src := range t.in.Flow(t.expr).Uses(analyzer.Ref) {
		if src.Block.Type == "resource" {
			addresses = append(addresses, src.In.Address(src.Block))
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}
