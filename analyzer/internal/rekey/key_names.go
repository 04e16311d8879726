package rekey

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A namedList is a list that is spelled out, and becomes a map with a name for each element.
type namedList struct {
	repeat.Source
	tuple *hclsyntax.TupleConsExpr
	names []string
}

// name gives each element a name in place of a key, if each has one of its own. The list
// must be spelled out in the module, or by every call of it.
func (k *Keying) name() bool {
	lists := k.ownList()
	if lists == nil {
		lists = k.passedLists()
	}
	for _, list := range lists {
		if list.names = namesOf(list.Source, list.tuple); len(list.names) != len(list.tuple.Exprs) {
			return false
		}
	}
	named := map[value.ID]string{}
	var ids value.Identifier
	for _, m := range k.instances {
		list := cmp.Or(lists[nil], lists[m.Frame.Call])
		elements, _ := k.Reader().Elements(m) // settle has checked them
		if list == nil || len(elements) > len(list.names) {
			return false
		}
		for i, e := range elements {
			if other, taken := named[ids.ID(e.Value)]; e.Value.Secret() || (taken && other != list.names[i]) {
				return false
			}
			named[ids.ID(e.Value)] = list.names[i]
		}
	}
	k.Key, k.lists, k.named = Key{nil}, lists, named
	return true
}

// ownList returns the module's own list of references, if nothing but the members sees it.
func (k *Keying) ownList() map[*analyzer.Block]*namedList {
	reader := k.Reader()
	tuple := reader.References()
	name, defined := reader.Local(reader.Collection)
	switch {
	case tuple == nil:
		return nil
	case analyzer.Unwrap(reader.Collection) == tuple && len(k.Group) == 1:
	case analyzer.Unwrap(defined) != tuple || !within(k.Group, reader.Uses(reader.LocalBlock(name))):
		return nil
	}
	return map[*analyzer.Block]*namedList{nil: {Source: reader.Source, tuple: tuple}}
}

// passedLists returns the list that each call gives the group's variable. The other blocks
// that read the variable join the group, since it changes for all of them.
func (k *Keying) passedLists() map[*analyzer.Block]*namedList {
	reader := k.Reader()
	bound, ok := reader.Whole(reader.Collection, scope.Var)
	if !ok || reader.Form != repeat.List || len(k.frames) == 0 {
		return nil
	}
	variable := reader.Variables[bound.Name]
	fallback, _ := variable.Default.(*hclsyntax.TupleConsExpr)
	ty := variable.Block.Argument("type")
	if (variable.Default != nil && (fallback == nil || len(fallback.Exprs) > 0)) || (ty != nil && repeat.Arguments(ty, 1, "list") == nil) {
		return nil
	}
	lists := map[*analyzer.Block]*namedList{}
	for _, f := range k.frames {
		tuple, spelled := analyzer.Unwrap(f.Argument(bound.Name)).(*hclsyntax.TupleConsExpr)
		switch {
		case f.Parent == nil:
			return nil
		case spelled:
			lists[f.Call] = &namedList{Source: repeat.Source{Module: f.Parent.Module}, tuple: tuple}
		case f.Argument(bound.Name) == nil && fallback != nil:
			lists[f.Call] = &namedList{Source: reader.Source, tuple: fallback}
		default:
			return nil
		}
	}
	g := k.withKin()
	if g == nil || !within(g, reader.Uses(variable.Block)) {
		return nil
	}
	k.Group, k.variable = g, variable
	return lists
}

// withKin returns the group with all that read its collection, or nil if one of those has
// a switch of its own, which the instances were not evaluated with.
func (k *Keying) withKin() repeat.Group {
	g, all := slices.Clone(k.Group), repeat.NewReader(k.Reader().Module, k.instances)
	for _, kin := range all.Kin(k.Reader()) {
		if g.Member(kin.Block) != nil || !kin.Reads {
			continue
		}
		more, err := all.GroupOf(kin.Block)
		if err != nil || slices.ContainsFunc(more, func(rep *repeat.Repetition) bool {
			return rep.Form != repeat.List || (len(rep.Guards) > 0 && repeat.Condition(rep.Guards) != repeat.Condition(k.Reader().Guards))
		}) {
			return nil
		}
		g = append(g, more...)
	}
	return g
}

// within reports whether each of some references lies in a member.
func within(g repeat.Group, uses []repeat.Use) bool {
	return !slices.ContainsFunc(uses, func(use repeat.Use) bool { return g.Member(use.Block) == nil })
}

// nameLists turns each named list into a map, and the variable that takes them.
func (r *rewriter) nameLists() {
	lists := slices.SortedFunc(maps.Values(r.lists), func(a, b *namedList) int { return strings.Compare(a.tuple.Range().String(), b.tuple.Range().String()) })
	for _, list := range lists {
		inline := list.tuple == analyzer.Unwrap(r.Reader().Collection)
		if isDefault := r.variable != nil && list.tuple == r.variable.Default; inline || isDefault {
			continue
		}
		outer := &rewriter{Keying: r.Keying, Source: list.Source}
		outer.replace(list.tuple.Range(), list.asMap())
		r.edits = append(r.edits, outer.edits...)
	}
	if r.variable == nil {
		return
	}
	if ty, ok := r.variable.Block.Argument("type").(*hclsyntax.FunctionCallExpr); ok {
		r.replace(ty.NameRange, "map")
	}
	if r.variable.Default != nil {
		r.replace(r.variable.Default.Range(), "{}")
	}
}

// namesOf returns the different names of a list's elements, short ones if those differ.
func namesOf(s repeat.Source, tuple *hclsyntax.TupleConsExpr) (names []string) {
	for _, qualified := range []bool{false, true} {
		names = nil
		for _, item := range tuple.Exprs {
			if name := nameOf(s, item, qualified); name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		if len(names) == len(tuple.Exprs) {
			break
		}
	}
	return names
}

var word = regexp.MustCompile(`[A-Za-z0-9]+`)

// nameOf names an element after the blocks that it comes from, and after the words
// that it spells out. Qualified adds the attributes and keys that it reads.
func nameOf(s repeat.Source, item hclsyntax.Expression, qualified bool) string {
	var blocks, inputs, words []string
	analyzer.Inspect(item, func(expr hclsyntax.Expression) bool {
		if text, ok := analyzer.KeyName(expr); ok {
			words = append(words, word.FindAllString(text[strings.LastIndexAny(text, "/:")+1:], -1)...)
			return false
		}
		switch bound := s.Bind(expr); bound.Target {
		case scope.Resource, scope.Call:
			labels := bound.Block.Labels
			if !qualified {
				labels = labels[len(labels)-1:]
			}
			blocks = append(blocks, labels...)
			for _, step := range bound.Rest {
				if _, isKey := step.(hcl.TraverseIndex); isKey || (qualified && bound.Target == scope.Call) {
					blocks = append(blocks, word.FindAllString(scope.StepName(step), -1)...)
				}
			}
		case scope.Var, scope.Local:
			inputs = append(inputs, bound.Name)
		default:
		}
		return true
	})
	if len(blocks)+len(words) == 0 {
		return strings.Join(inputs, "_")
	}
	return strings.Join(append(blocks, words...), "_")
}

// asMap returns the map that takes the place of the list.
func (list *namedList) asMap() string {
	if len(list.names) == 0 {
		return "{}"
	}
	values := make([]string, len(list.names))
	for i, item := range list.tuple.Exprs {
		values[i] = list.Text(item.Range())
	}
	return object(list.names, values)
}

// object lays out a map of one entry a line, as the value of an argument.
func object(keys, values []string) string {
	bare := !slices.ContainsFunc(keys, func(key string) bool { return !hclsyntax.ValidIdentifier(key) || slices.Contains(keywords, key) })
	written, width := slices.Clone(keys), 0
	for i, key := range keys {
		if !bare {
			written[i] = addrs.Quote(key)
		}
		width = max(width, utf8.RuneCountInString(written[i]))
	}
	var text strings.Builder
	for i, key := range written {
		fmt.Fprintf(&text, "    %-*s = %s\n", width, key, values[i])
	}
	return "{\n" + text.String() + "  }"
}

var keywords = []string{"for", "null", "true", "false"}
