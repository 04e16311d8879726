package rules

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/position"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

//go:embed position-in-value.md
var positionInValueDoc string

var positionInValue = &analyzer.Rule{
	Name:     "position-in-value",
	Doc:      positionInValueDoc,
	Severity: analyzer.Note,
	Run: func(pass *analyzer.Pass) {
		for _, b := range pass.Module.Blocks {
			// A key that holds a position is another rule's, and is to be mended first.
			if b.Attr("for_each") != nil && b.HoldsObjects() && len(position.Sources(pass, b)) == 0 {
				checkPositionInValue(pass, b)
			}
		}
	},
}

func checkPositionInValue(pass *analyzer.Pass, b *analyzer.Block) {
	// A position arrives in each.value, or is looked up by each.
	inElements := len(pass.Flow(b.Attr("for_each").Expr).Uses(analyzer.Position)) > 0
	reported := false
	query.EachArgument(b, func(in *analyzer.Block, attr *hclsyntax.Attribute) {
		if reported || !numberMatters(in, attr) {
			return
		}
		if !inElements && !analyzer.Holds(attr.Expr, looksUpByEach) {
			return
		}
		uses := pass.Flow(attr.Expr).Uses(analyzer.Position)
		i := slices.IndexFunc(uses, shiftsPerInstance)
		if i < 0 {
			return
		}
		reported = true
		cause := uses[i]
		pass.Report(analyzer.Finding{
			Block: b,
			Range: attr.Expr.Range(),
			Message: fmt.Sprintf("%s has stable keys, but its %s comes from a position in %s, so an insertion changes the later instances",
				pass.Address(b), attr.Name, hint.Brief(cause.In, position.Numbered(cause))),
			Hint:  slotHint(pass, b, attr),
			Trail: slices.Concat(cause.Of.Order()[0].Trail, cause.Trail),
		})
	})
}

// numberMatters reports whether a changed number does more than relabel a resource.
func numberMatters(in *analyzer.Block, attr *hclsyntax.Attribute) bool {
	return query.Planned(in) && !slices.Contains([]string{"for_each", "tags", "labels", "description"}, attr.Name) && !strings.HasSuffix(attr.Name, "_tags")
}

// looksUpByEach matches index(list, each...), and a table that is read by each.
func looksUpByEach(expr hclsyntax.Expression) bool {
	if query.CallTo(expr, "index") != nil {
		return analyzer.Mentions(expr, "each")
	}
	table, key := query.Selection(expr)
	return analyzer.Mentions(key, "each") && (analyzer.Mentions(table, "local") || analyzer.Mentions(table, "var") || analyzer.Mentions(table, "module"))
}

func shiftsPerInstance(s analyzer.Source) bool {
	return s.PerInstance && s.Block == nil && len(s.Of.Order()) > 0
}

// slotHint proposes a table that writes each key's number down.
func slotHint(pass *analyzer.Pass, b *analyzer.Block, attr *hclsyntax.Attribute) string {
	table := b.Labels[len(b.Labels)-1] + "_slots"
	exact := false
	value := hint.Rewrite(pass, attr.Expr, func(e hclsyntax.Expression) string {
		if !slices.ContainsFunc(pass.Flow(e).Is(), shiftsPerInstance) {
			return ""
		}
		exact = true
		return "local." + table + "[each.key]"
	})
	entries := `"KEY" = 0, "NEXT KEY" = 1`
	if !exact || strings.Contains(value, "\n") {
		// The position is worked into the value elsewhere, so the table holds the result.
		table = b.Labels[len(b.Labels)-1] + "_" + attr.Name
		value, entries = "local."+table+"[each.key]", `"KEY" = VALUE, ...`
	} else if known := knownSlots(pass.Eval(b.Attr("for_each").Expr)); known != "" {
		entries = known
	}
	return hint.Lines("write today's value down for each key, so that an insertion cannot change it",
		"  locals { "+table+" = { "+entries+" } }", hint.Arguments(pass, attr.Name, value))
}

// knownSlots spells out a short for_each whose values are the positions.
func knownSlots(forEach cty.Value) string {
	if !forEach.IsWhollyKnown() || forEach.IsNull() || !forEach.Type().IsObjectType() || forEach.LengthInt() > 8 {
		return ""
	}
	var entries []string
	for it := forEach.ElementIterator(); it.Next(); {
		key, slot := it.Element()
		if slot.Type() != cty.Number || slot.IsNull() {
			return ""
		}
		entries = append(entries, strconv.Quote(key.AsString())+" = "+slot.AsBigFloat().String())
	}
	return strings.Join(entries, ", ")
}
