package rekey

import (
	"fmt"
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

// name gives each element a name in place of a key, if each has one of its own. The list
// must be spelled out in the module, or by every call of it.
func (k *Keying) name() bool {
	reader, g := k.Reader(), k.withKin()
	if loop := reader.Loop; reader.Form != repeat.List && (loop == nil || loop.CondExpr != nil || reader.Code(loop.ValExpr) != loop.ValVar) {
		return false
	}
	if g == nil {
		g = k.Group
	}
	lists := k.traceList(g)
	if lists == nil {
		return false
	}
	named := map[value.ID]string{}
	var ids value.Identifier
	for _, m := range k.instances {
		elements, _ := reader.Elements(m) // settle has checked them
		names := lists.namesIn(m)
		if len(elements) > len(names) || len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
			return false
		}
		for i, e := range elements {
			if other, taken := named[ids.ID(e.Value)]; e.Value.Secret() || names[i] == "" || (taken && other != names[i]) {
				return false
			}
			named[ids.ID(e.Value)] = names[i]
		}
	}
	k.Group, k.Key, k.lists, k.named = g, Key{nil}, lists, named
	return true
}

// Named reports whether the keys are names, which no argument of an instance holds.
func (k *Keying) Named() bool { return k.lists != nil }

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
			return rep.Form != k.Reader().Form || (len(rep.Guards) > 0 && repeat.Condition(rep.Guards) != repeat.Condition(k.Reader().Guards))
		}) {
			return nil
		}
		g = append(g, more...)
	}
	return g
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
	_, isObject := analyzer.Unwrap(item).(*hclsyntax.ObjectConsExpr)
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
					blocks = append(blocks, word.FindAllString(s.Text(step.SourceRange()), -1)...)
				}
			}
		case scope.Var, scope.Local:
			inputs = append(inputs, bound.Name)
		default:
		}
		return true
	})
	switch {
	case isObject: // its other fields may be edited
		return strings.Join(blocks, "_")
	case len(blocks)+len(words) == 0:
		return strings.Join(inputs, "_")
	default:
		return strings.Join(append(blocks, words...), "_")
	}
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
