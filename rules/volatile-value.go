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

//go:embed volatile-value.md
var volatileValueDoc string

var volatileValue = &analyzer.Rule{
	Name:     "volatile-value",
	Doc:      volatileValueDoc,
	Severity: analyzer.Warning,
	Run: func(pass *analyzer.Pass) {
		if !slices.ContainsFunc(analyzer.VolatileFunctions(), pass.MayCall) {
			return
		}
		triggers := replacementTriggers(pass)
		for _, b := range pass.Module.Blocks {
			// A local call is checked in its frame, and a remote one may ignore the value.
			mayTrigger := query.ResourceType(b) == "terraform_data" && (triggers[b] || pass.Module.Partial || alwaysReplaced(pass, b))
			if (b.Type == "resource" && !mayTrigger && !pass.Presence(b).Never) || b.Type == "provider" {
				checkVolatile(pass, b)
			}
		}
	},
}

func checkVolatile(pass *analyzer.Pass, b *analyzer.Block) {
	ignored := slices.Concat(query.IgnoredChanges(b), ignoredDefaultTags(pass, b))
	reported := map[hclsyntax.Expression]bool{}
	query.EachArgument(b, func(in *analyzer.Block, attr *hclsyntax.Attribute) {
		path := query.ArgumentPath(in, attr.Name)
		if !query.Planned(in) || harmlessVolatile(b, path) {
			return
		}
		for _, call := range unignored(pass.Flow(attr.Expr), path, ignored) {
			if reported[call.Expr] {
				continue
			}
			reported[call.Expr] = true
			f := analyzer.Finding{Block: b, Range: attr.Expr.Range(), Trail: call.Trail}
			if analyzer.Inside(call.Expr.Range(), f.Range) {
				f.Range, f.Label = call.Expr.Range(), "new on every run"
			}
			f.Message = fmt.Sprintf("%s() reaches %s of %s, so every plan shows a change", call.Attr, strings.Join(path, "."), pass.Address(b))
			f.Hint, f.HintIn = hint.Volatile(pass, b, in, attr, call), call.In
			pass.Report(f)
		}
	})
}

// ignoredDefaultTags returns the default tags that a provider's ignore_tags covers,
// or all of them if that is not known.
func ignoredDefaultTags(pass *analyzer.Pass, provider *analyzer.Block) query.IgnoreList {
	var list query.IgnoreList
	for _, ignore := range provider.Nested("ignore_tags") {
		keys := ignore.Argument("keys")
		if keys == nil || ignore.Attr("key_prefixes") != nil || !pass.Flow(keys).Elem().Complete() {
			return query.IgnoreList{{"default_tags"}}
		}
		for _, key := range query.Origins(pass.Flow(keys).Elem()) {
			name, _ := query.ScalarText(key.Value)
			list = append(list, []string{"default_tags", "tags", name})
		}
	}
	return list
}

func harmlessVolatile(b *analyzer.Block, path []string) bool {
	name := path[len(path)-1]
	switch {
	case b.Type == "provider":
		return path[0] != "default_tags" && path[0] != "default_labels" // the rest is never stored
	case name == "count" || name == "for_each" || name == "depends_on":
		return true
	case query.ResourceType(b) == "aws_api_gateway_deployment" && (name == "variables" || name == "stage_description"):
		return true // the way to redeploy before the resource had triggers
	case strings.HasSuffix(name, "_wo"):
		return true // a write-only argument is not compared
	default:
		return slices.ContainsFunc(path, isTrigger) // a change on every run is what the author asked for
	}
}

func isTrigger(name string) bool {
	return slices.Contains([]string{"triggers", "triggers_replace", "keepers", "replace_triggers_external_values", "force_update_tag", "force_update"}, name) ||
		strings.HasSuffix(name, "_trigger") || strings.HasSuffix(name, "_triggers")
}

func alwaysReplaced(pass *analyzer.Pass, b *analyzer.Block) bool {
	by := b.Argument("triggers_replace")
	return by != nil && len(pass.Flow(by).Uses(analyzer.Volatile)) > 0
}

// replacementTriggers returns the resources that a replace_triggered_by names. A
// terraform_data among them exists in order to change.
func replacementTriggers(pass *analyzer.Pass) map[*analyzer.Block]bool {
	triggers := map[*analyzer.Block]bool{}
	for _, b := range pass.Module.Blocks {
		if by := b.Lifecycle("replace_triggered_by"); by != nil {
			for _, ref := range pass.Flow(by.Expr).Uses(analyzer.Ref) {
				triggers[ref.Block] = true
			}
		}
	}
	return triggers
}

// unignored returns the volatile calls that reach a part of the value at path
// which ignore_changes does not cover.
func unignored(value analyzer.Flow, path []string, ignored query.IgnoreList) []analyzer.Source {
	if ignored.Covers(path) {
		return nil
	}
	calls := value.Uses(analyzer.Volatile)
	if len(calls) == 0 || !ignored.CoversPartOf(path) {
		return calls
	}
	if value.Shape() == analyzer.ShapeList {
		return unignored(value.Elem(), path, ignored)
	}
	// Only named fields are judged: a computed key may be the ignored one.
	calls = nil
	for _, name := range value.Fields() {
		calls = append(calls, unignored(value.Field(name), append(slices.Clip(path), name), ignored)...)
	}
	return calls
}
