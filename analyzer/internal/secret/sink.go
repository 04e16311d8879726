package secret

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// A sink is a place that is secret on its face, in an expression or else in a variable.
type sink struct {
	expr     hclsyntax.Expression
	variable *scope.Variable
	part     part
}

type sinks []sink

type sinksKey struct{}

func sinksOf(m *scope.Module) sinks {
	return scope.Cached(m, sinksKey{}, func() sinks {
		var s sinks
		for _, b := range m.Blocks {
			switch b.Type {
			case "variable":
				s.variable(m.Variables[b.Labels[0]])
			case "output":
				if (&scope.Variable{Block: b}).Flag("sensitive", false) {
					// Terraform demands the flag for a value of which any one part is sensitive.
					s = append(s, sink{expr: argument(b, "value"), part: part{named: true}})
				}
			}
			s.arguments(b)
			b.Inspect(s.expression)
		}
		return s
	})
}

func (s *sinks) variable(v *scope.Variable) {
	if v == nil {
		return
	}
	if v.Flag("sensitive", false) || v.Flag("ephemeral", false) {
		*s = append(*s, sink{variable: v})
	} else if name := v.Block.Labels[0]; Name(name) && !isListOfNames(name) {
		*s = append(*s, sink{variable: v, part: part{named: true}})
	}
}

// isListOfNames reports whether a name, though secret, mostly stands for the secrets
// that a module creates or reads. What they hold is found by where it goes.
func isListOfNames(name string) bool {
	parts := words(name)
	return parts[len(parts)-1] == "secrets" && (len(parts) == 1 || !compounds["key"][parts[len(parts)-2]])
}

func (s *sinks) named(name string, expr hclsyntax.Expression) {
	if Name(name) && !isListOfNames(name) {
		*s = append(*s, sink{expr: expr, part: part{named: true}})
	}
}

func (s *sinks) arguments(b *analyzer.Block) {
	for _, a := range b.Attrs {
		switch {
		case a.Name == "secret" && inGoogleResource(b):
			// There it names the secret to use.
		case a.Name == "sensitive_content", payloads[a.Name] && isStore(b):
			*s = append(*s, sink{expr: a.Expr, part: part{named: true}})
		case a.Name == "value" && b.Parent != nil:
			s.setting(argument(b, "name"), a.Expr)
			s.setting(argument(b, "key"), a.Expr)
		default:
			s.named(a.Name, a.Expr)
		}
	}
	for _, nested := range b.Blocks {
		s.arguments(nested)
	}
}

// payloads are the arguments that hold the content of a secret store.
var payloads = set("value values value_wo data data_wo data_json binary_data string_data content content_base64 plaintext plaintext_value encrypted_value payload")

// isStore reports whether a resource or nested block exists to hold a secret.
func isStore(b *analyzer.Block) bool {
	typ := b.Type
	if b.Parent == nil && len(b.Labels) == 2 {
		typ = b.Labels[0]
	}
	if typ == "aws_ssm_parameter" {
		kind, _ := scope.String(b, "type")
		return kind != "String" && kind != "StringList"
	}
	return typ == "aws_kms_ciphertext" || strings.Contains(typ, "secret") || strings.Contains(typ, "sensitive")
}

func inGoogleResource(b *analyzer.Block) bool {
	return strings.HasPrefix(strings.TrimPrefix(b.Address(), "data."), "google_")
}

// setting finds the value in a pair such as { name = "DB_PASSWORD", value = ... }.
func (s *sinks) setting(name, expr hclsyntax.Expression) {
	if text, ok := constant(name); ok {
		s.named(text, expr)
	}
}

func (s *sinks) expression(expr hclsyntax.Expression) bool {
	switch e := expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "sensitive" {
			*s = append(*s, sink{expr: e})
		}
	case *hclsyntax.ObjectConsExpr:
		var label, held hclsyntax.Expression
		for _, item := range e.Items {
			switch name, _ := analyzer.KeyName(item.KeyExpr); name {
			case "name", "key":
				label = item.ValueExpr
			case "value":
				held = item.ValueExpr
			default:
				s.named(name, item.ValueExpr)
			}
		}
		s.setting(label, held)
	}
	return true
}

// sinksInValues returns the sinks in a tfvars file, whose variables need not be declared.
func sinksInValues(file *syntax.File) sinks {
	var s sinks
	for _, a := range file.Attrs {
		s.named(a.Name, a.Expr)
		analyzer.Inspect(a.Expr, s.expression)
	}
	return s
}

func valueFiles(top *scope.Frame) []*syntax.File {
	files := slices.Clone(top.Module.ValueFiles)
	for _, in := range top.Inputs {
		if in.File != nil {
			files = append(files, in.File)
		}
	}
	return files
}
