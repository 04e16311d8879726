package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// converted writes the inline blocks as standalone resources.
func (c conflict) converted() string {
	blocks, to := c.parent.Nested(c.pair.inline), c.pair.convert
	if len(blocks) == 0 {
		return ""
	}
	if len(blocks) == 1 && len(blocks[0].Attrs)+len(blocks[0].Blocks) == 0 {
		return hintLines("delete the empty block", "  "+c.pair.inline+" {}")
	}
	var code []string
	for i, b := range blocks[:min(len(blocks), maxHintBlocks)] {
		suffix := "_" + c.pair.inline
		if len(blocks) > 1 {
			suffix += fmt.Sprint("_", i+1)
		}
		code = append(code, to.write(c.in, b, suffix))
	}
	return hintLines(fmt.Sprintf("delete the %s blocks (do not leave %[1]s = []), and declare and import each as a resource", c.pair.inline),
		hintLines(code...), andLikewise(len(blocks)))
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
		return blank(pass, a.Expr) || source && presenceBy(pass, a.Expr).never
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
	return hintLines(code...)
}

func (to *conversion) resource(pass *analyzer.Pass, b *analyzer.Block, attrs []*hclsyntax.Attribute, suffix string) string {
	s := newStandalone(pass, b.Parent, to.typ, suffix)
	s.repeatLike(b, nil)
	s.set(to.link, s.instance+"."+to.via)
	for _, name := range to.inherit {
		s.set(name, s.instance+"."+name)
	}
	s.values = append(s.values, to.add...)
	for _, a := range attrs {
		value := s.text(a.Expr)
		if a.Name == "security_groups" { // a rule has one source group
			if list, ok := analyzer.Unwrap(a.Expr).(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) == 1 {
				value = s.text(list.Exprs[0])
			} else {
				value = "tolist(" + value + ")[0]"
				s.remark = "  # and one more rule for each further group"
			}
		}
		s.set(cmp.Or(to.rename[a.Name], a.Name), value)
	}
	for _, nested := range b.Blocks {
		s.remark = hintLines(s.remark, "  # move the "+nested.Type+" block here too")
	}
	return s.code()
}
