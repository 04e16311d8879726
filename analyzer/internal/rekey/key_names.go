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
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// name gives each element of a list of references a name in place of a key, if each
// has one of its own. The list then becomes a map where it is written.
func (k *Keying) name(seen samples) bool {
	reader := k.Reader()
	tuple := reader.References()
	if tuple == nil || !k.onlyUser(tuple) {
		return false
	}
	var names []string
	for _, qualified := range []bool{false, true} {
		names = nil
		for _, item := range tuple.Exprs {
			if name := nameOf(reader.Source, item, qualified); name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		if len(names) == len(tuple.Exprs) {
			break
		}
	}
	named := map[value.ID]string{}
	var ids value.Identifier
	for _, elems := range seen {
		if len(elems) != len(names) {
			return false
		}
		for i, elem := range elems {
			if other, taken := named[ids.ID(elem)]; elem.Secret() || (taken && other != names[i]) {
				return false
			}
			named[ids.ID(elem)] = names[i]
		}
	}
	k.Key, k.names, k.named = Key{nil}, names, named
	return true
}

// onlyUser reports whether nothing but the group's members sees a list.
func (k *Keying) onlyUser(tuple *hclsyntax.TupleConsExpr) bool {
	reader := k.Reader()
	if analyzer.Unwrap(reader.Collection) == tuple {
		return len(k.Group) == 1
	}
	name, list := reader.Local(reader.Collection)
	return analyzer.Unwrap(list) == tuple && !slices.ContainsFunc(reader.LocalUses()[name], func(use hcl.Range) bool {
		return !slices.ContainsFunc(k.Group, func(rep *repeat.Repetition) bool { return syntax.Inside(use, rep.Block.Range) })
	})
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

// namedMap returns the map that takes the place of a list of references.
func (k *Keying) namedMap(s repeat.Source, tuple *hclsyntax.TupleConsExpr) string {
	values := make([]string, len(tuple.Exprs))
	for i, item := range tuple.Exprs {
		values[i] = s.Text(item.Range())
	}
	return object(k.names, values)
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
