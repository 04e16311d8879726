package template

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// findArguments picks from the tree the few arguments whose source is scanned again.
func (x *index) findArguments() {
	given := map[hclsyntax.Expression]bool{}
	for _, s := range x.sites {
		for _, l := range s.leaves {
			given[l.expr] = !l.isPath
		}
	}
	var odd bool
	visit := func(e hclsyntax.Expression) bool {
		switch e := e.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			odd = odd || (namesNothing(x.module, e.Traversal) && x.module.Bind(e).Target == scope.Unbound)
		case *hclsyntax.ObjectConsKeyExpr: // Inspect does not enter one that is all text
			name, _ := analyzer.KeyName(e)
			odd = odd || oddText(name)
		case *hclsyntax.TemplateWrapExpr:
			odd = odd || given[e] || oddPart(e.Wrapped)
		case *hclsyntax.FunctionCallExpr:
			odd = odd || syntax.IsForeignFunction(e.Name)
		case *hclsyntax.TemplateExpr:
			odd = odd || given[e] || slices.ContainsFunc(e.Parts, oddPart)
		}
		return !odd
	}
	var file *syntax.File
	for _, b := range x.module.Blocks {
		eachArgument(b, func(arg argument) {
			at := arg.expr.Range()
			if file == nil || file.Name != at.Filename {
				file = x.module.File(at.Filename)
			}
			if file == nil || !holdsSign(at.SliceBytes(file.Src)) {
				return
			}
			odd = false
			if analyzer.Inspect(arg.expr, visit); odd {
				x.arguments = append(x.arguments, &oddArgument{argument: arg})
			}
		})
	}
}

func holdsSign(text []byte) bool {
	return bytes.IndexByte(text, '$') >= 0 || bytes.IndexByte(text, '%') >= 0
}

func oddPart(part hclsyntax.Expression) bool {
	lit, ok := part.(*hclsyntax.LiteralValueExpr)
	if !ok || lit.Val.Type() != cty.String {
		return ok && lit.Val.Type() == cty.Number
	}
	return oddText(lit.Val.AsString())
}

func oddText(text string) bool {
	return strings.Contains(text, "$$") || strings.Contains(text, "${") || strings.Contains(text, "%{")
}

// namesNothing reports whether a reference cannot be one of the configuration,
// unless it is to a symbol. One that is merely not declared is a slip of another kind.
func namesNothing(m *scope.Module, ref hcl.Traversal) bool {
	root := ref.RootName()
	if len(ref) == 1 {
		return root != "each" && root != "self"
	}
	switch root {
	case "var", "local", "module", "data", "each", "count", "self", "path", "terraform", "tofu", "resource", "ephemeral", "action", "list":
		return false
	}
	if _, dotted := ref[1].(hcl.TraverseAttr); !dotted {
		return !declared(m, ref)
	}
	// A resource type is in lower case, and starts with its provider and an underscore.
	resourceLike := root == strings.ToLower(root) && (strings.Contains(root, "_") || m.Partial)
	return !resourceLike && !declared(m, ref)
}

// declared reports whether a reference names something that the module declares.
func declared(m *scope.Module, ref hcl.Traversal) bool {
	switch bound := m.Bind(&hclsyntax.ScopeTraversalExpr{Traversal: ref}); bound.Target {
	case scope.Path:
		return bound.Name == "module" || bound.Name == "root" || bound.Name == "cwd"
	case scope.Terraform:
		return bound.Name == "workspace"
	default:
		return bound.Target != scope.Unbound
	}
}
