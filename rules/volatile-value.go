package rules

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

//go:embed volatile-value.md
var volatileValueDoc string

var volatileValue = &analyzer.Rule{
	Name:     "volatile-value",
	Doc:      volatileValueDoc,
	Severity: analyzer.Warning,
	Run: func(pass *analyzer.Pass) {
		if !slices.ContainsFunc([]string{"timestamp", "plantimestamp", "uuid", "bcrypt"}, pass.MayCall) {
			return
		}
		triggers := replacementTriggers(pass)
		for _, b := range pass.Module.Blocks {
			// A local call is checked in its frame, and a remote one may ignore the value.
			if b.Type == "resource" && !triggers[b] || b.Type == "provider" {
				checkVolatile(pass, b)
			}
		}
	},
}

func checkVolatile(pass *analyzer.Pass, b *analyzer.Block) {
	ignored := ignoredChanges(b)
	var reported []hclsyntax.Expression
	eachArgument(b, func(in *analyzer.Block, attr *hclsyntax.Attribute) {
		path := argumentPath(in, attr.Name)
		if !planned(in) || harmlessVolatile(b, path) {
			return
		}
		for _, call := range unignored(pass.Flow(attr.Expr), path, ignored) {
			if slices.Contains(reported, call.Expr) {
				continue
			}
			reported = append(reported, call.Expr)
			f := analyzer.Finding{Block: b, Range: attr.Expr.Range(), Trail: call.Trail}
			if inside(call.Expr.Range(), f.Range) {
				f.Range, f.Label = call.Expr.Range(), "new on every run"
			}
			function := call.Expr.(*hclsyntax.FunctionCallExpr).Name
			f.Message = fmt.Sprintf("%s() reaches %s of %s, so every plan shows a change", function, strings.Join(path, "."), b.Address())
			f.Hint = volatileHint(pass, in, attr, call)
			pass.Report(f)
		}
	})
}

func harmlessVolatile(b *analyzer.Block, path []string) bool {
	name := path[len(path)-1]
	switch {
	case b.Type == "provider":
		return path[0] != "default_tags" && path[0] != "default_labels" // the rest is never stored
	case name == "count" || name == "for_each" || name == "depends_on":
		return true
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

// replacementTriggers returns the terraform_data resources that a
// replace_triggered_by names. They exist in order to change.
func replacementTriggers(pass *analyzer.Pass) map[*analyzer.Block]bool {
	triggers := map[*analyzer.Block]bool{}
	for _, b := range pass.Module.Blocks {
		for _, lifecycle := range b.Nested("lifecycle") {
			if by := lifecycle.Attr("replace_triggered_by"); by != nil {
				for _, ref := range pass.Flow(by.Expr).Uses(analyzer.Ref) {
					triggers[ref.Block] = ref.Block.Labels[0] == "terraform_data"
				}
			}
		}
	}
	return triggers
}

// unignored returns the volatile calls that reach a part of the value at path
// which ignore_changes does not cover.
func unignored(value analyzer.Flow, path []string, ignored ignoreList) []analyzer.Source {
	if ignored.covers(path) {
		return nil
	}
	calls := value.Uses(analyzer.Volatile)
	if len(calls) == 0 || !ignored.coversPartOf(path) {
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

func volatileHint(pass *analyzer.Pass, in *analyzer.Block, attr *hclsyntax.Attribute, call analyzer.Source) string {
	b := in
	for b.Parent != nil {
		b = b.Parent
	}
	var hints []string
	name := b.Labels[len(b.Labels)-1]
	switch function := call.Expr.(*hclsyntax.FunctionCallExpr).Name; function {
	case "uuid":
		hints = append(hints, storedValueHint(pass, attr, call, "random_uuid", name, "result"))
	case "timestamp", "plantimestamp":
		hints = append(hints, storedValueHint(pass, attr, call, "time_static", name, "rfc3339"))
	default:
		if b.Type == "provider" {
			hints = append(hints, "compute the hash once, outside Terraform, and pass it in as a variable")
		}
	}
	if b.Type == "resource" {
		target := argumentPath(in, attr.Name)[0]
		if fields := volatileFields(pass.Flow(attr.Expr)); in == b && len(fields) == 1 {
			target += fmt.Sprintf("[%q]", fields[0])
		}
		list := append(ignoredTexts(pass, b), target)
		hints = append(hints, "keep the first value, and with it ignore every later change there\n  lifecycle { ignore_changes = ["+strings.Join(list, ", ")+"] }")
	}
	return strings.Join(hints, "\nor ")
}

func volatileFields(value analyzer.Flow) []string {
	return slices.DeleteFunc(value.Fields(), func(name string) bool {
		return len(value.Field(name).Uses(analyzer.Volatile)) == 0
	})
}

// storedValueHint proposes a resource that draws the value once and keeps it.
func storedValueHint(pass *analyzer.Pass, attr *hclsyntax.Attribute, call analyzer.Source, typ, name, result string) string {
	stored := typ + "." + name + "." + result
	declare := fmt.Sprintf("\n  resource %q %q {}", typ, name)
	value := rewrite(pass, attr.Expr, func(e hclsyntax.Expression) string {
		if e == call.Expr {
			return stored
		}
		return ""
	})
	if !strings.Contains(value, stored) || strings.Contains(value, "\n") {
		return "store the value once, and write " + stored + " in place of " + quote(call.In, call.Expr) + declare
	}
	return "store the value once" + declare + codeLines(assignment{attr.Name, value})
}
