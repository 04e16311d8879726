package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// maxHintBlocks bounds the inline blocks that one hint converts or one trail lists.
const maxHintBlocks = 20

// andLikewise ends a hint that converts only the first of so many blocks.
func andLikewise(blocks int) string {
	if blocks <= maxHintBlocks {
		return ""
	}
	return fmt.Sprintf("  # and likewise for the other %d", blocks-maxHintBlocks)
}

// A standalone writes the resource that takes the place of an inline block.
type standalone struct {
	pass      *analyzer.Pass
	parent    *analyzer.Block
	typ, name string
	// meta is count or for_each and its value; values are the other arguments.
	meta, values []string
	// instance is the parent's instance that the resource belongs to.
	instance string
	// renames says what the references of the inline block become, by their start.
	renames map[string]string
	// remark says what the resource leaves to the user.
	remark string
}

// newStandalone starts a resource that is repeated as its parent is.
func newStandalone(pass *analyzer.Pass, parent *analyzer.Block, typ, suffix string) *standalone {
	s := &standalone{pass: pass, parent: parent, typ: typ, name: parent.Labels[1] + suffix, instance: parent.Address()}
	for pass.Resource(typ, s.name) != nil {
		s.name += "_inline"
	}
	if count := argument(parent, "count"); count != nil {
		s.meta = []string{"count", quote(pass, count)}
		s.instance += "[count.index]"
	} else if each := argument(parent, "for_each"); each != nil {
		s.meta = []string{"for_each", quote(pass, each)}
		s.instance += "[each.key]"
	}
	return s
}

// repeatLike gives the resource an instance for each block that a dynamic block
// makes. Key, if it is not nil, tells those blocks apart.
func (s *standalone) repeatLike(dynamic *analyzer.Block, key hclsyntax.Expression) {
	if dynamic.Repeat == nil {
		return
	}
	usesKey, usesValue := false, false
	dynamic.Inspect(func(e hclsyntax.Expression) bool {
		usesKey = usesKey || startsWith(e, dynamic.Iterator, "key")
		usesValue = usesValue || startsWith(e, dynamic.Iterator, "value")
		return true
	})
	flow := s.pass.Flow(dynamic.Repeat)
	keyed := flow.Shape() == analyzer.ShapeMap || flow.Shape() == analyzer.ShapeSet && flow.Elem().Shape() == analyzer.ShapeScalar
	switch {
	case s.meta == nil && !usesKey && !usesValue: // a switch
		s.meta = []string{"count", "length(" + quote(s.pass, dynamic.Repeat) + ")"}
	case s.meta == nil && keyed:
		s.meta = []string{"for_each", quote(s.pass, dynamic.Repeat)}
		s.renames = map[string]string{dynamic.Iterator + ".key": "each.key", dynamic.Iterator + ".value": "each.value"}
	default:
		s.repeatOver(dynamic.Repeat, dynamic.Iterator, usesKey, func(renames map[string]string) string {
			switch {
			case usesKey:
				return "name"
			case key != nil:
				return renamed(s.pass, key, renames)
			default:
				return "jsonencode(item)"
			}
		})
	}
}

// repeatOver sets for_each to the elements of a collection, for every instance of
// the parent. In the loop that it writes, an element is item and its key is name.
func (s *standalone) repeatOver(collection hclsyntax.Expression, iterator string, usesKey bool, key func(renames map[string]string) string) {
	loop, fields := "item", "key = key, value = value, item = item"
	if usesKey {
		loop, fields = "name, item", fields+", name = name"
	}
	inLoop := map[string]string{iterator + ".key": "name", iterator + ".value": "item"}
	if s.meta == nil {
		s.meta = []string{"for_each", fmt.Sprintf("{ for %s in %s : %s => item }", loop, operand(s.pass, collection), key(inLoop))}
		s.renames = map[string]string{iterator + ".key": "each.key", iterator + ".value": "each.value"}
		return
	}
	parents := s.meta[1]
	if s.meta[0] == "count" {
		parents = "range(" + parents + ")"
	}
	inLoop["count.index"], inLoop["each.key"], inLoop["each.value"] = "key", "key", "value"
	s.meta = []string{"for_each", fmt.Sprintf("merge([for key, value in %s : {\n  for %s in %s : \"${key} ${%s}\" => { %s }\n}]...)",
		parents, loop, renamed(s.pass, collection, inLoop), key(inLoop), fields)}
	s.instance, s.renames = s.parent.Address()+"[each.value.key]", map[string]string{}
	for start, symbol := range inLoop {
		s.renames[start] = "each.value." + symbol
	}
}

// text returns an expression of the inline block as the resource must write it.
func (s *standalone) text(expr hclsyntax.Expression) string {
	return renamed(s.pass, expr, s.renames)
}

// renamed returns the text of expr with the first two names of references replaced.
func renamed(pass *analyzer.Pass, expr hclsyntax.Expression, renames map[string]string) string {
	return rewrite(pass, expr, func(e hclsyntax.Expression) string {
		ref, ok := e.(*hclsyntax.ScopeTraversalExpr)
		if !ok || len(ref.Traversal) < 2 {
			return ""
		}
		start := ref.Traversal.RootName() + "." + attributeName(ref.Traversal[1])
		if rest, ok := strings.CutPrefix(quote(pass, e), start); ok && renames[start] != "" {
			return renames[start] + rest
		}
		return ""
	})
}

func (s *standalone) set(name, value string) { s.values = append(s.values, name, value) }

func (s *standalone) address() string { return s.typ + "." + s.name }

func (s *standalone) code() string {
	return codeBlock(fmt.Sprintf("resource %q %q", s.typ, s.name), s.remark, s.provider(),
		codeArguments(s.pass, slices.Concat(s.meta, s.values)...))
}

// provider repeats the parent's choice of a provider, which is never interpolated.
func (s *standalone) provider() string {
	if a := s.parent.Attr("provider"); a != nil {
		return "  provider = " + s.pass.Text(a.Expr.Range())
	}
	return ""
}
