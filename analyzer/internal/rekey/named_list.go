package rekey

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A namedList is a list that becomes a map with a name for each element.
type namedList struct {
	repeat.Source
	expr hclsyntax.Expression
	form listForm
	// names are set if the elements are the same wherever the module is used.
	names []string
	// parts are the lists that it is made of, and calls has for a variable the call that gives each.
	parts []*namedList
	calls []*analyzer.Block
	// declared is the local value or the variable that expr names.
	declared *analyzer.Block
}

type listForm int

const (
	spelledOut  listForm = iota // [a, b]
	joined                      // concat(a, b)
	switched                    // on ? a : []
	localMap                    // a local value, which becomes a map
	localList                   // one that others read too, and so stays a list
	variableMap                 // a variable that calls set, which becomes a map
	inputList                   // a root's variable, whose strings are their own names
)

// A listTracer follows a list back to where its elements are spelled out.
type listTracer struct {
	*Keying
	// kept holds the local values and variables that must stay lists.
	kept map[*analyzer.Block]bool
	// met counts the references that were followed.
	met int
}

// traceList returns the collection of a group as a named list, or nil. All that it changes
// is read by nothing else.
func (k *Keying) traceList(g repeat.Group) *namedList {
	t := listTracer{Keying: k, kept: map[*analyzer.Block]bool{}}
	for {
		t.met = 0
		list := t.trace(k.Reader().Source, k.Reader().Collection, true)
		if list == nil {
			return nil
		}
		changed, kept := list.changed(), len(t.kept)
		for _, part := range changed {
			elsewhere := func(use repeat.Use) bool {
				return g.Member(use.Block) == nil && !slices.ContainsFunc(changed, func(other *namedList) bool { return other.expr.Range() == use.Range })
			}
			if part.declared != nil && part.form != localList && slices.ContainsFunc(part.Uses(part.declared), elsewhere) {
				t.kept[part.declared] = true
			}
		}
		if len(t.kept) == kept {
			return list
		}
	}
}

// trace returns nil for an expression whose elements have no names. Only the whole list may
// have a switch: one in a part would move the elements that follow it.
func (t *listTracer) trace(s repeat.Source, expr hclsyntax.Expression, whole bool) *namedList {
	list := &namedList{Source: s, expr: analyzer.Unwrap(expr)}
	switch e := list.expr.(type) {
	case *hclsyntax.TupleConsExpr:
		list.names = namesOf(s, e)
		if len(list.names) != len(e.Exprs) {
			return nil
		}
		return list
	case *hclsyntax.FunctionCallExpr:
		if e.Name != "concat" || e.ExpandFinal {
			return nil
		}
		list.form = joined
		for _, arg := range e.Args {
			list.parts = append(list.parts, t.trace(s, arg, false))
		}
	case *hclsyntax.ConditionalExpr:
		if !whole || (!s.IsEmpty(e.TrueResult) && !s.IsEmpty(e.FalseResult)) {
			return nil
		}
		list.form, list.parts = switched, []*namedList{t.trace(s, e.TrueResult, whole), t.trace(s, e.FalseResult, whole)}
	default:
		if !t.traceReference(list, whole) {
			return nil
		}
	}
	if slices.Contains(list.parts, nil) {
		return nil
	}
	if !list.varies() {
		list.names = list.namesIn(nil)
	} else if list.form == localList {
		return nil
	}
	return list
}

// maxListParts bounds the references that one list is followed through, which also ends a cycle.
const maxListParts = 2000

func (t *listTracer) traceReference(list *namedList, whole bool) bool {
	t.met++
	bound, ok := list.Whole(list.expr, scope.Local, scope.Var)
	if !ok || t.met > maxListParts {
		return false
	}
	if bound.Target == scope.Local {
		list.form, list.declared = localMap, list.LocalBlock(bound.Name)
		if t.kept[list.declared] {
			list.form, whole = localList, false
		}
		list.parts = []*namedList{t.trace(list.Source, list.Locals[bound.Name].Expr, whole)}
		return true
	}
	variable, frames := list.Variables[bound.Name], t.framesOf(list.Module)
	if len(frames) == 0 || slices.ContainsFunc(frames, func(f *scope.Frame) bool { return f.Parent == nil }) {
		list.form = inputList
		return !t.invented && !t.sampled && !slices.ContainsFunc(frames, func(f *scope.Frame) bool { return f.Parent != nil })
	}
	if t.kept[variable.Block] || (t.sampled && list.Module != t.Reader().Module) { // a hint has not seen that module's callers
		return false
	}
	if ty := variable.Block.Argument("type"); (ty != nil && repeat.Arguments(ty, 1, "list") == nil) || (variable.Default != nil && list.Code(variable.Default) != "[]") {
		return false
	}
	list.form, list.declared = variableMap, variable.Block
	for _, f := range frames {
		if given := f.Argument(bound.Name); given != nil && !slices.Contains(list.calls, f.Call) {
			part := t.trace(repeat.Source{Module: f.Parent.Module}, given, whole)
			list.calls, list.parts = append(list.calls, f.Call), append(list.parts, part)
		}
	}
	return true
}

// framesOf returns the frames of the group's module, or of one that leads to it.
func (k *Keying) framesOf(m *scope.Module) []*scope.Frame {
	var found []*scope.Frame
	for _, f := range k.frames {
		for ; f != nil; f = f.Parent {
			if f.Module == m {
				found = append(found, f)
			}
		}
	}
	return found
}

// varies reports whether the elements depend on a variable.
func (list *namedList) varies() bool {
	return list.form == variableMap || list.form == inputList || slices.ContainsFunc(list.parts, (*namedList).varies)
}

// namesIn returns the names of the elements in an instance of the list's module, in their order.
// One that has none gets "".
func (list *namedList) namesIn(m *eval.Module) []string {
	names := []string{}
	switch list.form {
	case spelledOut:
		names = append(names, list.names...)
	case inputList:
		for _, elem := range m.Value(list.expr).Value.Elems() {
			names = append(names, "")
			if elem.Kind() == value.String && !elem.Sensitive() {
				names[len(names)-1] = elem.Text()
			}
		}
	case variableMap:
		if i := slices.Index(list.calls, m.Frame.Call); i >= 0 {
			return list.parts[i].namesIn(m.Call.Expansion.Module)
		}
	default:
		for _, part := range list.parts {
			names = append(names, part.namesIn(m)...)
		}
	}
	return names
}

// changed returns the list and those of its parts that become maps.
func (list *namedList) changed() []*namedList {
	all := []*namedList{list}
	if list.form != localList {
		for _, part := range list.parts {
			all = append(all, part.changed()...)
		}
	}
	return all
}

// definitions returns the values of local values and the arguments of calls that become maps.
func (list *namedList) definitions() []*namedList {
	var all []*namedList
	for _, named := range list.changed() {
		for _, part := range named.parts {
			same := func(other *namedList) bool { return other.expr == part.expr }
			if (named.form == localMap || named.form == variableMap) && !slices.ContainsFunc(all, same) {
				all = append(all, part)
			}
		}
	}
	return all
}

// variables returns the variables that become maps, each once.
func (k *Keying) variables() []*analyzer.Block {
	if k.lists == nil {
		return nil
	}
	var all []*analyzer.Block
	for _, named := range k.lists.changed() {
		if named.form == variableMap && !slices.Contains(all, named.declared) {
			all = append(all, named.declared)
		}
	}
	return all
}

// asMap returns the expression that takes the place of the list.
func (list *namedList) asMap() string {
	var parts []string
	for _, part := range list.parts {
		parts = append(parts, part.asMap())
	}
	switch e := list.expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, item := range e.Exprs {
			parts = append(parts, list.Text(item.Range()))
		}
		if parts == nil {
			return "{}"
		}
		return object(list.names, parts)
	case *hclsyntax.FunctionCallExpr:
		return "merge(" + strings.Join(parts, ", ") + ")"
	case *hclsyntax.ConditionalExpr:
		return list.Text(e.Condition.Range()) + " ? " + parts[0] + " : " + parts[1]
	}
	switch code := list.Code(list.expr); list.form {
	case localList:
		return "zipmap(" + list.namesText() + ", " + code + ")"
	case inputList:
		symbol := elementName(code)
		if symbol == "" || slices.Contains(reserved, symbol) {
			symbol = "item"
		}
		return "{ for " + symbol + " in " + code + " : " + symbol + " => " + symbol + " }"
	default:
		return code
	}
}

// namesText spells out the names as a list, which is empty where this one is.
func (list *namedList) namesText() string {
	if e, ok := list.expr.(*hclsyntax.ConditionalExpr); ok {
		return "(" + list.Text(e.Condition.Range()) + " ? " + list.parts[0].namesText() + " : " + list.parts[1].namesText() + ")"
	}
	if list.form == localMap {
		return list.parts[0].namesText()
	}
	quoted := make([]string, len(list.names))
	for i, name := range list.names {
		quoted[i] = addrs.Quote(name)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// nameLists turns each named list into a map, and the variables that take them.
func (r *rewriter) nameLists() {
	if r.lists == nil {
		return
	}
	for _, list := range r.lists.definitions() {
		if text := list.asMap(); text != list.Code(list.expr) {
			outer := &rewriter{Keying: r.Keying, Source: list.Source}
			outer.replace(list.expr.Range(), text)
			r.edits = append(r.edits, outer.edits...)
		}
	}
	for _, variable := range r.variables() {
		if ty, ok := variable.Argument("type").(*hclsyntax.FunctionCallExpr); ok {
			r.edits = append(r.edits, analyzer.Edit{Range: ty.NameRange, Text: "map"})
		}
		if fallback := variable.Argument("default"); fallback != nil {
			r.edits = append(r.edits, analyzer.Edit{Range: fallback.Range(), Text: "{}"})
		}
	}
}
