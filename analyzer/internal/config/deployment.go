package config

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// A Deployment is one deployment block.
type Deployment struct {
	Name, Workspace string
	// Dir and VarFiles are vfs names, whose links are not resolved.
	Dir      string
	VarFiles []string
	// Vars is the config file, seen as a tfvars file that sets the entries of vars.
	Vars *syntax.File
	Env  map[string]string
}

func (p *parser) deployment(file *syntax.File, b *analyzer.Block) Deployment {
	d := Deployment{Name: b.Labels[0], Vars: &syntax.File{Name: file.Name, Src: file.Src}, Env: map[string]string{}}
	switch {
	case d.Name == "" || strings.Contains(d.Name, "="):
		p.check(b.Header, errors.New("a deployment needs a name, without ="))
	case p.deployments[d.Name]:
		p.check(b.Header, fmt.Errorf("deployment %q has a block already; give each a name of its own", d.Name))
	case b.Attr("dir") == nil:
		p.check(b.Header, errors.New(`a deployment needs dir, the directory where it is applied, such as "." or "infra"`))
	default:
		d.Dir = p.path(path.Dir(file.Name), b.Attr("dir").Expr)
	}
	p.deployments[d.Name] = true
	for _, a := range b.Attrs {
		switch a.Name {
		case "dir":
		case "var_files":
			d.VarFiles = p.paths(d.Dir, a.Expr)
		case "vars":
			d.Vars.Attrs = p.entries(a.Expr)
		case "workspace":
			d.Workspace = p.text(a.Expr)
		case "env":
			for _, entry := range p.entries(a.Expr) {
				d.Env[entry.Name] = p.text(entry.Expr)
			}
		default:
			p.check(a.NameRange, Unknown("key", a.Name, "dir", "var_files", "vars", "workspace", "env"))
		}
	}
	for _, nested := range b.Blocks {
		p.check(nested.Header, fmt.Errorf("unknown block %q; vars and env are written as vars = { ... }", nested.Type))
	}
	return d
}

func (p *parser) path(from string, expr hclsyntax.Expression) string {
	text := strings.ReplaceAll(p.text(expr), `\`, "/")
	if text == "" || path.IsAbs(text) || filepath.IsAbs(text) {
		p.check(expr.Range(), errors.New("the value must be a relative path"))
	}
	return path.Join(from, text)
}

func (p *parser) paths(from string, expr hclsyntax.Expression) []string {
	list, ok := expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		p.check(expr.Range(), errors.New(`the value must be a list of paths, such as ["prod.tfvars"]`))
		return nil
	}
	var names []string
	for _, item := range list.Exprs {
		names = append(names, p.path(from, item))
	}
	return names
}

// entries reads an object whose values are what a tfvars file may hold.
func (p *parser) entries(expr hclsyntax.Expression) []*hclsyntax.Attribute {
	object, ok := expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		p.check(expr.Range(), errors.New(`the value must be an object, such as { stage = "prod" }`))
		return nil
	}
	var attrs []*hclsyntax.Attribute
	seen := map[string]bool{}
	for _, item := range object.Items {
		at := item.KeyExpr.Range()
		name, named := analyzer.KeyName(item.KeyExpr)
		if !named || seen[name] {
			p.check(at, errors.New("each key must be a name of its own"))
		}
		seen[name] = true
		analyzer.Inspect(item.ValueExpr, p.literal)
		attrs = append(attrs, &hclsyntax.Attribute{Name: name, Expr: item.ValueExpr, NameRange: at, SrcRange: hcl.RangeBetween(at, item.ValueExpr.Range())})
	}
	return attrs
}

func (p *parser) literal(expr hclsyntax.Expression) bool {
	switch expr.(type) {
	case *hclsyntax.LiteralValueExpr, *hclsyntax.TemplateExpr, *hclsyntax.UnaryOpExpr,
		*hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr, *hclsyntax.ObjectConsKeyExpr:
		return true
	default:
		p.check(expr.Range(), errors.New("the value must be a literal, as in a tfvars file"))
		return false
	}
}
