package provider

import (
	"slices"
	"strings"
)

// A Type is a resource type, as it is in the provider versions that a module allows.
// The nil Type is one that the table lacks: every edit of it may replace.
type Type struct {
	name string
	// majors holds a digit for each allowed major version.
	majors string
	root   *member
}

// Of returns the provider that a resource type belongs to by its name, such as "aws".
func Of(typ string) string {
	name, _, _ := strings.Cut(typ, "_")
	return name
}

// ResourceType looks a type up, for a version of its provider or a constraint on it.
// It returns nil for an unknown type. It takes microseconds and keeps nothing, so a
// caller with many instances of a type should keep the result.
func ResourceType(typ, versions string) *Type {
	line, found := findLine(typ)
	if !found {
		return nil
	}
	seen, fields, _ := strings.Cut(line, " ")
	majors := allowedMajors(seen, versions)
	return &Type{typ, majors, parseMembers(fields, majors)}
}

// NeverForces reports whether an argument of a type that the table lacks, or with "" of a module
// that cannot be read, is known to change in place all the same.
func NeverForces(typ, argument string) bool {
	if typ == "helm_release" { // by the provider's source, 2.x and 3.x
		return argument != "name" && argument != "namespace"
	}
	return slices.Contains([]string{"tags", "labels", "description", "comment"}, argument) || strings.HasSuffix(argument, "_tags")
}

// knownInPlan lists the attributes that providers compute from the arguments at once.
var knownInPlan = []string{"tags_all", "effective_labels", "effective_annotations", "terraform_labels"}

// Computed reports whether a top-level attribute that the configuration does not set
// is known only after apply when the object is created or replaced.
func (t *Type) Computed(attr string) bool {
	if t == nil {
		return true
	}
	if m := t.root.members[attr]; m != nil {
		return m.has(computed)
	}
	return !slices.Contains(knownInPlan, attr)
}

// Respells reports whether a state may hold an argument in another spelling than the
// configuration does. The path may lead through blocks and indexes.
func (t *Type) Respells(path string) bool {
	if t == nil {
		return false
	}
	m, name := t.root, t.name
	for step := range strings.SplitSeq(path, ".") {
		if inner := m.members[step]; inner != nil {
			m, name = inner, name+"."+step
		}
	}
	return slices.ContainsFunc([]flag{anyCase, anySpaces, trimmed, finalDot, isJSON, isLink}, m.has) || synonyms[name] != nil
}
