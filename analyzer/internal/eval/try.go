package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An attempt is one evaluation of an outermost call of try or can.
type attempt struct {
	// older is set to evaluate as Terraform 1.11 does, and disputed once that matters.
	older, disputed bool
}

// Catching implements [funcs.Host].
func (e *env) Catching() bool { return e.attempt != nil }

// failsInOlderVersions is asked where only the newer versions succeed. It reports whether
// to fail.
func (e *env) failsInOlderVersions() bool {
	if e.attempt == nil {
		return false
	}
	e.attempt.disputed = true
	return e.attempt.older
}

// catch applies try or can. The result is unknown if it depends on the tool's version.
func (e *env) catch(apply func(*env, []hclsyntax.Expression) *value.Value, args []hclsyntax.Expression) *value.Value {
	if e.Catching() {
		return apply(e, args)
	}
	inner := *e
	inner.attempt = &attempt{}
	newer := apply(&inner, args)
	if !inner.attempt.disputed {
		return newer
	}
	inner.attempt.older = true
	older := apply(&inner, args)
	if same, _ := value.Equal(newer, older); same || older.Failed() {
		return newer
	}
	return value.Derive("try", value.NewUnknown(value.Cause{Reason: value.Opaque, Name: "the version of Terraform or OpenTofu"}), newer, older)
}

func (e *env) try(args []hclsyntax.Expression) *value.Value {
	var candidates []*value.Value
	for _, arg := range args {
		v := e.eval(arg)
		if v.Failed() {
			continue
		}
		sure := e.succeeds(arg, v) || e.isPresent(v)
		if sure && len(candidates) == 0 {
			return v
		}
		candidates = append(candidates, v)
		if sure || e.checking {
			break
		}
	}
	if len(candidates) == 0 {
		return value.Fail("every argument of try is an error")
	}
	return value.Derive("try", candidates...)
}

func (e *env) can(args []hclsyntax.Expression) *value.Value {
	if len(args) != 1 {
		return value.Fail("wrong number of arguments for can")
	}
	v := e.eval(args[0])
	if v.Failed() || e.succeeds(args[0], v) {
		return value.Truth(!v.Failed()).SensitiveIf(v.Sensitive())
	}
	return value.Derive("can", v).Typed(cty.Bool)
}

// succeeds reports whether an expression that gave v cannot turn into an error once
// its unknowns are known. A lookup that found something cannot, whatever it found.
func (e *env) succeeds(expr hclsyntax.Expression, v *value.Value) bool {
	switch expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr:
		return v.Kind() != value.Unknown || v.IsHandle()
	default:
		return v.Known() || (v == e.answer && v.Kind() != value.Unknown)
	}
}
