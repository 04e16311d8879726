package secret

import (
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

var givesList = set("toset setunion setintersection setsubtract values keys list flatten chunklist setproduct split formatlist")

func (t *tracer) call(f *scope.Frame, e *hclsyntax.FunctionCallExpr, p part) {
	if len(e.Args) == 0 || (givesList[e.Name] && !p.fitsList()) {
		return
	}
	first, last := e.Args[0], e.Args[len(e.Args)-1]
	step, rest := p.split()
	each := func(p part) {
		for _, arg := range e.Args {
			t.add(f, arg, p)
		}
		if e.ExpandFinal {
			t.add(f, last, p.under(anyElement))
		}
	}
	switch e.Name {
	case "try", "coalesce", "merge", "tomap", "tostring", "tonumber", "sensitive", "nonsensitive", "ephemeralasnull":
		each(p)
	case "concat", "coalescelist", "tolist", "reverse", "sort", "distinct", "compact":
		each(p.anywhere())
	case "slice", "matchkeys":
		t.add(f, first, p.anywhere())
	case "toset", "setunion", "setintersection", "setsubtract", "values":
		each(rest.under(anyElement))
	case "keys":
		each(rest.under(itsKeys))
	case "element", "one":
		t.add(f, first, p.under(anyElement))
	case "lookup":
		t.add(f, first, p.under(stepOf(e.Args[min(1, len(e.Args)-1)])))
		if len(e.Args) == 3 {
			t.add(f, last, p)
		}
	case "list":
		each(rest)
	case "flatten":
		t.flatten(f, first, rest)
	case "chunklist":
		_, rest = rest.split()
		t.add(f, first, rest.under(anyElement))
	case "zipmap":
		if step == itsKeys {
			last = first
		}
		t.add(f, last, rest.under(anyElement))
	case "setproduct":
		for i, arg := range e.Args {
			if inner, ok := rest.inElement(strconv.Itoa(i)); ok {
				t.add(f, arg, inner.under(anyElement))
			}
		}
	case "length", "index", "contains", "can", "range", "fileexists":
		// Their results hold nothing of their operands.
	case "file", "filebase64", "fileset":
		t.reach(e, p) // the content is secret, and the name is not
	case "yamldecode", "jsondecode", "csvdecode":
		t.reach(e, p)
		if _, isText := constant(first); isText {
			t.written = append(t.written, node{f, first})
		} else if p.isWhole() && !p.named {
			t.add(f, first, p)
		}
	case "templatefile":
		t.reach(e, p)
		if vars, ok := last.(*hclsyntax.ObjectConsExpr); !ok || len(vars.Items) <= maxIngredients {
			t.add(f, last, part{named: true})
		}
	default:
		t.reach(e, p)
		t.combine(f, e.Args, p)
	}
}

// flatten follows a place in an element that may lie in lists of several depths.
func (t *tracer) flatten(f *scope.Frame, lists hclsyntax.Expression, inElement part) {
	const depths = 4
	for range depths {
		inElement = inElement.under(anyElement)
		t.add(f, lists, inElement)
	}
}
