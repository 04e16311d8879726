package provider

import (
	"slices"
	"strings"
)

// Renewed returns, sorted, the attributes that are known only after apply when an
// object is updated in place with these differences and arguments.
func (t *Type) Renewed(diffs []Difference, after Arguments) []string {
	if t == nil {
		return nil
	}
	var edited []string
	for _, d := range diffs {
		if top, _, _ := strings.Cut(d.Path, "."); d.Doubt != UnknownValue {
			edited = append(edited, top)
		}
	}
	names := renewedByCondition(t.name, edited, after)
	for key, m := range t.root.members {
		name, renews := strings.CutPrefix(key, ">")
		if !renews || !isAbsent(after[name]) {
			continue
		}
		causes := strings.Split(m.preset.Text(), ",")
		if slices.ContainsFunc(edited, func(top string) bool { return causes[0] == "*" || slices.Contains(causes, top) }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// unversioned lists the arguments of a Lambda function that a new version is not made for.
var unversioned = []string{
	"code_signing_config_arn", "publish", "replace_security_groups_on_destroy", "replacement_security_group_ids",
	"reserved_concurrent_executions", "skip_destroy", "tags", "timeouts",
}

// renewedByCondition returns the attributes that an update of top-level members makes
// unknown only when another argument is set.
func renewedByCondition(typ string, edited []string, after Arguments) []string {
	other := func(names ...string) bool {
		return slices.ContainsFunc(edited, func(name string) bool { return !slices.Contains(names, name) })
	}
	on := func(name string) bool { return whenSet(after[name], Replaces, NoChange) == Replaces }
	switch {
	case typ == "aws_lambda_function" && on("publish") && other(unversioned...):
		return []string{"qualified_arn", "qualified_invoke_arn", "version"}
	case typ == "aws_launch_template" && other("description", "default_version", "update_default_version", "timeouts"):
		if on("update_default_version") {
			return []string{"default_version", "latest_version"}
		}
		return []string{"latest_version"}
	default:
		return nil
	}
}
