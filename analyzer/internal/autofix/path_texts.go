package autofix

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// hole stands in a path for a part that is not known. It may hold slashes.
const hole = "\x00"

const (
	// maxSpellings is how many values of one path are told apart, and maxSteps how many
	// expressions are looked at for it. The rest is a hole.
	maxSpellings = 256
	maxSteps     = 5000
)

// spell returns the texts that an expression may have under any inputs. The evaluator
// cannot tell: to it a path with one unknown part is wholly unknown.
func (f *readFinder) spell(expr hclsyntax.Expression) []string {
	f.steps = 0
	return f.texts(f.frame, expr)
}

func (f *readFinder) texts(frame *scope.Frame, expr hclsyntax.Expression) []string {
	f.steps++
	if f.steps > maxSteps || expr == nil {
		return []string{hole}
	}
	if text, ok := analyzer.KeyName(expr); ok {
		return []string{text}
	}
	switch e := analyzer.Unwrap(expr).(type) {
	case *hclsyntax.TemplateExpr:
		return f.join(frame, e.Parts, "")
	case *hclsyntax.ConditionalExpr:
		return f.anyOf(frame, e.TrueResult, e.FalseResult)
	case *hclsyntax.TupleConsExpr:
		return f.anyOf(frame, e.Exprs...)
	case *hclsyntax.ObjectConsExpr:
		var all []string
		for _, item := range e.Items {
			all = union(all, f.texts(frame, item.ValueExpr))
		}
		return all
	case *hclsyntax.IndexExpr:
		return f.texts(frame, e.Collection)
	case *hclsyntax.RelativeTraversalExpr:
		return f.texts(frame, e.Source)
	case *hclsyntax.ForExpr:
		return f.texts(frame, e.ValExpr)
	case *hclsyntax.FunctionCallExpr:
		return f.call(frame, e)
	case *hclsyntax.ScopeTraversalExpr:
		return f.reference(frame, e)
	default:
		return []string{hole}
	}
}

// reference takes a collection for any of the texts in it.
func (f *readFinder) reference(frame *scope.Frame, ref *hclsyntax.ScopeTraversalExpr) []string {
	switch bound := frame.Module.Bind(ref); bound.Target {
	case scope.Path:
		dir := frame.Top().Module.Dir
		if bound.Name == "module" {
			dir = frame.Module.Dir
		}
		return []string{vfs.OSPath(dir)}
	case scope.Local:
		return f.texts(frame, frame.Module.Locals[bound.Name].Expr)
	case scope.Var:
		if arg := frame.Argument(bound.Name); arg != nil {
			return f.texts(frame.Parent, arg)
		}
		all := f.texts(frame, frame.Module.Variables[bound.Name].Default)
		if frame.Parent != nil {
			return all
		}
		for _, file := range f.values {
			for _, a := range file.Attrs {
				if a.Name == bound.Name {
					all = union(all, f.texts(frame, a.Expr))
				}
			}
		}
		return union(all, []string{hole})
	case scope.EachKey, scope.EachValue:
		if each := bound.Block.Attr("for_each"); each != nil {
			return union(f.texts(frame, each.Expr), []string{hole})
		}
	case scope.ForKey, scope.ForValue:
		return union(f.texts(frame, bound.For.CollExpr), []string{hole})
	default:
	}
	return []string{hole}
}

var verb = regexp.MustCompile(`%[^a-z%]*[a-z]`)

func (f *readFinder) call(frame *scope.Frame, e *hclsyntax.FunctionCallExpr) []string {
	if len(e.Args) == 0 {
		return []string{hole}
	}
	text, isText := analyzer.KeyName(e.Args[0])
	list, isList := e.Args[len(e.Args)-1].(*hclsyntax.TupleConsExpr)
	switch e.Name {
	case "abspath", "pathexpand", "tostring", "trimspace", "toset", "tolist", "tomap", "values", "element", "one", "sort", "flatten", "distinct":
		return f.texts(frame, e.Args[0])
	case "try", "coalesce", "lookup", "concat", "merge":
		return f.anyOf(frame, e.Args...)
	case "dirname":
		all := f.texts(frame, e.Args[0])
		for i := range all {
			all[i] = path.Dir(all[i])
		}
		return all
	case "join":
		if isText && isList {
			return f.join(frame, list.Exprs, text)
		}
	case "format":
		if pieces := verb.Split(text, -1); isText && len(pieces) == len(e.Args) {
			all := pieces[:1]
			for i, arg := range e.Args[1:] {
				all = product(product(all, f.texts(frame, arg)), pieces[i+1:i+2])
			}
			return all
		}
	}
	return []string{hole}
}

func (f *readFinder) anyOf(frame *scope.Frame, exprs ...hclsyntax.Expression) []string {
	var all []string
	for _, expr := range exprs {
		all = union(all, f.texts(frame, expr))
	}
	return all
}

func (f *readFinder) join(frame *scope.Frame, parts []hclsyntax.Expression, separator string) []string {
	all := []string{""}
	for i, part := range parts {
		if i > 0 {
			all = product(all, []string{separator})
		}
		all = product(all, f.texts(frame, part))
	}
	return all
}

func union(a, b []string) []string {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
	if len(all) > maxSpellings {
		return []string{hole}
	}
	return all
}

// maxPath is the length past which a text is no path.
const maxPath = 4096

func product(heads, tails []string) []string {
	if len(tails) == 0 || len(heads)*len(tails) > maxSpellings {
		tails = []string{hole}
	}
	var all []string
	for _, head := range heads {
		for _, tail := range tails {
			text := strings.ReplaceAll(head+tail, hole+hole, hole)
			all = append(all, text[:min(len(text), maxPath)])
		}
	}
	return all
}
