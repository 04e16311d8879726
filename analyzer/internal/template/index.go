package template

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// maxSteps bounds the locals and branches that are followed from one renderer.
const maxSteps = 64

type indexKey struct{}

// An index holds what is known of a module's templates without any values.
type index struct {
	module *scope.Module
	// legacy is set if dollars are counted as in 0.11.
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
	x := &index{module: m, legacy: m.Legacy && mayRunOnLegacy(m), followed: map[hclsyntax.Expression]bool{}}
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
	for i := 0; i < len(todo) && i < maxSteps; i++ {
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
