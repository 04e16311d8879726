package provider

import "slices"

// Inherited lists the arguments that a provider block can give a new object which leaves them out.
// The object then keeps the value, whatever becomes of the provider block.
var Inherited = []string{"region", "project", "zone"}

// Inherits reports whether the type takes one of [Inherited] from the provider block. It does not
// surely if another argument, such as a self link, can imply the value.
func (t *Type) Inherits(argument string) (usually, surely bool) {
	if t == nil || t.root.members[argument] == nil {
		return false, false
	}
	m := t.root.members[argument]
	return m.has(fromProvider) || (m.has(computed) && Of(t.name) == "google"), m.has(fromProvider)
}

// Looks reports whether the answer of a data source may depend on the region of its provider
// block, and whether on its account.
func Looks(data string) (regional, private bool) {
	switch data {
	case "aws_iam_policy_document", "aws_partition", "aws_default_tags":
		return false, false
	case "aws_region", "aws_availability_zones":
		return true, false
	case "aws_caller_identity":
		return false, true
	default:
		return !ResourceType(data, "").Lacks("region"), true
	}
}

// Lacks reports whether the type's objects lie in no such place as an argument of the provider
// block names, as an IAM role lies in no region.
func (t *Type) Lacks(argument string) bool {
	if t == nil || !slices.Contains(Inherited, argument) {
		return false
	}
	newest := ResourceType(t.name, "")
	// From version 6 on, each regional type of AWS has the argument.
	return newest.root.members[argument] == nil && (argument == "zone" || (Of(t.name) == "aws" && newest.majors >= "6"))
}

// TakesDefaultTags reports whether the provider block's default_tags reach the type's objects.
func (t *Type) TakesDefaultTags() bool {
	return t != nil && Of(t.name) == "aws" && t.root.members["tags"] != nil && t.root.members["tags"].kind == kindMap
}
