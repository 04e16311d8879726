package conflict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
	"github.com/tfsteady/tfsteady/rules/internal/route"
)

// Hint gives the way to a single owner that fits the pair, and else ignore_changes,
// which is stable for every pair.
func (c Conflict) Hint() string {
	repair := c.repair()
	if c.Pair.required {
		return repair
	}
	ignored := c.Pair.Inline
	if key, known := query.KnownString(c.ChildIn, c.Child.Argument(c.Pair.key)); known && !c.ParentIn.Module.Legacy {
		ignored = fmt.Sprintf("%s[%q]", ignored, key)
	}
	instruction := fmt.Sprintf("have %s leave them alone; edits to %s then have no effect", c.Parent.Address(), ignored)
	if repair != "" {
		instruction = "or " + instruction
	}
	return hint.Lines(repair, instruction, hint.Ignore(c.ParentIn, c.Parent, ignored))
}

func (c Conflict) repair() string {
	switch list := c.Parent.Argument(c.Pair.Inline); {
	case list != nil && query.Empty(c.ParentIn, list) && !c.Pair.claimsAlways(c.ParentIn):
		return hint.Lines("delete the empty list, or make it null", hint.Arguments(c.ParentIn, c.Pair.Inline, "null"))
	case c.Pair.repair != nil:
		return c.Pair.repair(c)
	case c.Pair.convert != nil:
		return c.converted()
	case len(c.Pair.members) > 0:
		return c.extendedList()
	default:
		return ""
	}
}

func (c Conflict) standaloneRoutes() string {
	if routes := route.Of(c.ParentIn, c.Parent); len(routes) > 0 {
		return route.StandaloneHint(routes)
	}
	return ""
}

func (c Conflict) deletedBlock() string {
	return hint.Lines(fmt.Sprintf("delete this block from %s, and keep the setting in %s", c.Parent.Address(), c.Child.Address()),
		hint.Indent(c.ParentIn.Text(c.Parent.Nested(c.Pair.Inline)[0].Header)+" { ... }"))
}

// movedGrant writes a Google IAM member or binding as a block of a policy.
func (c Conflict) movedGrant() string {
	var args []string
	for _, a := range c.Child.Attrs {
		switch a.Name {
		case "role", "members":
			args = append(args, a.Name, hint.Quote(c.ChildIn, a.Expr))
		case "member":
			args = append(args, "members", "["+c.ChildIn.Text(a.Expr.Range())+"]")
		}
	}
	return hint.Lines(fmt.Sprintf("move the grant into the google_iam_policy data source that %s reads, and take %s out of the state and the code", c.Parent.Address(), c.Child.Address()),
		hint.Block("binding", hint.Arguments(c.ChildIn, args...)))
}

// extendedList writes the inline list with the child in it, where the child's
// name for itself means the same in the parent.
func (c Conflict) extendedList() string {
	member := c.Pair.member(c.ChildIn, c.Child)
	if c.ParentIn != c.ChildIn || c.ParentIn.Module.Legacy || slices.ContainsFunc([]string{"each", "count"}, func(name string) bool { return analyzer.Mentions(member, name) }) {
		return ""
	}
	items := []string{hint.Quote(c.ChildIn, member)}
	value := "[" + items[0] + "]"
	switch list := c.Parent.Argument(c.Pair.Inline).(type) {
	case nil:
	case *hclsyntax.TupleConsExpr:
		for i, item := range list.Exprs {
			items = slices.Insert(items, i, hint.Quote(c.ParentIn, item))
		}
		value = "[" + strings.Join(items, ", ") + "]"
	default:
		value = fmt.Sprintf("setunion(%s, %s)", hint.Quote(c.ParentIn, list), value)
	}
	return hint.Lines("list it in "+c.Parent.Address()+" too, so that the two agree", hint.Arguments(c.ParentIn, c.Pair.Inline, value))
}
