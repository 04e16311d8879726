package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/secret"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// Secrets returns those of the root that m lies below. They include the keys that
// are not printable, of each instance that has been made so far.
func (m *Module) Secrets() *secret.Set { return m.run.secretsOf(m.Frame) }

// Secrets returns those of the top module of a frame. They include the strings that
// are not printable, of each value that [Evaluator.Value] has returned so far.
func (e *Evaluator) Secrets(frame *scope.Frame) *secret.Set { return e.run.secretsOf(frame) }

func (r *run) secretsOf(frame *scope.Frame) *secret.Set {
	if r.secrets == nil {
		r.secrets = secret.New(frame.Top())
	}
	return r.secrets
}

// marked evaluates a node, and marks what arises there that is secret or private.
// Rules get no marks, so for them the secrets are not traced until there is a finding.
func (e *env) marked(expr hclsyntax.Expression) *value.Value {
	secrets, outer := e.module.Secrets(), e.readPrivate
	e.readPrivate = false
	v := e.overridden(expr)
	private := e.readPrivate
	e.readPrivate = outer

	switch x := expr.(type) {
	case *hclsyntax.LiteralValueExpr, *hclsyntax.ObjectConsKeyExpr:
		private = secrets.Private(expr.Range().Filename)
	case *hclsyntax.FunctionCallExpr:
		if funcs.IsDecoder(x.Name) {
			v = secret.MarkFields(v)
		}
	case *hclsyntax.TemplateExpr:
	default:
		return v
	}
	if private {
		v = v.Private()
	}
	if e.checking {
		return v
	}
	return secrets.Mark(expr, v)
}

// markedInput marks a variable of the top module, whose value need not be written in a file.
func (m *Module) markedInput(variable *scope.Variable, v *value.Value) *value.Value {
	if m.Call != nil || v.Kind() == value.Unknown {
		return v
	}
	return m.Secrets().Mark(variable, secret.MarkFields(v))
}
