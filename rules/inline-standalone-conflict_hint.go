package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// hint gives the way to a single owner that fits the pair, and else ignore_changes,
// which is stable for every pair.
func (c conflict) hint() string {
	repair := c.repair()
	if c.pair.inline == "policy_data" || c.pair.inline == "versioning" {
		return repair
	}
	ignored := c.pair.inline
	if key, known := knownString(c.pass, argument(c.child, "key")); known && ignored == "tags" {
		ignored = fmt.Sprintf("tags[%q]", key)
	}
	if c.in.Module.Legacy {
		ignored = `"` + c.pair.inline + `"`
	}
	instruction := fmt.Sprintf("have %s leave them alone; edits to %s then have no effect", c.parent.Address(), strings.Trim(ignored, `"`))
	if repair != "" {
		instruction = "or " + instruction
	}
	return hintLines(repair, instruction, codeBlock("lifecycle", "  ignore_changes = ["+strings.Join(append(ignoredTexts(c.in, c.parent), ignored), ", ")+"]"))
}

func (c conflict) repair() string {
	inline, parent := c.pair.inline, c.parent.Address()
	empty := presence{}
	if list := argument(c.parent, inline); list != nil {
		empty = presenceBy(c.in, list)
	}
	switch {
	case inline == "tags":
		return ""
	case inline == "policy_data":
		return hintLines(fmt.Sprintf("move the grant into the google_iam_policy data source that %s reads, and take %s out of the state and the code", parent, c.child.Address()),
			c.binding())
	case inline == "versioning":
		return hintLines(fmt.Sprintf("delete this block from %s, and keep the setting in %s", parent, c.child.Address()),
			indentCode(c.in.Text(c.parent.Nested(inline)[0].Header)+" { ... }"))
	case empty.never && !c.pair.always:
		return hintLines("delete the empty list, or make it null", codeArguments(c.in, inline, "null"))
	case inline == "route" && isRouteTable(c.parent):
		if routes := routesOf(c.in, c.parent); len(routes) > 0 {
			return standaloneRoutesHint(routes)
		}
	case c.pair.convert != nil:
		return c.converted()
	case len(c.pair.members) > 0:
		return c.extendedList()
	}
	return ""
}

// binding writes a Google IAM member or binding as a block of a policy.
func (c conflict) binding() string {
	var args []string
	for _, a := range c.child.Attrs {
		switch a.Name {
		case "role", "members":
			args = append(args, a.Name, quote(c.pass, a.Expr))
		case "member":
			args = append(args, "members", "["+c.pass.Text(a.Expr.Range())+"]")
		}
	}
	return codeBlock("binding", codeArguments(c.pass, args...))
}

// converted writes the inline blocks as standalone resources.
func (c conflict) converted() string {
	blocks, to := c.parent.Nested(c.pair.inline), c.pair.convert
	if len(blocks) == 0 {
		return ""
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

func (to *conversion) write(pass *analyzer.Pass, b *analyzer.Block, suffix string) string {
	s := newStandalone(pass, b.Parent, to.typ, suffix)
	s.repeatLike(b, nil)
	s.set(to.link, s.instance+"."+to.via)
	for _, name := range to.inherit {
		s.set(name, s.instance+"."+name)
	}
	s.values = append(s.values, to.add...)
	for _, a := range b.Attrs {
		if blank(pass, a.Expr) || a.Name == "security_groups" && presenceBy(pass, a.Expr).never {
			continue
		}
		value := s.text(a.Expr)
		if a.Name == "security_groups" { // a rule has one source
			if list, ok := unwrap(a.Expr).(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) == 1 {
				value = s.text(list.Exprs[0])
			} else {
				value += "[0]"
				s.remark = hintLines(s.remark, "  # one rule for each source group, and another for any CIDR blocks")
			}
		}
		s.set(cmp.Or(to.rename[a.Name], a.Name), value)
	}
	for _, nested := range b.Blocks {
		s.remark = hintLines(s.remark, "  # move the "+nested.Type+" block here too")
	}
	return s.code()
}

// extendedList writes the inline list with the child in it, where the child's
// name for itself means the same in the parent.
func (c conflict) extendedList() string {
	member := c.pair.member(c.pass, c.child)
	if c.in != c.pass || c.in.Module.Legacy || slices.ContainsFunc([]string{"each", "count"}, func(name string) bool { return mentions(member, name) }) {
		return ""
	}
	items := []string{quote(c.pass, member)}
	value := "[" + items[0] + "]"
	switch list := argument(c.parent, c.pair.inline).(type) {
	case nil:
	case *hclsyntax.TupleConsExpr:
		for i, item := range list.Exprs {
			items = slices.Insert(items, i, quote(c.in, item))
		}
		value = "[" + strings.Join(items, ", ") + "]"
	default:
		value = fmt.Sprintf("setunion(%s, %s)", quote(c.in, list), value)
	}
	return hintLines("list it in "+c.parent.Address()+" too, so that the two agree", codeArguments(c.in, c.pair.inline, value))
}
