package rules

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

//go:embed deferred-data-source.md
var deferredDataSourceDoc string

var deferredDataSource = &analyzer.Rule{
	Name:     "deferred-data-source",
	Doc:      deferredDataSourceDoc,
	Severity: analyzer.Warning,
	Run: func(pass *analyzer.Pass) {
		for _, call := range pass.Module.Blocks {
			if call.Type != "module" || call.Attr("depends_on") == nil || pass.Callee(call) == nil || pass.Presence(call).Never {
				continue
			}
			if awaited := firstAwaited(pass, call); awaited != nil {
				if found := deferredUses(pass.Callee(call)); len(found) > 0 {
					pass.Report(deferredFinding(pass, call, awaited, found))
				}
			}
		}
	},
}

func dependencies(call *analyzer.Block) []hclsyntax.Expression {
	if list, ok := call.Argument("depends_on").(*hclsyntax.TupleConsExpr); ok {
		return list.Exprs
	}
	return nil
}

// firstAwaited returns an entry of depends_on that can have a pending change, or nil.
func firstAwaited(pass *analyzer.Pass, call *analyzer.Block) hclsyntax.Expression {
	for _, entry := range dependencies(call) {
		if awaitsResources(pass, entry) || slices.ContainsFunc(pass.Flow(entry).Uses(analyzer.Ref), func(src analyzer.Source) bool {
			return src.Block.Type == "resource" && !src.In.Presence(src.Block).Never
		}) {
			return entry
		}
	}
	return nil
}

// awaitsResources reports whether an entry names a module that may manage something.
func awaitsResources(pass *analyzer.Pass, entry hclsyntax.Expression) bool {
	return slices.ContainsFunc(pass.Module.Blocks, func(call *analyzer.Block) bool {
		return call.Type == "module" && query.StartsWith(entry, "module", call.Labels[0]) && manages(pass, call)
	})
}

func manages(pass *analyzer.Pass, b *analyzer.Block) bool {
	if !b.HoldsObjects() || pass.Presence(b).Never {
		return false
	}
	if b.Type == "resource" || pass.Callee(b) == nil {
		return true
	}
	callee := pass.Callee(b)
	return slices.ContainsFunc(callee.Module.Blocks, func(inner *analyzer.Block) bool { return manages(callee, inner) })
}

// A deferredUse is a data source that reaches an argument which forces replacement.
type deferredUse struct {
	data     analyzer.Source
	resource string
	argument *hclsyntax.Attribute
}

// deferredUses returns the first such use in each resource of a called module, at any depth,
// and of its caller, which gets the results through outputs.
func deferredUses(callee *analyzer.Pass) []deferredUse {
	var found []deferredUse
	passes := query.WithCallees(callee)
	if !slices.ContainsFunc(passes, hasDataSource) {
		return nil
	}
	for _, pass := range append(passes, callee.Caller) {
		for _, b := range pass.Module.Blocks {
			// To replace a resource that is only a tag loses nothing.
			if b.Type != "resource" || strings.HasSuffix(b.Labels[0], "_tag") {
				continue
			}
			if use := firstDeferredUse(callee, pass, b); use.argument != nil && !query.OffByDefault(pass, b) {
				found = append(found, use)
			}
		}
	}
	return found
}

func hasDataSource(pass *analyzer.Pass) bool {
	return slices.ContainsFunc(pass.Module.Blocks, func(b *analyzer.Block) bool { return b.Type == "data" })
}

func firstDeferredUse(callee, pass *analyzer.Pass, b *analyzer.Block) (use deferredUse) {
	// An argument of a data source is known without reading it.
	isDeferred := func(src analyzer.Source) bool {
		return src.Block.Type == "data" && !src.Dormant && callee.Calls(src.In) && src.Block.Attr(src.Attr) == nil && query.OnWith(src.In, src.Block, pass.Presence(b))
	}
	query.EachArgument(b, func(in *analyzer.Block, attr *hclsyntax.Attribute) {
		if use.argument != nil || !query.Planned(in) || !pass.Replaces(in, attr.Name) {
			return
		}
		uses := pass.Flow(attr.Expr).Uses(analyzer.Ref)
		i := slices.IndexFunc(uses, isDeferred)
		if i < 0 || query.IgnoredChanges(b).CoversPartOf(query.ArgumentPath(in, attr.Name)) {
			return
		}
		if (in == b || !query.OffByDefault(pass, in)) && !pass.EvalDefaults(attr.Expr).IsWhollyKnown() {
			use = deferredUse{uses[i], pass.Address(b), attr}
		}
	})
	return use
}

func deferredFinding(pass *analyzer.Pass, call *analyzer.Block, awaited hclsyntax.Expression, found []deferredUse) analyzer.Finding {
	first, dependsOn := found[0], call.Attr("depends_on")
	replaced := first.resource
	if len(found) > 1 {
		replaced += fmt.Sprintf(" and %d more", len(found)-1)
	}
	trail := append([]analyzer.Step{{Range: first.data.Block.Header, Note: "not read while a dependency has changes"}}, first.data.Trail...)
	for _, use := range found[:min(len(found), hint.MaxBlocks)] {
		trail = append(trail, analyzer.Step{Range: use.argument.NameRange, Note: "replaces " + use.resource})
	}
	return analyzer.Finding{
		Block: call, Range: dependsOn.NameRange, Label: "also defers the module's data sources", Trail: trail,
		Message: fmt.Sprintf("%s depends on %s as a whole, so any change there defers %s until apply, which replaces %s",
			pass.Address(call), hint.Brief(pass, awaited), first.data.Block.Address(), replaced),
		Hint: hint.Lines("in place of depends_on, pass in what the module has to wait for", hint.Arguments(pass, "wait_for", hint.List(pass, dependencies(call))),
			"declare it in the module", hint.Block(`variable "wait_for"`, "  default = []"),
			"and have only the resources that need it wait", "  depends_on = [var.wait_for]",
			"or read "+first.data.Block.Address()+" beside the call, and pass its result in",
			"but if it looks up what the dependency creates, both fail on the first apply: pass in that object's attributes instead"),
	}
}
