package rules

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

//go:embed autoscaled-capacity.md
var autoscaledCapacityDoc string

var autoscaledCapacity = &analyzer.Rule{
	Name:     "autoscaled-capacity",
	Doc:      autoscaledCapacityDoc,
	Severity: analyzer.Warning,
	Run: func(pass *analyzer.Pass) {
		reported := map[*analyzer.Block]bool{}
		for _, scaler := range query.Resources(pass, "aws_autoscaling_policy", "aws_autoscaling_schedule", "aws_appautoscaling_target", "aws_ecs_capacity_provider") {
			if query.OffByDefault(pass, scaler) || !scales(pass, scaler) {
				continue
			}
			for _, scaled := range scaledBy(pass, scaler) {
				desired := fixedCapacity(scaled.In, scaled.Block)
				if desired != nil && !reported[scaled.Block] && !query.OffByDefault(scaled.In, scaled.Block) && query.Coexist(pass, scaler, scaled.In, scaled.Block) {
					reported[scaled.Block] = scaled.In == pass
					scaled.In.Report(capacityFinding(scaled, desired, pass.Address(scaler), scaler))
				}
			}
		}
	},
}

// scales reports whether a scaler is set up to change the capacity.
func scales(pass *analyzer.Pass, scaler *analyzer.Block) bool {
	is := func(b *analyzer.Block, name string, want cty.Value) bool {
		return b.Attr(name) != nil && pass.EvalDefaults(b.Argument(name)).RawEquals(want)
	}
	anyIs := func(blocks []*analyzer.Block, name, want string) bool {
		return slices.ContainsFunc(blocks, func(b *analyzer.Block) bool { return is(b, name, cty.StringVal(want)) && !query.OffByDefault(pass, b) })
	}
	if group := scaler.Nested("auto_scaling_group_provider"); len(group) > 0 {
		return anyIs(group[0].Nested("managed_scaling"), "status", "ENABLED")
	}
	if is(scaler, "policy_type", cty.StringVal("PredictiveScaling")) && !anyIs(scaler.Nested("predictive_scaling_configuration"), "mode", "ForecastAndScale") {
		return false // by default it only forecasts
	}
	// With a capacity of -1, a schedule changes only the bounds.
	off := is(scaler, "enabled", cty.False) || is(scaler, "enabled", cty.StringVal("false")) || is(scaler, "desired_capacity", cty.NumberIntVal(-1))
	return !off && !sameBounds(pass, scaler, "min_capacity", "max_capacity")
}

// capacityArguments names the argument that a scaler changes in each type.
var capacityArguments = map[string]string{"aws_autoscaling_group": "desired_capacity", "aws_ecs_service": "desired_count"}

// scaledBy returns the resources that a scaler refers to, or whose name it repeats.
func scaledBy(pass *analyzer.Pass, scaler *analyzer.Block) []analyzer.Source {
	link, typ := scaler.Argument("autoscaling_group_name"), "aws_autoscaling_group"
	if group := scaler.Nested("auto_scaling_group_provider"); len(group) > 0 {
		link = group[0].Argument("auto_scaling_group_arn")
	}
	if link == nil {
		link, typ = scaler.Argument("resource_id"), "aws_ecs_service"
	}
	if link == nil {
		return nil
	}
	found := slices.DeleteFunc(pass.Flow(link).Uses(analyzer.Ref), func(src analyzer.Source) bool {
		// Another attribute, such as a service's cluster, does not say which one is scaled.
		return src.Guarded || query.ResourceType(src.Block) != typ || !slices.Contains([]string{"name", "id", "arn", ""}, src.Attr)
	})
	if len(found) > 0 {
		return found
	}
	for _, b := range query.Resources(pass, typ) {
		if (pass.Same(link, b.Argument("name")) || namesService(pass, link, b)) && query.SameProvider(pass, scaler, pass, b) {
			found = append(found, analyzer.Source{In: pass, Block: b})
		}
	}
	return found
}

// namesService reports whether id is service/CLUSTER/NAME for b. A table or a database may have the same name.
func namesService(pass *analyzer.Pass, id hclsyntax.Expression, b *analyzer.Block) bool {
	cluster, _ := query.KnownString(pass, b.Argument("cluster"))
	prefix := "service/" + cluster[strings.LastIndexByte(cluster, '/')+1:]
	if !query.Spells(pass, id, func(text string) bool { return strings.HasPrefix(text, prefix) }) {
		return false
	}
	if text, known := query.KnownString(pass, id); known {
		name, _ := query.KnownString(pass, b.Argument("name"))
		return strings.HasSuffix(text, "/"+name)
	}
	template, ok := pass.Definition(id).(*hclsyntax.TemplateExpr)
	return ok && pass.Same(template.Parts[len(template.Parts)-1], b.Argument("name"))
}

// fixedCapacity returns the argument with which each apply sets the capacity, or nil.
func fixedCapacity(pass *analyzer.Pass, b *analyzer.Block) *hclsyntax.Attribute {
	desired := b.Attr(capacityArguments[query.ResourceType(b)])
	if desired == nil || pass.MayBeNull(desired.Expr) || query.IgnoresChanges(b, desired.Name) || sameBounds(pass, b, "min_size", "max_size") {
		return nil
	}
	if pass.EvalDefaults(desired.Expr).IsNull() {
		return nil // the tfvars may say so
	}
	if len(pass.Flow(desired.Expr).Uses(analyzer.Ref)) > 0 {
		return nil // it may be today's capacity, read back from AWS
	}
	return desired
}

func sameBounds(pass *analyzer.Pass, b *analyzer.Block, least, most string) bool {
	low, high := b.Argument(least), b.Argument(most)
	if low == nil || high == nil {
		return false
	}
	from, errLow := convert.Convert(pass.EvalDefaults(low), cty.Number)
	to, errHigh := convert.Convert(pass.EvalDefaults(high), cty.Number)
	return pass.Same(low, high) || (errLow == nil && errHigh == nil && from.IsKnown() && from.RawEquals(to))
}

func capacityFinding(scaled analyzer.Source, desired *hclsyntax.Attribute, scalerName string, scaler *analyzer.Block) analyzer.Finding {
	pass, b := scaled.In, scaled.Block
	f := analyzer.Finding{
		Block: b, Range: desired.NameRange, Label: "set again by every apply",
		Trail:   []analyzer.Step{{Range: scaler.Header, Note: "scaled by " + scaler.Address()}},
		Message: fmt.Sprintf("%s sets %s while %s scales it, so each apply undoes the scaling", pass.Address(b), desired.Name, scalerName),
		Hint:    hint.Lines("use the value only to start with", hint.Ignore(pass, b, desired.Name)),
	}
	// A service without desired_count is scaled to zero, but a group keeps its capacity.
	if desired.Name == "desired_capacity" {
		f.Hint = hint.Lines(f.Hint, "or delete desired_capacity; a new group then starts at min_size")
		if hint.Editable(b, desired) {
			f.Fix = &analyzer.Fix{Title: "delete desired_capacity", Edits: []analyzer.Edit{hint.Delete(pass, b, desired)}}
		}
	}
	return f
}
