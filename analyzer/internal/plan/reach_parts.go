package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A part is a piece of a module that a change reaches as a whole. It goes by its address, and
// one that is no block in the source is given one.
type part struct {
	block *analyzer.Block
	uses  func() uses
}

// settingsPart holds what acts on every object in and below a module: the moved blocks, and
// where the providers put their objects.
const settingsPart = ""

// metaPart holds the meta-arguments of a call, and argumentPart one of its other arguments.
func metaPart(call *analyzer.Block) string { return "meta " + call.Labels[0] }

func argumentPart(call *analyzer.Block, name string) string { return call.Labels[0] + " = " + name }

type partsKey struct{}

func partsIn(m *scope.Module) map[string]*part {
	return scope.Cached(m, partsKey{}, func() map[string]*part {
		parts, settings := map[string]*part{}, &analyzer.Block{}
		add := func(name string, b *analyzer.Block) {
			parts[name] = &part{b, sync.OnceValue(func() uses { return usesOf(b) })}
		}
		add(settingsPart, settings)
		for name, a := range m.Locals {
			add("local."+name, &analyzer.Block{Type: "locals", Attrs: []*hclsyntax.Attribute{a}})
		}
		for _, b := range m.Blocks {
			switch b.Type {
			case "resource", "data", "ephemeral", "variable", "output":
				add(b.Address(), b)
			case "module":
				add(b.Address(), b)
				add(metaPart(b), only(b, "source", "version", "count", "for_each", "providers", "depends_on", "lifecycle"))
				for _, a := range b.Attrs {
					add(argumentPart(b, a.Name), &analyzer.Block{Attrs: []*hclsyntax.Attribute{a}})
				}
			case "moved":
				settings.Blocks = append(settings.Blocks, b)
			case "provider":
				settings.Blocks = append(settings.Blocks, only(b, slices.Concat([]string{"alias", "for_each", "assume_role", "allowed_account_ids", "default_tags"}, locations, logins)...))
			}
		}
		return parts
	})
}

// only returns some of the arguments and nested blocks of a block.
func only(b *analyzer.Block, names ...string) *analyzer.Block {
	return &analyzer.Block{
		Labels: b.Labels,
		Attrs:  slices.DeleteFunc(slices.Clone(b.Attrs), func(a *hclsyntax.Attribute) bool { return !slices.Contains(names, a.Name) }),
		Blocks: slices.DeleteFunc(slices.Clone(b.Blocks), func(nested *analyzer.Block) bool { return !slices.Contains(names, nested.Type) }),
	}
}

// sameBlock compares argument by argument, since override files merge blocks.
func sameBlock(old, now *scope.Module, was, is *analyzer.Block) bool {
	sameAt := func(a, b hcl.Range) bool { return old.Text(a) != "" && old.Text(a) == now.Text(b) }
	switch {
	case was == is:
		return true
	case was.Type != is.Type || was.Iterator != is.Iterator || !slices.Equal(was.Labels, is.Labels):
		return false
	case was.Repeat != is.Repeat && (was.Repeat == nil || is.Repeat == nil || !sameAt(was.Repeat.Range(), is.Repeat.Range())):
		return false
	}
	return slices.EqualFunc(was.Attrs, is.Attrs, func(a, b *hclsyntax.Attribute) bool {
		return a == b || (a.Name == b.Name && sameAt(a.SrcRange, b.SrcRange) && sameAt(a.Expr.Range(), b.Expr.Range()))
	}) && slices.EqualFunc(was.Blocks, is.Blocks, func(a, b *analyzer.Block) bool { return sameBlock(old, now, a, b) })
}

// uses are what a part is computed from.
type uses struct {
	references []use
	// endings are those that a file of code must have for it to read that file.
	endings []string
	// untold is set if it has a reference in quotes.
	untold bool
}

// A use is a reference to a part. For a call, steps are the keys and names that follow, with ""
// for a key that is no name.
type use struct {
	part  string
	steps []string
}

// usesOf goes by names alone, so that it finds a reference to what only the other side declares.
func usesOf(b *analyzer.Block) uses {
	var all uses
	if b.Type == "data" && provider.PathArguments(b.Labels[0]) != nil {
		all.endings = []string{"/"} // no file of code
	}
	var decoded hclsyntax.Expression
	after := map[hclsyntax.Expression]hcl.Traversal{} // what follows a reference and a computed key
	b.Inspect(func(expr hclsyntax.Expression) bool {
		switch e := expr.(type) {
		case *hclsyntax.RelativeTraversalExpr:
			if index, ok := e.Source.(*hclsyntax.IndexExpr); ok {
				after[index.Collection] = slices.Concat(hcl.Traversal{hcl.TraverseSplat{}}, e.Traversal)
			}
		case *hclsyntax.ScopeTraversalExpr:
			if len(e.Traversal) > 1 {
				all.references = append(all.references, useOf(slices.Concat(e.Traversal, after[e])))
			}
		case *hclsyntax.FunctionCallExpr:
			if len(e.Args) == 1 && funcs.IsDecoder(e.Name) {
				decoded = e.Args[0]
			}
			switch {
			case expr == decoded && e.Name == "file":
				all.endings = append(all.endings, ".json") // of code, only JSON decodes
			case funcs.ReadsFile(e.Name) || e.Name == "templatestring":
				all.endings = append(all.endings, endingOf(e))
			}
		}
		return true
	})
	all.untold = slices.ContainsFunc(b.LifecycleEntries("replace_triggered_by"), func(item hclsyntax.Expression) bool {
		_, quoted := analyzer.KeyName(item)
		return quoted
	})
	return all
}

func useOf(t hcl.Traversal) use {
	names := []string{t.RootName()}
	for _, step := range t[1:min(len(t), 4)] {
		names = append(names, scope.StepName(step))
	}
	length := 2
	switch names[0] {
	case "data", "ephemeral":
		length = 3
	case "resource":
		names = names[1:]
	}
	length = min(length, len(names))
	return use{strings.Join(names[:length], "."), names[length:]}
}

// endingOf returns what the path or pattern of a call is sure to end in, at most its extension.
func endingOf(call *hclsyntax.FunctionCallExpr) string {
	at := 0
	if call.Name == "fileset" {
		at = 1
	}
	if at >= len(call.Args) || call.ExpandFinal || call.Name == "templatestring" {
		return ""
	}
	last := analyzer.Unwrap(call.Args[at])
	if template, ok := last.(*hclsyntax.TemplateExpr); ok && len(template.Parts) > 0 {
		last = template.Parts[len(template.Parts)-1]
	}
	literal, ok := last.(*hclsyntax.LiteralValueExpr)
	if !ok {
		return ""
	}
	text, _ := analyzer.KeyName(literal)
	text = text[strings.LastIndexAny(text, `*?]}/\`)+1:]
	return strings.ToLower(cmp.Or(path.Ext(text), text))
}
