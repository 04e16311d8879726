package plan

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A setting compares where the providers of two instances put their objects.
type setting struct {
	relation provider.Relation
	// name is the argument that differs, and is its new value.
	name string
	is   eval.Result
}

// locations are the arguments by which a provider block says where its objects are.
var locations = []string{"region", "project", "subscription_id"}

func (d *differ) relateProviders(old, now *eval.Instance) setting {
	wasIn, was := providerOf(old)
	isIn, is := providerOf(now)
	if was == nil || is == nil {
		return setting{relation: provider.Same} // the caller's, or the environment's
	}
	for _, name := range locations {
		a, b := was.Attr(name), is.Attr(name)
		if a == nil || b == nil || now.Expansion.Block.Attr(name) != nil {
			continue
		}
		result := isIn.Define("provider."+is.Labels[0], b.Expr)
		if relation := d.relate(wasIn.Value(a.Expr).Value, result.Value); relation != provider.Same {
			return setting{relation, name, result}
		}
	}
	return setting{relation: provider.Same}
}

// providerOf returns the provider block that configures a resource, or nil.
func providerOf(i *eval.Instance) (*eval.Module, *analyzer.Block) {
	name := provider.Of(i.Address.Last().Type)
	if a := i.Expansion.Block.Attr("provider"); a != nil {
		name = providerName(a.Expr)
	}
	for m := i.Expansion.Module; ; m = m.Call.Expansion.Module {
		if block := providerBlocks(m.Frame.Module)[name]; block != nil {
			return m, block
		}
		if m.Call == nil {
			return nil, nil
		}
		if a := m.Call.Expansion.Block.Attr("providers"); a != nil {
			name = passedAs(a.Expr, name)
		}
	}
}

type providerBlocksKey struct{}

// providerBlocks returns the provider blocks that say more than their alias, by name.
func providerBlocks(m *scope.Module) map[string]*analyzer.Block {
	return scope.Cached(m, providerBlocksKey{}, func() map[string]*analyzer.Block {
		blocks := map[string]*analyzer.Block{}
		for _, b := range m.Blocks {
			if b.Type != "provider" {
				continue
			}
			if alias, aliased := scope.String(b, "alias"); !aliased && len(b.Attrs) > 0 {
				blocks[b.Labels[0]] = b
			} else if aliased && len(b.Attrs) > 1 {
				blocks[b.Labels[0]+"."+alias] = b
			}
		}
		return blocks
	})
}

// passedAs returns the caller's name for a provider of the module that it calls.
func passedAs(providers hclsyntax.Expression, name string) string {
	if passed, ok := providers.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range passed.Items {
			if providerName(item.KeyExpr) == name {
				return providerName(item.ValueExpr)
			}
		}
	}
	return name
}

func providerName(expr hclsyntax.Expression) string {
	if key, ok := expr.(*hclsyntax.ObjectConsKeyExpr); ok {
		expr = key.Wrapped
	}
	if name, quoted := analyzer.KeyName(expr); quoted {
		return name
	}
	return strings.Join(pathOf(expr), ".")
}
