package template

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

type indexKey struct{}

// An index holds what is known of a module's templates without any values.
type index struct {
	module *scope.Module
	// legacy is set if dollars are counted as in 0.11.
	legacy    bool
	sites     []*site
	arguments []*oddArgument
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
	// guards are those of the expressions around a call.
	guards []guard
	// given holds the variables of the template file that the call stands in, if any.
	given  map[string]hclsyntax.Expression
	leaves []leaf
	// inputs are the variables whose text it renders.
	inputs []leaf
	// cut is set if the search for leaves ended at maxSteps.
	cut bool
}

// A leaf is one thing that a site may render: a string, or the file at a path.
type leaf struct {
	expr   hclsyntax.Expression
	isPath bool
	// guards are the conditions on the way from the site to it.
	guards []guard
	// locals are the names of the local values on the way to it.
	locals []string
}

// An argument is that of a block, or the for_each of a dynamic one.
type argument struct {
	block *analyzer.Block
	name  string
	expr  hclsyntax.Expression
}

// An oddArgument is one whose strings deserve a scan.
type oddArgument struct {
	argument
	once    sync.Once
	scanned *scannedArgument
}

func indexOf(m *scope.Module) *index {
	return scope.Cached(m, indexKey{}, func() *index { return newIndex(m) })
}

// textArguments names the argument that gives each rendering block its text.
var textArguments = map[string]string{"template_file": "template", "template_dir": "source_dir"}

func newIndex(m *scope.Module) *index {
	x := &index{module: m, legacy: countsAsLegacy(m), followed: map[hclsyntax.Expression]bool{}}
	calls := slices.ContainsFunc([]string{"templatefile", "templatestring"}, m.UsesFunction)
	for _, b := range m.Blocks {
		if (b.Type == "data" || b.Type == "resource") && b.Attr(textArguments[b.Labels[0]]) != nil {
			s := &site{block: b, renderer: b.Labels[0], text: b.Attr(textArguments[b.Labels[0]]).Expr}
			if vars := b.Attr("vars"); vars != nil {
				s.vars = vars.Expr
			}
			x.sites = append(x.sites, s)
		}
		if calls {
			eachArgument(b, func(arg argument) {
				x.sites = append(x.sites, findCalls(site{block: arg.block}, arg.expr)...)
			})
		}
	}
	for _, s := range x.sites {
		x.findLeaves(s, x.followed)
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

// findCalls returns a site like around for each call of a renderer in expr.
func findCalls(around site, expr hclsyntax.Expression) []*site {
	var sites []*site
	under := func(guards []guard, caught bool, inner ...hclsyntax.Expression) {
		s := around
		s.guards, s.caught = guards, s.caught || caught
		for _, e := range inner {
			sites = append(sites, findCalls(s, e)...)
		}
	}
	analyzer.Inspect(expr, func(e hclsyntax.Expression) bool {
		guards := around.guards
		switch e := e.(type) {
		case *hclsyntax.ConditionalExpr:
			under(guards, false, e.Condition)
			under(with(guards, e.Condition, isTrue), false, e.TrueResult)
			under(with(guards, e.Condition, isFalse), false, e.FalseResult)
			return false
		case *hclsyntax.ForExpr:
			under(guards, false, e.CollExpr, e.CondExpr)
			guards = with(guards, e.CollExpr, hasElements)
			if e.CondExpr != nil {
				guards = with(guards, e.CondExpr, isTrue)
			}
			under(guards, false, e.KeyExpr, e.ValExpr)
			return false
		case *hclsyntax.FunctionCallExpr:
			if e.Name == "try" || e.Name == "can" {
				for _, arg := range e.Args {
					under(guards, true, arg)
					guards = with(guards, arg, fails)
				}
				return false
			}
			if (e.Name == "templatefile" || e.Name == "templatestring") && len(e.Args) == 2 && !e.ExpandFinal {
				s := around
				s.renderer, s.text, s.vars = e.Name, e.Args[0], e.Args[1]
				sites = append(sites, &s)
			}
		}
		return true
	})
	return sites
}

// findLeaves follows a site's text back, and records in followed the references that it passes.
func (x *index) findLeaves(s *site, followed map[hclsyntax.Expression]bool) {
	todo := []leaf{{expr: s.text, isPath: s.renderer == "templatefile" || s.renderer == "template_dir"}}
	for i := 0; i < len(todo) && i < maxSteps; i++ {
		l := todo[i]
		next := func(expr hclsyntax.Expression) { todo = append(todo, leaf{expr, l.isPath, l.guards, l.locals}) }
		l.expr = analyzer.Unwrap(l.expr)
		if name, value := x.module.Local(l.expr); value != nil {
			followed[l.expr] = true
			l.locals = append(slices.Clip(l.locals), name)
			next(value)
			continue
		}
		switch e := l.expr.(type) {
		case *hclsyntax.ConditionalExpr:
			todo = append(todo,
				leaf{e.TrueResult, l.isPath, with(l.guards, e.Condition, isTrue), l.locals},
				leaf{e.FalseResult, l.isPath, with(l.guards, e.Condition, isFalse), l.locals})
			continue
		case *hclsyntax.FunctionCallExpr:
			if !l.isPath && len(e.Args) == 1 && slices.Contains([]string{"file", "chomp", "trimspace"}, e.Name) {
				l.isPath = e.Name == "file"
				next(e.Args[0])
				continue
			}
		}
		if !l.isPath {
			if bound := x.module.Bind(l.expr); bound.Target == scope.Var && len(bound.Rest) == 0 {
				s.inputs = append(s.inputs, l)
			}
			l.expr = outermostString(todo[i].expr)
		}
		if l.expr != nil {
			s.leaves = append(s.leaves, l)
		}
	}
	s.cut = len(todo) > maxSteps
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
