package addrs

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// StepOf returns the step for one instance of a resource, data or module block.
func StepOf(b *analyzer.Block, key Key) Step {
	typ, name := strings.TrimSuffix(b.Address(), "."+b.Labels[len(b.Labels)-1]), b.Labels[len(b.Labels)-1]
	return Step{Type: typ, Name: name, Key: key}
}

// Parse reads an address as [Address.String] prints it.
func Parse(text string) (Address, bool) {
	expr, err := syntax.ParseExpression("", []byte(text))
	if err != nil {
		return nil, false
	}
	return fromReference(expr)
}

// FromExpr reads the address in a moved, import or removed block. JSON syntax
// writes it as a string.
func FromExpr(expr hclsyntax.Expression) (Address, bool) {
	if text, quoted := analyzer.KeyName(expr); quoted {
		return Parse(text)
	}
	return fromReference(expr)
}

func fromReference(expr hclsyntax.Expression) (Address, bool) {
	rest, diags := hcl.AbsTraversalForExpr(expr)
	if diags.HasErrors() {
		return nil, false
	}
	name := func() string {
		if len(rest) == 0 {
			return ""
		}
		step := rest[0]
		rest = rest[1:]
		switch s := step.(type) {
		case hcl.TraverseRoot:
			return s.Name
		case hcl.TraverseAttr:
			return s.Name
		default:
			return ""
		}
	}
	var addr Address
	for len(rest) > 0 {
		if len(addr) > 0 && addr.Last().Type != Module {
			return nil, false
		}
		step := Step{Type: name(), Name: name()}
		switch {
		case step.Type == "data":
			step.Type, step.Name = "data."+step.Name, name()
		case step.Type == "resource" && len(rest) > 0:
			step.Type, step.Name = step.Name, name()
		}
		if step.Type == "" || step.Name == "" {
			return nil, false
		}
		if len(rest) > 0 {
			if index, ok := rest[0].(hcl.TraverseIndex); ok {
				step.Key, ok = KeyOf(index.Key)
				if !ok {
					return nil, false
				}
				rest = rest[1:]
			}
		}
		addr = append(addr, step)
	}
	return addr, true
}
