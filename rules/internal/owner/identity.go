package owner

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// A term is an expression and the pass that it belongs to.
type term struct {
	in   *analyzer.Pass
	expr hclsyntax.Expression
}

func (t term) same(other term) bool { return t.in.SameAs(t.expr, other.in, other.expr) }

// only returns the one attribute of a resource or data source that the term is, if it is.
func (t term) only() (analyzer.Source, bool) {
	flow := t.in.Flow(t.expr)
	if !flow.Complete() {
		return analyzer.Source{}, false
	}
	if sources := query.Origins(flow); len(sources) == 1 && sources[0].Kind == analyzer.Ref {
		return sources[0], true
	}
	return analyzer.Source{}, false
}

// named returns what an argument names, however it is spelled: a role's id and its name
// both give the name that is written in the role, or else the role itself.
func (o Owner) named(argument string) term {
	t := term{o.In, o.Block.Argument(argument)}
	src, ok := t.only()
	if !ok || !slices.Contains([]string{"id", "name", "bucket", "url"}, src.Attr) {
		return t
	}
	if !src.Block.Repeated() {
		if name := cmp.Or(src.Block.Argument("name"), src.Block.Argument("bucket")); nameIsID(src.Block) && !query.Blank(src.In, name) && !src.In.MayBeNull(name) {
			return term{src.In, name}
		}
		t = term{src.In, src.Expr}
	}
	switch ref := t.in.Definition(t.expr).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if ref == src.Expr && query.AttributeName(ref.Traversal[len(ref.Traversal)-1]) == src.Attr {
			t.expr = &hclsyntax.ScopeTraversalExpr{Traversal: ref.Traversal[:len(ref.Traversal)-1], SrcRange: ref.SrcRange}
		}
	case *hclsyntax.RelativeTraversalExpr:
		index, isInstance := ref.Source.(*hclsyntax.IndexExpr)
		if isInstance && query.StartsWith(index.Collection, src.Block.Labels[0]) && len(ref.Traversal) == 1 {
			t.expr = index
		}
	}
	return t
}

func nameIsID(b *analyzer.Block) bool {
	return slices.Contains([]string{"aws_iam_role", "aws_iam_user", "aws_iam_group", "aws_s3_bucket", "aws_ecr_repository"}, b.Labels[0])
}

// groupKey is equal for all owners that may name one object.
func (o Owner) groupKey() string {
	key := []string{query.ResourceType(o.Block)}
	for _, argument := range o.identity {
		t := o.named(argument)
		if text, known := query.KnownString(t.in, t.expr); known {
			key = append(key, strconv.Quote(text))
		} else if src, ok := t.only(); ok {
			key = append(key, src.In.Address(src.Block))
		}
	}
	return strings.Join(key, " ")
}
