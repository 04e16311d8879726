package hint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// MaxBlocks bounds the inline blocks that one hint converts or one trail lists.
const MaxBlocks = 20

// AndLikewise ends a hint that converts only the first of so many blocks.
func AndLikewise(blocks int) string {
	if blocks <= MaxBlocks {
		return ""
	}
	return fmt.Sprintf("  # and likewise for the other %d", blocks-MaxBlocks)
}

// A Standalone writes the resource that takes the place of an inline block.
type Standalone struct {
	Pass      *analyzer.Pass
	parent    *analyzer.Block
	typ, Name string
	// Meta is count or for_each and its value; values are the other arguments.
	Meta, values []string
	// Instance is the parent's instance that the resource belongs to.
	Instance string
	// Renames says what the references of the inline block become, by their start.
	Renames map[string]string
	// Remark says what the resource leaves to the user.
	Remark string
}

// NewStandalone starts a resource that is repeated as its parent is.
func NewStandalone(pass *analyzer.Pass, parent *analyzer.Block, typ, suffix string) *Standalone {
	s := &Standalone{Pass: pass, parent: parent, typ: typ, Name: parent.Labels[1] + suffix, Instance: parent.Address()}
	for pass.Resource(typ, s.Name) != nil {
		s.Name += "_inline"
	}
	if count := parent.Argument("count"); count != nil {
		s.Meta = []string{"count", Quote(pass, count)}
		s.Instance += "[count.index]"
	} else if each := parent.Argument("for_each"); each != nil {
		s.Meta = []string{"for_each", Quote(pass, each)}
		s.Instance += "[each.key]"
	}
	return s
}

// RepeatLike gives the resource an instance for each block that a dynamic block
// makes. Key, if it is not nil, tells those blocks apart.
func (s *Standalone) RepeatLike(dynamic *analyzer.Block, key hclsyntax.Expression) {
	if dynamic.Repeat == nil {
		return
	}
	usesKey, usesValue := false, false
	dynamic.Inspect(func(e hclsyntax.Expression) bool {
		usesKey = usesKey || query.StartsWith(e, dynamic.Iterator, "key")
		usesValue = usesValue || query.StartsWith(e, dynamic.Iterator, "value")
		return true
	})
	flow := s.Pass.Flow(dynamic.Repeat)
	keyed := flow.Shape() == analyzer.ShapeMap || (flow.Shape() == analyzer.ShapeSet && flow.Elem().Shape() == analyzer.ShapeScalar)
	switch {
	case s.Meta == nil && !usesKey && !usesValue: // a switch
		s.Meta = []string{"count", "length(" + Quote(s.Pass, dynamic.Repeat) + ")"}
	case s.Meta == nil && keyed:
		s.Meta = []string{"for_each", Quote(s.Pass, dynamic.Repeat)}
		s.Renames = map[string]string{dynamic.Iterator + ".key": "each.key", dynamic.Iterator + ".value": "each.value"}
	default:
		s.RepeatOver(dynamic.Repeat, dynamic.Iterator, usesKey, func(renames map[string]string) string {
			switch {
			case usesKey:
				return "name"
			case key != nil:
				return renamed(s.Pass, key, renames)
			default:
				return "jsonencode(item)"
			}
		})
	}
}

// RepeatOver sets for_each to the elements of a collection, for every instance of
// the parent. In the loop that it writes, an element is item and its key is name.
func (s *Standalone) RepeatOver(collection hclsyntax.Expression, iterator string, usesKey bool, key func(renames map[string]string) string) {
	loop, fields := "item", "key = key, value = value, item = item"
	if usesKey {
		loop, fields = "name, item", fields+", name = name"
	}
	inLoop := map[string]string{iterator + ".key": "name", iterator + ".value": "item"}
	if s.Meta == nil {
		s.Meta = []string{"for_each", fmt.Sprintf("{ for %s in %s : %s => item }", loop, Operand(s.Pass, collection), key(inLoop))}
		s.Renames = map[string]string{iterator + ".key": "each.key", iterator + ".value": "each.value"}
		return
	}
	parents := s.Meta[1]
	if s.Meta[0] == "count" {
		parents = "range(" + parents + ")"
	}
	inLoop["count.index"], inLoop["each.key"], inLoop["each.value"] = "key", "key", "value"
	s.Meta = []string{"for_each", fmt.Sprintf("merge([for key, value in %s : {\n  for %s in %s : \"${key} ${%s}\" => { %s }\n}]...)",
		parents, loop, renamed(s.Pass, collection, inLoop), key(inLoop), fields)}
	s.Instance, s.Renames = s.parent.Address()+"[each.value.key]", map[string]string{}
	for start, symbol := range inLoop {
		s.Renames[start] = "each.value." + symbol
	}
}

// Text returns an expression of the inline block as the resource must write it.
func (s *Standalone) Text(expr hclsyntax.Expression) string {
	return renamed(s.Pass, expr, s.Renames)
}

// renamed returns the text of expr with the first two names of references replaced.
func renamed(pass *analyzer.Pass, expr hclsyntax.Expression, renames map[string]string) string {
	return Rewrite(pass, expr, func(e hclsyntax.Expression) string {
		ref, ok := e.(*hclsyntax.ScopeTraversalExpr)
		if !ok || len(ref.Traversal) < 2 {
			return ""
		}
		start := ref.Traversal.RootName() + "." + query.AttributeName(ref.Traversal[1])
		if rest, ok := strings.CutPrefix(Quote(pass, e), start); ok && renames[start] != "" {
			return renames[start] + rest
		}
		return ""
	})
}

// Set adds an argument.
func (s *Standalone) Set(name, value string) { s.values = append(s.values, name, value) }

// Address returns the address of the resource.
func (s *Standalone) Address() string { return s.typ + "." + s.Name }

// Code returns the resource as the code of a hint.
func (s *Standalone) Code() string {
	return Block(fmt.Sprintf("resource %q %q", s.typ, s.Name), s.Remark, s.provider(),
		Arguments(s.Pass, slices.Concat(s.Meta, s.values)...))
}

// provider repeats the parent's choice of a provider, which is never interpolated.
func (s *Standalone) provider() string {
	if a := s.parent.Attr("provider"); a != nil {
		return "  provider = " + s.Pass.Text(a.Expr.Range())
	}
	return ""
}

// Suffix tells apart the names of the resources that take the place of n blocks.
func Suffix(i, n int) string {
	if n == 1 {
		return ""
	}
	return fmt.Sprint("_", i+1)
}
