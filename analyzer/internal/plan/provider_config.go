package plan

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A setting compares where the providers of two instances put their objects.
type setting struct {
	relation provider.Relation
	// name says what differs, and results hold its new value if that is written.
	name    string
	results []eval.Result
}

// locations are the arguments by which a provider block says where its objects are.
var locations = []string{"region", "project", "subscription_id"}

func (d *differ) relateProviders(old, now *eval.Instance) setting {
	was, is := providerOf(old), providerOf(now)
	// What no block says is the caller's or the environment's, and stays while the alias does.
	unwritten := setting{relation: provider.Same}
	if was.alias != is.alias && was.block == nil && is.block == nil {
		unwritten = setting{relation: provider.Unsure, name: "configuration"}
	}
	for _, name := range locations {
		a, b := was.argument(name), is.argument(name)
		switch {
		case now.Expansion.Block.Attr(name) != nil:
		case a.Value != nil && b.Value != nil:
			if relation := d.relate(a.Value, b.Value); relation != provider.Same {
				return setting{relation, name, []eval.Result{b}}
			}
		case a.Value != b.Value && was.alias != is.alias:
			unwritten = setting{relation: provider.Unsure, name: name}
		}
	}
	a, b := was.argument("assume_role", "role_arn"), is.argument("assume_role", "role_arn")
	if from, to := accountOf(a.Value), accountOf(b.Value); from != to && from != "" && to != "" {
		return setting{provider.Different, "account", []eval.Result{b}}
	}
	return unwritten
}

// accountOf returns the account in an ARN, or "" if that is not known.
func accountOf(arn *value.Value) string {
	if arn != nil && arn.Kind() == value.String {
		if fields := strings.Split(arn.Text(), ":"); len(fields) > 5 {
			return fields[4]
		}
	}
	return ""
}

// A providerConfig is the provider block that configures a resource, or else has only
// the alias that the root module knows it by.
type providerConfig struct {
	in    *eval.Module
	block *analyzer.Block
	alias string
}

func providerOf(i *eval.Instance) providerConfig {
	name := provider.Of(i.Address.Last().Type)
	if a := i.Expansion.Block.Attr("provider"); a != nil {
		name = providerName(a.Expr)
	}
	for m := i.Expansion.Module; ; m = m.Call.Expansion.Module {
		if block := providerBlocks(m.Frame.Module)[name]; block != nil || m.Call == nil {
			_, alias, _ := strings.Cut(name, ".")
			return providerConfig{m, block, alias}
		}
		if a := m.Call.Expansion.Block.Attr("providers"); a != nil {
			name = passedAs(a.Expr, name)
		}
	}
}

// argument evaluates an argument, after the types of the nested blocks that lead to it.
// The result has no Value if it is not written.
func (p providerConfig) argument(path ...string) eval.Result {
	block := p.block
	for ; block != nil && len(path) > 1; path = path[1:] {
		nested := only(block, path[0]).Blocks
		if len(nested) == 0 {
			return eval.Result{}
		}
		block = nested[len(nested)-1] // the last of a chain of roles
	}
	if block == nil || block.Attr(path[0]) == nil {
		return eval.Result{}
	}
	return p.in.Define("provider."+p.block.Labels[0], block.Attr(path[0]).Expr)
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
			if alias, aliased := scope.String(b, "alias"); !aliased && len(b.Attrs)+len(b.Blocks) > 0 {
				blocks[b.Labels[0]] = b
			} else if aliased && len(b.Attrs)+len(b.Blocks) > 1 {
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
	ref, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok {
		return ""
	}
	names := []string{ref.Traversal.RootName()}
	for _, step := range ref.Traversal[1:] {
		names = append(names, scope.StepName(step))
	}
	return strings.Join(names, ".")
}
