package terragrunt

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// ReadsOtherUnits reports whether a file may include or read the file of a unit that is not in
// a parent directory. It evaluates nothing, so it may say yes in vain.
func (r *Reader) ReadsOtherUnits(name string) bool {
	file, err := r.parse(vfs.Resolve(r.Loader.FS, name))
	if err != nil {
		return false // what cannot be read includes nothing
	}
	top := &analyzer.Block{Attrs: file.Attrs, Blocks: file.Blocks}
	return top.Holds(mayReadUnit) || slices.ContainsFunc(top.Nested("include"), func(b *analyzer.Block) bool {
		return b.Attr("path") != nil && mayNameUnit(b.Attr("path").Expr)
	})
}

func mayReadUnit(expr hclsyntax.Expression) bool {
	if reference, ok := expr.(*hclsyntax.ScopeTraversalExpr); ok {
		return namesDependencyInputs(reference.Traversal)
	}
	switch call, ok := expr.(*hclsyntax.FunctionCallExpr); {
	case !ok || len(call.Args) == 0:
		return false
	case call.Name == "read_terragrunt_config":
		return mayNameUnit(call.Args[0])
	case call.Name == "fileexists" || call.Name == "file":
		return path.Base(lastText(call.Args[0])) == UnitFile
	default:
		return call.Name == "fileset"
	}
}

// mayNameUnit reports whether a path may be that of a unit or its file, other than a parent's.
func mayNameUnit(expr hclsyntax.Expression) bool {
	if call, ok := analyzer.Unwrap(expr).(*hclsyntax.FunctionCallExpr); ok && call.Name == "find_in_parent_folders" {
		if len(call.Args) == 0 {
			return false
		}
		name, _ := analyzer.KeyName(call.Args[0])
		return name != UnitFile && slices.ContainsFunc(call.Args, mayNameUnit)
	}
	end := lastText(expr)
	return path.Ext(end) != ".hcl" || path.Base(end) == UnitFile || path.Base(end) == ".hcl"
}

// lastText returns the text that a string ends in, or "".
func lastText(expr hclsyntax.Expression) string {
	if template, ok := analyzer.Unwrap(expr).(*hclsyntax.TemplateExpr); ok && len(template.Parts) > 0 {
		text, _ := analyzer.KeyName(template.Parts[len(template.Parts)-1])
		return text
	}
	return ""
}
