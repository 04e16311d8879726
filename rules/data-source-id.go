package rules

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/plural"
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

// An idCheck checks one module.
type idCheck struct {
	pass *analyzer.Pass
	// own is set if the module has a plural data source.
	own bool
}

func checkDataSourceIDs(pass *analyzer.Pass) {
	if !slices.ContainsFunc(pass.Connected(), plural.IDReadIn) {
		return
	}
	own := plural.UsedIn(pass.Module)
	c := idCheck{pass, own}
	for _, b := range pass.Module.Blocks {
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
		if plural.TakesObject(name) && (c.own || readsFromOutside(a.Expr)) {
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
	return analyzer.Holds(expr, func(e hclsyntax.Expression) bool {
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
		if src.Kind != analyzer.Ref || src.Block.Type != "data" || src.Attr != "id" || !plural.Is(src.Block.Labels[0]) {
			continue
		}
		is, misused := plural.Misuse(src, b, name)
		if !misused || (src.In != pass && plural.LeavesByFaultyOutput(src)) {
			continue
		}
		results := plural.Results(src, name)
		at := a.Expr.Range()
		if analyzer.Inside(src.Expr.Range(), at) && strings.HasSuffix(hint.Quote(pass, src.Expr), ".id") {
			at = src.Expr.Range()
		}
		pass.Report(analyzer.Finding{
			Block: b, Range: at, Label: is, Trail: src.Trail,
			Message: fmt.Sprintf("%s gives %s.id to %s, but that is %s, never one of its %s", pass.Address(b), src.Block.Address(), a.Name, is, results),
			HintIn:  src.In,
			Hint:    plural.Hint(pass, a, src, results, i >= len(whole)),
		})
		return
	}
}
