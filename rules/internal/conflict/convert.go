package conflict

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// converted writes the inline blocks as standalone resources.
func (c Conflict) converted() string {
	blocks, to := c.Parent.Nested(c.Pair.Inline), c.Pair.convert
	if len(blocks) == 0 {
		return ""
	}
	if len(blocks) == 1 && len(blocks[0].Attrs)+len(blocks[0].Blocks) == 0 {
		return hint.Lines("delete the empty block", "  "+c.Pair.Inline+" {}")
	}
	var code []string
	for i, b := range blocks[:min(len(blocks), hint.MaxBlocks)] {
		code = append(code, to.write(c.ParentIn, b, "_"+c.Pair.Inline+hint.Suffix(i, len(blocks))))
	}
	return hint.Lines(fmt.Sprintf("delete the %s blocks (do not leave %[1]s = []), and declare and import each as a resource", c.Pair.Inline),
		hint.Lines(code...), hint.AndLikewise(len(blocks)))
}

// ruleSources are the arguments of an inline security group rule that one
// aws_security_group_rule cannot combine with each other.
var ruleSources = map[string]string{
	"cidr_blocks": "", "ipv6_cidr_blocks": "", "prefix_list_ids": "", "security_groups": "_group", "self": "_self",
}

// write converts one block, into one resource for each kind of source if it is a
// security group rule.
func (to *conversion) write(pass *analyzer.Pass, b *analyzer.Block, suffix string) string {
	attrs := slices.DeleteFunc(slices.Clone(b.Attrs), func(a *hclsyntax.Attribute) bool {
		_, source := ruleSources[a.Name]
		return query.Blank(pass, a.Expr) || (source && query.Empty(pass, a.Expr))
	})
	var kinds []string
	for _, a := range attrs {
		if kind, ok := ruleSources[a.Name]; ok && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	if len(kinds) < 2 {
		return to.resource(pass, b, attrs, suffix)
	}
	var code []string
	for _, kind := range kinds {
		code = append(code, to.resource(pass, b, slices.DeleteFunc(slices.Clone(attrs), func(a *hclsyntax.Attribute) bool {
			other, source := ruleSources[a.Name]
			return source && other != kind
		}), suffix+kind))
	}
	return hint.Lines(code...)
}

func (to *conversion) resource(pass *analyzer.Pass, b *analyzer.Block, attrs []*hclsyntax.Attribute, suffix string) string {
	s := hint.NewStandalone(pass, b.Parent, to.typ, suffix)
	s.RepeatLike(b, nil)
	s.Set(to.link, s.Instance+"."+to.via)
	for _, name := range to.inherit {
		s.Set(name, s.Instance+"."+name)
	}
	for pair := range slices.Chunk(to.add, 2) {
		s.Set(pair[0], pair[1])
	}
	for _, a := range attrs {
		value := s.Text(a.Expr)
		if a.Name == "security_groups" { // a rule has one source group
			if list, ok := analyzer.Unwrap(a.Expr).(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) == 1 {
				value = s.Text(list.Exprs[0])
			} else {
				value = "tolist(" + value + ")[0]"
				s.Remark = "  # and one more rule for each further group"
			}
		}
		s.Set(cmp.Or(to.rename[a.Name], a.Name), value)
	}
	for _, nested := range b.Blocks {
		s.Remark = hint.Lines(s.Remark, "  # move the "+nested.Type+" block here too")
	}
	return s.Code()
}
