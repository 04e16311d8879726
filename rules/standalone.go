package rules

import (
	"fmt"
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
	pass         *analyzer.Pass
	parent       *analyzer.Block
	typ, name    string
	iterator     string // of the dynamic block, if its elements become instances
	meta, values []string
	// instance is the parent's instance that the resource belongs to.
	instance string
	// remark says what the resource leaves to the user.
	remark string
}

// newStandalone starts a resource that is repeated as its parent is.
func newStandalone(pass *analyzer.Pass, parent *analyzer.Block, typ, suffix string) *standalone {
	s := &standalone{pass: pass, parent: parent, typ: typ, name: parent.Labels[1] + suffix, instance: parent.Address()}
	for declares(pass, typ, s.name) {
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

func declares(pass *analyzer.Pass, typ, name string) bool {
	for _, b := range pass.Module.Blocks {
		if resourceType(b) == typ && b.Labels[1] == name {
			return true
		}
	}
	return false
}

// repeatLike gives the resource an instance for each block that a dynamic block
// makes. Key, if it is not nil, tells those blocks apart.
func (s *standalone) repeatLike(dynamic *analyzer.Block, key hclsyntax.Expression) {
	if dynamic.Repeat == nil {
		return
	}
	usesKey := false
	dynamic.Inspect(func(e hclsyntax.Expression) bool {
		usesKey = usesKey || startsWith(e, dynamic.Iterator, "key")
		return !usesKey
	})
	over := quote(s.pass, dynamic.Repeat)
	flow := s.pass.Flow(dynamic.Repeat)
	switch {
	case flow.Shape() == analyzer.ShapeMap, flow.Shape() == analyzer.ShapeSet && flow.Elem().Shape() == analyzer.ShapeScalar:
	case usesKey:
		over = fmt.Sprintf("{ for key, item in %s : key => item }", over)
	case key == nil:
		over = fmt.Sprintf("{ for item in %s : jsonencode(item) => item }", over)
	default:
		over = fmt.Sprintf("{ for item in %s : %s => item }", over, replaceName(s.pass, key, dynamic.Iterator+".value", "item"))
	}
	if s.repeatOver(over) {
		s.iterator = dynamic.Iterator
	}
}

// repeatOver sets for_each, unless the resource already repeats with its parent.
func (s *standalone) repeatOver(collection string) bool {
	if s.meta != nil {
		s.remark = "  # one for each element of " + strings.Join(strings.Fields(collection), " ")
		return false
	}
	s.meta = []string{"for_each", collection}
	return true
}

// text returns an expression of the inline block as the resource must write it.
func (s *standalone) text(expr hclsyntax.Expression) string {
	if s.iterator == "" {
		return quote(s.pass, expr)
	}
	return replaceName(s.pass, expr, s.iterator, "each")
}

// replaceName returns the text of expr with the start of each reference replaced.
func replaceName(pass *analyzer.Pass, expr hclsyntax.Expression, old, replacement string) string {
	path := strings.Split(old, ".")
	return rewrite(pass, expr, func(e hclsyntax.Expression) string {
		if !startsWith(e, path[0], path[1:]...) {
			return ""
		}
		if rest, ok := strings.CutPrefix(quote(pass, e), old); ok {
			return replacement + rest
		}
		return ""
	})
}

func (s *standalone) set(name, value string) { s.values = append(s.values, name, value) }

func (s *standalone) address() string { return s.typ + "." + s.name }

func (s *standalone) code() string {
	return codeBlock(fmt.Sprintf("resource %q %q", s.typ, s.name), s.remark, s.provider(),
		codeArguments(s.pass, append(s.meta[:len(s.meta):len(s.meta)], s.values...)...))
}

func (s *standalone) provider() string {
	if a := s.parent.Attr("provider"); a != nil {
		return "  provider = " + s.pass.Text(a.Expr.Range())
	}
	return ""
}
