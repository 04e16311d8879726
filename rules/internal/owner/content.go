package owner

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// maxDocuments bounds the policy documents that one comparison goes through.
const maxDocuments = 16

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
		return slices.DeleteFunc(slices.Clone(of.Blocks), func(n *analyzer.Block) bool { return !compared(n.Type) })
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
		return !reflect.DeepEqual(meaning(x), meaning(y))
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
	return a.code() != b.code() || !slices.Equal(a.resources(), b.resources())
}

// meaning returns a known value without what does not matter: the order of a list of
// strings, and the layout of JSON.
func meaning(v cty.Value) any {
	texts, ok := query.Strings(v)
	if !ok {
		return v.GoString()
	}
	var document any
	if len(texts) == 1 && json.Unmarshal([]byte(texts[0]), &document) == nil {
		return document
	}
	slices.Sort(texts)
	return texts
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
