package owner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
)

// Hint gives each owner an object of its own where a name can, and else leaves one owner.
func (r Rivalry) Hint() string {
	pass, b := r.Later.In, r.Later.Block
	switch {
	case slices.Contains(r.Later.identity, "name"):
		return hint.Lines("give each policy a name of its own, and apply twice: the first apply deletes the one that they share",
			hint.Arguments(pass, "name", r.ownName()))
	case r.Call != nil:
		return hint.Lines("move the resource out of the module, and write one beside "+r.Call.Address()+" with the content of all its instances",
			"first take the old ones out of the state: to destroy one deletes the "+r.Later.Noun, hint.Forget(pass, b))
	case r.First.Block == b && r.First != r.Later:
		return hint.Lines("move the resource out of the module, and write one in the caller with the content of all the calls",
			"in the module, forget the old ones: to destroy one deletes the "+r.Later.Noun, hint.Forget(pass, b))
	case r.First.In != pass: // neither can name what the other's content refers to
		return hint.Lines("keep one of the two, and pass it the content of the other",
			"forget the other with a removed block that has destroy = false: to destroy it deletes the "+r.Later.Noun)
	case r.First == r.Later:
		return hint.Lines("keep one instance, which writes all the content", r.overInstances(),
			"first take the other instances out of the state: to destroy one deletes the "+r.Later.Noun)
	default:
		return hint.Lines("move the content into "+r.First.Address(), r.merged(),
			"and forget "+b.Address()+": to destroy it deletes the "+r.Later.Noun, hint.Forget(pass, b))
	}
}

func (r Rivalry) ownName() string {
	pass, b := r.Later.In, r.Later.Block
	name, suffix := hint.Quote(pass, b.Argument("name")), b.Labels[1]
	switch {
	case r.Call != nil || (r.First != r.Later && r.First.Block == b):
		suffix = "${var.NAME}" // what tells the calls of one module apart
	case r.First == r.Later && b.Attr("count") != nil:
		suffix = "${count.index}"
	case r.First == r.Later:
		suffix = "${each.key}"
	}
	if _, quoted := b.Argument("name").(*hclsyntax.TemplateExpr); quoted && strings.HasSuffix(name, `"`) {
		return strings.TrimSuffix(name, `"`) + "-" + suffix + `"`
	}
	return `"${` + name + `}-` + suffix + `"`
}

// merged writes what the first owner needs in order to hold the content of both.
func (r Rivalry) merged() string {
	var code []string
	for _, attr := range r.Later.Block.Attrs {
		first := r.First.Block.Argument(attr.Name)
		if first == nil {
			continue
		}
		both := hint.Quote(r.First.In, first) + ", " + hint.Quote(r.Later.In, attr.Expr)
		switch {
		case attr.Name == "members":
			code = append(code, hint.Arguments(r.First.In, attr.Name, "setunion("+both+")"))
		case attr.Name == "policy" && !strings.Contains(both, "\n") && !r.Later.notIAM:
			name := r.First.Block.Labels[1] + "_merged"
			code = append(code, hint.Block(fmt.Sprintf(`data "aws_iam_policy_document" %q`, name), hint.Arguments(r.First.In, "source_policy_documents", "["+both+"]")),
				hint.Arguments(r.First.In, attr.Name, "data.aws_iam_policy_document."+name+".json"))
		}
	}
	for _, nested := range r.Later.content() {
		code = append(code, "  "+r.Later.In.Text(nested.Header)+" { ... }")
	}
	return hint.Lines(slices.Compact(code)...)
}

// overInstances writes the nested blocks as dynamic ones, over what the resource repeats over.
func (r Rivalry) overInstances() string {
	pass, b := r.Later.In, r.Later.Block
	over := hint.Quote(pass, cmp.Or(b.Argument("count"), b.Argument("for_each")))
	if b.Attr("count") != nil {
		over = "range(" + over + ")"
	}
	if members := b.Argument("members"); members != nil {
		return hint.Arguments(pass, "members", "flatten([for key, value in "+over+" : ...])")
	}
	var code []string
	for _, nested := range r.Later.content() {
		code = append(code, hint.Block(fmt.Sprintf("dynamic %q", nested.Type), "  for_each = "+over, "  content { ... }"))
	}
	return hint.Lines(slices.Compact(code)...)
}

func (o Owner) content() []*analyzer.Block {
	return slices.DeleteFunc(slices.Clone(o.Block.Blocks), func(n *analyzer.Block) bool { return !o.isContent(n.Type) })
}
