package scope

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// An Input is one --var-file or --var flag. A later one beats an earlier one, and
// all beat the auto-loaded tfvars files.
type Input struct {
	// File is the parsed file of a --var-file, or nil for a --var.
	File *syntax.File
	// Name and Value are the two sides of a --var.
	Name, Value string
	// Env marks a TF_VAR_ variable, which every tfvars file and flag beats.
	Env bool
	// Expr, if set, stands for a Value that another tool computes. Without a Name it is
	// an unknown that may set any variable.
	Expr hclsyntax.Expression
}

// A Received is the expression for what a variable makes of the Expr of an [Input].
type Received struct {
	hclsyntax.Expression
	Variable *Variable
	// Unnamed is set if the input has no Name.
	Unnamed bool
}

// Given returns the expression that the flags among the inputs give a variable, or
// nil. The range of one from a --var flag has no file name.
func Given(inputs []Input, v *Variable) hclsyntax.Expression { return last(inputs, v, false) }

// FromEnv is like [Given] for the TF_VAR_ variables among the inputs.
func FromEnv(inputs []Input, v *Variable) hclsyntax.Expression { return last(inputs, v, true) }

func last(inputs []Input, v *Variable, env bool) hclsyntax.Expression {
	name := v.Block.Labels[0]
	for _, in := range slices.Backward(inputs) {
		switch {
		case in.Env != env:
		case in.File != nil:
			if expr := assigned(in.File, name); expr != nil {
				return expr
			}
		case in.Expr != nil && (in.Name == name || in.Name == ""):
			return &Received{in.Expr, v, in.Name == ""}
		case in.Name == name:
			return FlagValue(in.Value, v)
		}
	}
	return nil
}

// TakesText reports whether a --var is taken literally, rather than parsed: unless the
// variable declares a type that is not primitive.
func (v *Variable) TakesText() bool { return v.Block.Attr("type") == nil || v.Type().IsPrimitiveType() }

// FlagValue reads a --var as Terraform does.
func FlagValue(text string, v *Variable) hclsyntax.Expression {
	if v.TakesText() {
		return &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text)}
	}
	expr, err := syntax.ParseExpression("", []byte(text))
	if err != nil {
		return &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal}
	}
	return expr
}

// AutoValue returns the expression that the module's auto-loaded tfvars files give
// a variable, or nil.
func (m *Module) AutoValue(v *Variable) hclsyntax.Expression {
	for _, file := range slices.Backward(m.ValueFiles) {
		if expr := assigned(file, v.Block.Labels[0]); expr != nil {
			return expr
		}
	}
	return nil
}

// Declares counts the arguments of a tfvars file that are variables of the module.
func (m *Module) Declares(file *syntax.File) int {
	n := 0
	for _, a := range file.Attrs {
		if m.Variables[a.Name] != nil {
			n++
		}
	}
	return n
}

func assigned(f *syntax.File, name string) hclsyntax.Expression {
	for _, a := range f.Attrs {
		if a.Name == name {
			return a.Expr
		}
	}
	return nil
}
