package eval

import (
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// The operations, other than functions, that unknowns are derived by.
const (
	OpConditional = "?"
	OpForList     = "for list"
	OpForObject   = "for object"
	opDefaults    = "defaults"
)

// OpInstances derives the instances of a block from a count or for_each that is not known.
const OpInstances = "instances"

// MayHavePositionalKeys reports whether for_each may have a key that is, or holds, a
// position in a list, even if its value is unknown.
func (x *Expansion) MayHavePositionalKeys() bool {
	seen := map[*value.Value]bool{}
	var search func(v *value.Value) bool
	search = func(v *value.Value) bool {
		if !v.Positional() || seen[v] {
			return false
		}
		seen[v] = true
		switch op, args := v.Derivation(); {
		case v.IsMapping():
			return slices.ContainsFunc(v.Keys(), search)
		case v.IsCollection():
			return slices.ContainsFunc(v.Elems(), search)
		case op == OpForList || op == OpForObject || op == OpInstances || op == "zipmap":
			return search(args[0])
		default:
			return !keepsKeys(op) || slices.ContainsFunc(args, search)
		}
	}
	return search(x.Value)
}

// keepsKeys reports whether an operation only passes on its operands' keys or elements.
func keepsKeys(op string) bool {
	return slices.Contains([]string{
		OpConditional, opDefaults, "coalesce", "compact", "concat", "distinct", "flatten", "keys", "merge", "merge...", "tolist", "tomap", "toset", "try",
	}, op)
}

// mayBeList reports whether an unknown collection may be one whose keys are positions.
func mayBeList(v *value.Value) bool {
	ty := v.Type()
	op, args := v.Derivation()
	if op == OpConditional && len(args) == 3 && (args[1].IsMapping() || args[2].IsMapping()) {
		return false
	}
	return !ty.IsMapType() && !ty.IsObjectType() && !ty.IsSetType() &&
		!slices.Contains([]string{OpForObject, "merge", "merge...", "object", "transpose", "zipmap"}, op)
}
