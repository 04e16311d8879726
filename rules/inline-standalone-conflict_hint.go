package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// hint gives the way to a single owner that fits the pair, and else ignore_changes,
// which is stable for every pair.
func (c conflict) hint() string {
	repair := c.repair()
	if c.pair.inline == "policy_data" || c.pair.inline == "versioning" {
		return repair
	}
	ignored := c.pair.inline
	if key, known := query.KnownString(c.pass, c.child.Argument("key")); known && ignored == "tags" {
		ignored = fmt.Sprintf("tags[%q]", key)
	}
	if c.in.Module.Legacy {
		ignored = `"` + c.pair.inline + `"`
	}
	instruction := fmt.Sprintf("have %s leave them alone; edits to %s then have no effect", c.parent.Address(), strings.Trim(ignored, `"`))
	if repair != "" {
		instruction = "or " + instruction
	}
	return hint.Lines(repair, instruction, hint.Block("lifecycle", "  ignore_changes = ["+strings.Join(append(hint.IgnoredTexts(c.in, c.parent), ignored), ", ")+"]"))
}

func (c conflict) repair() string {
	inline, parent := c.pair.inline, c.parent.Address()
	list := c.parent.Argument(inline)
	switch {
	case inline == "tags":
		return ""
	case inline == "policy_data":
		return hint.Lines(fmt.Sprintf("move the grant into the google_iam_policy data source that %s reads, and take %s out of the state and the code", parent, c.child.Address()),
			c.binding())
	case inline == "versioning":
		return hint.Lines(fmt.Sprintf("delete this block from %s, and keep the setting in %s", parent, c.child.Address()),
			hint.Indent(c.in.Text(c.parent.Nested(inline)[0].Header)+" { ... }"))
	case list != nil && query.Empty(c.in, list) && !c.pair.claimsAlways(c.in):
		return hint.Lines("delete the empty list, or make it null", hint.Arguments(c.in, inline, "null"))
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
			args = append(args, a.Name, hint.Quote(c.pass, a.Expr))
		case "member":
			args = append(args, "members", "["+c.pass.Text(a.Expr.Range())+"]")
		}
	}
	return hint.Block("binding", hint.Arguments(c.pass, args...))
}

// extendedList writes the inline list with the child in it, where the child's
// name for itself means the same in the parent.
func (c conflict) extendedList() string {
	member := c.pair.member(c.pass, c.child)
	if c.in != c.pass || c.in.Module.Legacy || slices.ContainsFunc([]string{"each", "count"}, func(name string) bool { return query.Mentions(member, name) }) {
		return ""
	}
	items := []string{hint.Quote(c.pass, member)}
	value := "[" + items[0] + "]"
	switch list := c.parent.Argument(c.pair.inline).(type) {
	case nil:
	case *hclsyntax.TupleConsExpr:
		for i, item := range list.Exprs {
			items = slices.Insert(items, i, hint.Quote(c.in, item))
		}
		value = "[" + strings.Join(items, ", ") + "]"
	default:
		value = fmt.Sprintf("setunion(%s, %s)", hint.Quote(c.in, list), value)
	}
	return hint.Lines("list it in "+c.parent.Address()+" too, so that the two agree", hint.Arguments(c.in, c.pair.inline, value))
}
