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

// maxSteps bounds the locals and branches that are followed from one renderer.
const maxSteps = 64

type indexKey struct{}

// An index holds what is known of a module's templates without any values.
type index struct {
	module *scope.Module
	// legacy is set if dollars are counted as in 0.11. Early versions of 0.12 still
	// allowed some of that dialect's style, but not its escapes.
	legacy    bool
	sites     []*site
	arguments []*argument
	// followed holds the references to locals that lead from a renderer to its text.
	followed map[hclsyntax.Expression]bool
}

// A site is a call or block that renders a template.
type site struct {
	block    *analyzer.Block
	renderer string
	// vars is nil if the variables are written as blocks, or not at all.
	text, vars hclsyntax.Expression
	// caught is set inside try or can.
	caught bool
	leaves []leaf
}

// A leaf is one thing that a site may render: a string, or the file at a path.
type leaf struct {
	expr   hclsyntax.Expression
	isPath bool
	// locals are the names of the local values on the way to it.
	locals []string
}

// An argument is one whose strings deserve a scan.
type argument struct {
	block *analyzer.Block
	name  string
	expr  hclsyntax.Expression
}

func newIndex(m *scope.Module) *index {
	x := &index{module: m, legacy: m.Legacy && !syntax.UsesModernSyntax(m.Files), followed: map[hclsyntax.Expression]bool{}}
	calls := slices.ContainsFunc([]string{"templatefile", "templatestring", "core::templatefile", "core::templatestring"}, m.UsesFunction)
	for _, b := range m.Blocks {
		if (b.Type == "data" || b.Type == "resource") && b.Labels[0] == "template_file" && b.Attr("template") != nil {
			s := &site{block: b, renderer: "template_file", text: b.Attr("template").Expr}
			if vars := b.Attr("vars"); vars != nil {
				s.vars = vars.Expr
			}
			x.addSite(s)
		}
		if calls {
			eachArgument(b, func(arg argument) { x.findCalls(arg.block, arg.expr, false) })
		}
	}
	x.findArguments()
	return x
}

func eachArgument(b *analyzer.Block, visit func(argument)) {
	if b.Repeat != nil {
		visit(argument{b, "for_each", b.Repeat})
	}
	for _, a := range b.Attrs {
		visit(argument{b, a.Name, a.Expr})
	}
	for _, n := range b.Blocks {
		eachArgument(n, visit)
	}
}

func (x *index) findCalls(b *analyzer.Block, expr hclsyntax.Expression, caught bool) {
	analyzer.Inspect(expr, func(e hclsyntax.Expression) bool {
		call, ok := e.(*hclsyntax.FunctionCallExpr)
		if !ok {
			return true
		}
		switch name := strings.TrimPrefix(call.Name, "core::"); {
		case (name == "try" || name == "can") && !caught:
			for _, arg := range call.Args {
				x.findCalls(b, arg, true)
			}
			return false
		case (name == "templatefile" || name == "templatestring") && len(call.Args) == 2 && !call.ExpandFinal:
			x.addSite(&site{block: b, renderer: name, text: call.Args[0], vars: call.Args[1], caught: caught})
		}
		return true
	})
}

func (x *index) addSite(s *site) {
	x.sites = append(x.sites, s)
	todo := []leaf{{expr: s.text, isPath: s.renderer == "templatefile"}}
	for i := 0; i < min(len(todo), maxSteps); i++ {
		l := todo[i]
		next := func(expr hclsyntax.Expression) { todo = append(todo, leaf{expr, l.isPath, l.locals}) }
		l.expr = unwrap(l.expr)
		if name, value := x.local(l.expr); value != nil {
			x.followed[l.expr] = true
			l.locals = append(slices.Clip(l.locals), name)
			next(value)
			continue
		}
		switch e := l.expr.(type) {
		case *hclsyntax.ConditionalExpr:
			next(e.TrueResult)
			next(e.FalseResult)
			continue
		case *hclsyntax.FunctionCallExpr:
			if !l.isPath && len(e.Args) == 1 && slices.Contains([]string{"file", "chomp", "trimspace"}, e.Name) {
				l.isPath = e.Name == "file"
				next(e.Args[0])
				continue
			}
		}
		if !l.isPath {
			l.expr = outermostString(todo[i].expr)
		}
		if l.expr != nil {
			s.leaves = append(s.leaves, l)
		}
	}
}

// outermostString returns the string that expr is, or nil.
func outermostString(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return outermostString(e.Expression)
	case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr:
		return expr
	default:
		return nil
	}
}

// unwrap removes parentheses, and the "${...}" that 0.11 needs around everything.
func unwrap(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return unwrap(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return unwrap(e.Wrapped)
	default:
		return expr
	}
}

// local returns the name and definition of the local value that expr is, or nil.
func (x *index) local(expr hclsyntax.Expression) (string, hclsyntax.Expression) {
	if bound := x.module.Bind(expr); bound.Target == scope.Local && len(bound.Rest) == 0 {
		return bound.Name, x.module.Locals[bound.Name].Expr
	}
	return "", nil
}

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
			odd = odd || namesNothing(x.module, e.Traversal) && x.module.Bind(e).Target == scope.Unbound
		case *hclsyntax.ObjectConsKeyExpr: // Inspect does not enter one that is all text
			name, _ := analyzer.KeyName(e)
			odd = odd || oddText(name)
		case *hclsyntax.TemplateWrapExpr:
			odd = odd || given[e]
		case *hclsyntax.TemplateExpr:
			odd = odd || given[e] || slices.ContainsFunc(e.Parts, oddPart)
		}
		return !odd
	}
	for _, b := range x.module.Blocks {
		eachArgument(b, func(arg argument) {
			odd = false
			// Type constraints and the like are full of bare names, but hold no string.
			if analyzer.Inspect(arg.expr, visit); odd && x.holdsSign(arg.expr.Range()) {
				x.arguments = append(x.arguments, &arg)
			}
		})
	}
}

func (x *index) holdsSign(at hcl.Range) bool {
	f := x.module.File(at.Filename)
	return f != nil && bytes.ContainsAny(at.SliceBytes(f.Src), "$%")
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
