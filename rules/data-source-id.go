package rules

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

//go:embed data-source-id.md
var dataSourceIDDoc string

var dataSourceID = &analyzer.Rule{
	Name:     "data-source-id",
	Doc:      dataSourceIDDoc,
	Severity: analyzer.Error,
	Run:      checkDataSourceIDs,
}

// takesObject matches the names of arguments that identify another object. Any
// other, such as region, a tag or a trigger, may want the id for what it is.
var takesObject = regexp.MustCompile(`(^|_)(ids?|arns?|identifiers?|subnets?|groups?|zones?|azs?|vpcs?|instances?|tables?|roles?|users?|ami|interfaces?|(cluster|role|user|group|repository|function|table|profile)_names?)$`)

func readsPlural(m *analyzer.Module) bool {
	return slices.ContainsFunc(m.Blocks, func(b *analyzer.Block) bool {
		return b.Type == "data" && pluralDataSources[b.Labels[0]] != nil
	})
}

// readsPluralID reports whether a module may read the id of a plural data source:
// it does unless every reference goes straight to another attribute.
func readsPluralID(m *analyzer.Module) bool {
	if !readsPlural(m) {
		return false
	}
	found := false
	for _, b := range m.Blocks {
		b.Inspect(func(e hclsyntax.Expression) bool {
			if ref, ok := e.(*hclsyntax.ScopeTraversalExpr); ok && len(ref.Traversal) > 2 && query.StartsWith(ref, "data") && pluralDataSources[query.AttributeName(ref.Traversal[1])] != nil {
				attr, named := ref.Traversal[len(ref.Traversal)-1].(hcl.TraverseAttr)
				found = found || len(ref.Traversal) == 3 || !named || attr.Name == "id"
			}
			return !found
		})
	}
	return found
}

// An idCheck checks one top-level block.
type idCheck struct {
	pass *analyzer.Pass
	// own is set if the module has a plural data source.
	own   bool
	lists func() map[hclsyntax.Expression]bool
}

func checkDataSourceIDs(pass *analyzer.Pass) {
	if !slices.ContainsFunc(pass.Connected(), readsPluralID) {
		return
	}
	own := readsPlural(pass.Module)
	for _, b := range pass.Module.Blocks {
		c := idCheck{pass, own, sync.OnceValue(func() map[hclsyntax.Expression]bool { return usedAsLists(b) })}
		switch b.Type {
		case "resource", "data":
			if own || strings.HasPrefix(b.Labels[0], "aws_") {
				c.block(b)
			}
		case "module":
			// A local module is checked with the argument in place, where its use is known.
			if source, _ := query.KnownString(pass, b.Argument("source")); !strings.HasPrefix(source, ".") {
				c.block(b)
			}
		case "output":
			if value := b.Attr("value"); own && value != nil {
				c.argument(b, value, b.Labels[0])
			}
		}
	}
}

func (c idCheck) block(b *analyzer.Block) {
	query.EachArgument(b, func(b *analyzer.Block, a *hclsyntax.Attribute) {
		name := a.Name
		if b.Type == "filter" && name == "values" {
			name, _ = query.KnownString(c.pass, b.Argument("name"))
			name = strings.NewReplacer("-", "_", ".", "_").Replace(name)
		}
		// Without a data source of its own, a module can only be handed the id.
		if takesObject.MatchString(name) && (c.own || readsFromOutside(a.Expr)) {
			c.argument(b, a, name)
		}
		if holdsBlocks(b, a) {
			alone := analyzer.Block{Parent: b, Attrs: []*hclsyntax.Attribute{a}} // so that Nested does not search them all
			for _, nested := range alone.Nested(a.Name) {
				c.block(nested)
			}
		}
	})
}

// takesMap matches the names of the AWS provider's arguments whose keys are the user's own.
var takesMap = regexp.MustCompile(`(^|_)(tags|labels|triggers|keepers|variables|parameters|arguments|properties|metadata|input|dimensions)(_|$)`)

// holdsBlocks reports whether the objects in an argument are nested blocks, which
// JSON writes just as it writes a map.
func holdsBlocks(b *analyzer.Block, a *hclsyntax.Attribute) bool {
	return strings.HasSuffix(a.SrcRange.Filename, ".json") && !takesMap.MatchString(a.Name) &&
		strings.HasPrefix(strings.TrimPrefix(b.Address(), "data."), "aws_")
}

func readsFromOutside(expr hclsyntax.Expression) bool {
	return query.Holds(expr, func(e hclsyntax.Expression) bool {
		ref, ok := e.(*hclsyntax.ScopeTraversalExpr)
		return ok && !query.StartsWith(ref, "data") && !strings.HasPrefix(ref.Traversal.RootName(), "aws_")
	})
}

// argument reports the first plural id that is, or is in, an argument. Name says
// what the argument takes.
func (c idCheck) argument(b *analyzer.Block, a *hclsyntax.Attribute, name string) {
	pass, flow := c.pass, c.pass.Flow(a.Expr)
	whole := query.Origins(flow)
	for i, src := range append(whole, query.Origins(flow.Elem())...) {
		if src.Kind != analyzer.Ref || src.Block.Type != "data" || src.Attr != "id" || pluralDataSources[src.Block.Labels[0]] == nil {
			continue
		}
		is, misused := pluralIDIn(src, b, name)
		if !misused || src.In != pass && leavesByFaultyOutput(src) {
			continue
		}
		results := pluralResults(src, name)
		at := a.Expr.Range()
		if query.Inside(src.Expr.Range(), at) && strings.HasSuffix(hint.Quote(pass, src.Expr), ".id") {
			at = src.Expr.Range()
		}
		pass.Report(analyzer.Finding{
			Block: b, Range: at, Label: is, Trail: src.Trail,
			Message: fmt.Sprintf("%s gives %s.id to %s, but that is %s, never one of its %s", b.Address(), src.Block.Address(), a.Name, is, results),
			Hint:    c.hint(a, src, results, i >= len(whole)),
		})
		return
	}
}

// pluralIDIn says what the id is, and whether an argument of this name wants a
// result instead. An output is judged only if it is named after the results.
func pluralIDIn(src analyzer.Source, b *analyzer.Block, name string) (is string, misused bool) {
	named := func(words string) bool {
		return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(name, word) })
	}
	typ := src.Block.Labels[0]
	if id, ok := meaningfulIDs[typ]; ok {
		return id.is, named(id.result)
	}
	noun := strings.TrimSuffix(typ[strings.LastIndex(typ, "_")+1:], "s")
	return "the region's name", !named("region") && (b.Type != "output" || named(noun) && takesObject.MatchString(name))
}

// leavesByFaultyOutput reports whether the id's own module already has a finding
// for handing it out.
func leavesByFaultyOutput(src analyzer.Source) bool {
	return slices.ContainsFunc(src.In.Module.Blocks, func(b *analyzer.Block) bool {
		if b.Type != "output" || b.Attr("value") == nil {
			return false
		}
		flow := src.In.Flow(b.Argument("value"))
		_, misused := pluralIDIn(src, b, b.Labels[0])
		return misused && slices.ContainsFunc(append(query.Origins(flow), query.Origins(flow.Elem())...), func(s analyzer.Source) bool { return s.Expr == src.Expr })
	})
}
