package plan

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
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
var locations = []string{"region", "project", "zone", "subscription_id", "owner", "organization"}

// logins are those by which it says who asks, which may or may not lead elsewhere.
var logins = []string{"profile", "access_key", "config_context"}

// inherit adds to a deployed object's arguments what it took from its provider block, where the
// new instance writes that out.
func (c *comparison) inherit(old, now *eval.Instance, was, is provider.Arguments) {
	for _, name := range provider.Inherited {
		usually, surely := c.after.typeOf(now).Inherits(name)
		if !usually || isWritten(was[name]) || !isWritten(is[name]) {
			continue
		}
		if given := providerOf(old).argument(name).Value; isWritten(given) && (surely || c.byAddress.relate(given, is[name]) == provider.Same) {
			was[name] = given
		}
	}
}

// allTags is the attribute that holds an AWS object's own tags and its provider's default ones.
const allTags = "tags_all"

// retag returns the edit that other default tags make of an object. Its own tags override them,
// and the provider's ignore_tags hides them.
func (c *comparison) retag(change *Change, own *value.Value) (Force, bool) {
	if !c.after.typeOf(change.New).TakesDefaultTags() || ignoredIn(change.New.Expansion.Block).covers(allTags) {
		return Force{}, false
	}
	was, is := providerOf(change.Old), providerOf(change.New)
	prefixes, keys := orNull(is.argument("ignore_tags", "key_prefixes").Value), orNull(is.argument("ignore_tags", "keys").Value)
	hidden := slices.Concat(orNull(own).Keys(), keys.Elems())
	counted := func(p providerConfig) *value.Value {
		tags := p.argument("default_tags", "tags").Value
		if isWritten(tags) && !tags.IsMapping() {
			return tags
		}
		var entries []value.Entry
		for key, tag := range orNull(tags).All() {
			isKey := func(other *value.Value) bool { return other.Text() == key.Text() }
			isPrefix := func(prefix *value.Value) bool { return prefix.Known() && strings.HasPrefix(key.Text(), prefix.Text()) }
			if isWritten(tag) && !slices.ContainsFunc(hidden, isKey) && !slices.ContainsFunc(prefixes.Elems(), isPrefix) {
				entries = append(entries, value.Entry{Key: key, Value: tag})
			}
		}
		return value.NewObject(entries)
	}
	force := Force{Argument: allTags, Path: allTags, Was: counted(was), Is: counted(is), In: change.New}
	mayBeHidden := (isWritten(own) && !own.IsMapping()) || !keys.Known() || !prefixes.Known()
	if byCallers := c.Library && (was.block == nil || is.block == nil); mayBeHidden || byCallers {
		force.Doubt = provider.UnknownValue
	}
	return force, c.byAddress.relate(force.Was, force.Is) != provider.Same
}

func isWritten(v *value.Value) bool { return v != nil && v.Kind() != value.Null }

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
		case a.Value != nil && b.Value != nil:
			if relation := d.relate(a.Value, b.Value); relation != provider.Same && d.takes(now, name) {
				return setting{relation, name, []eval.Result{b}}
			}
		case a.Value != b.Value && was.alias != is.alias && d.takes(now, name):
			unwritten = setting{relation: provider.Unsure, name: name}
		}
	}
	if s := d.relateAccounts(was, is); s.relation != provider.Same {
		return s
	}
	for _, name := range logins {
		a, b := was.argument(name), is.argument(name)
		switch {
		case isWritten(a.Value) && isWritten(b.Value):
			if relation := d.relate(a.Value, b.Value); relation == provider.Different || (relation != provider.Same && was.alias != is.alias) {
				return setting{provider.Unsure, name, []eval.Result{b}}
			}
		case isWritten(a.Value) != isWritten(b.Value) && was.alias != is.alias:
			unwritten = setting{relation: provider.Unsure, name: name}
		}
	}
	return unwritten
}

// takes reports whether one of the [locations] of its provider block may place a new instance.
func (d *differ) takes(now *eval.Instance, name string) bool {
	return !isWritten(d.after.argumentMap(now)[name]) && !d.after.typeOf(now).Lacks(name)
}

// relateAccounts goes by the role that each block assumes, and the accounts that it allows.
func (d *differ) relateAccounts(was, is providerConfig) setting {
	roles := setting{relation: provider.Same}
	a, b := was.argument("assume_role", "role_arn"), is.argument("assume_role", "role_arn")
	switch from, to := accountOf(a.Value), accountOf(b.Value); {
	case from != to && from != "" && to != "":
		return setting{provider.Different, "account", []eval.Result{b}}
	case isWritten(a.Value) && isWritten(b.Value):
		if d.relateText(beforeRole(d.before.piecesOf(a.Value)), beforeRole(d.after.piecesOf(b.Value))) != provider.Same {
			roles = setting{provider.Unsure, "account", []eval.Result{b}}
		}
	case isWritten(a.Value) != isWritten(b.Value) && was.alias != is.alias:
		roles = setting{relation: provider.Unsure, name: "account"}
	}
	a, b = was.argument("allowed_account_ids"), is.argument("allowed_account_ids")
	if !isWritten(a.Value) || !isWritten(b.Value) || !a.Value.Known() || !b.Value.Known() || a.Value.Len() == 0 || b.Value.Len() == 0 {
		return roles
	}
	for _, account := range a.Value.Elems() {
		if slices.ContainsFunc(b.Value.Elems(), func(other *value.Value) bool { return other.Text() == account.Text() }) {
			return roles
		}
	}
	return setting{provider.Different, "account", []eval.Result{b}}
}

// beforeRole takes the name of the role off an ARN, since it says nothing of the account.
func beforeRole(arn []piece) []piece {
	for n, p := range arn {
		if text, _, found := strings.Cut(p.text, ":role/"); found {
			return append(arn[:n:n], piece{text: text + ":"})
		}
	}
	return arn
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
	// key selects among the instances of a block that has for_each.
	key *value.Value
}

func providerOf(i *eval.Instance) providerConfig {
	name, key := provider.Of(i.Address.Last().Type), (*value.Value)(nil)
	if a := i.Expansion.Block.Attr("provider"); a != nil {
		name, key = providerRef(i, a.Expr)
	}
	return providerIn(i.Expansion.Module, name, key)
}

// providerFor returns the provider block that the module of a call knows by a name.
func providerFor(call *eval.Instance, name string) providerConfig {
	var key *value.Value
	if passed := passedAs(call.Expansion.Block, name); passed != nil {
		name, key = providerRef(call, passed)
	}
	return providerIn(call.Expansion.Module, name, key)
}

// passedProviders returns the names under which a call, or one around it, passes providers.
func passedProviders(call *eval.Instance) []string {
	var names []string
	for ; call != nil; call = call.Expansion.Module.Call {
		if passed, ok := call.Expansion.Block.Argument("providers").(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range passed.Items {
				name, _ := providerRef(nil, item.KeyExpr)
				names = append(names, name)
			}
		}
	}
	return names
}

func providerIn(m *eval.Module, name string, key *value.Value) providerConfig {
	for ; ; m = m.Call.Expansion.Module {
		if block := providerBlocks(m.Frame.Module)[name]; block != nil || m.Call == nil {
			_, alias, _ := strings.Cut(name, ".")
			return providerConfig{m, block, alias, key}
		}
		if passed := passedAs(m.Call.Expansion.Block, name); passed != nil {
			name, key = providerRef(m.Call, passed)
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
	expr := block.Attr(path[0]).Expr
	if p.key == nil || !eval.PerInstance(p.in.Frame.Module, expr) {
		return p.in.Define("provider."+p.block.Labels[0], expr)
	}
	x := p.in.Expand(p.block)
	if n := slices.IndexFunc(x.Instances, func(i *eval.Instance) bool { return areEqual(i.EachKey, p.key) }); n >= 0 {
		return x.Instances[n].Value(expr)
	}
	return x.Any().Value(expr)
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

// passedAs returns what a call gives its module for a provider, or nil if it does not say.
func passedAs(call *analyzer.Block, name string) hclsyntax.Expression {
	a := call.Attr("providers")
	if a == nil {
		return nil
	}
	if passed, ok := a.Expr.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range passed.Items {
			if inner, _ := providerRef(nil, item.KeyExpr); inner == name {
				return item.ValueExpr
			}
		}
	}
	return nil
}

// providerRef returns the name of a provider block, and the key that an instance selects it by.
func providerRef(i *eval.Instance, expr hclsyntax.Expression) (name string, key *value.Value) {
	if wrapper, ok := expr.(*hclsyntax.ObjectConsKeyExpr); ok {
		expr = wrapper.Wrapped
	}
	if index, ok := expr.(*hclsyntax.IndexExpr); ok && i != nil {
		expr, key = index.Collection, i.Value(index.Key).Value
	}
	ref, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok {
		name, _ = analyzer.KeyName(expr)
		return name, nil
	}
	name = ref.Traversal.RootName()
	for _, step := range ref.Traversal[1:] {
		if index, ok := step.(hcl.TraverseIndex); ok {
			key = value.FromCty(index.Key)
		} else {
			name += "." + scope.StepName(step)
		}
	}
	return name, key
}
