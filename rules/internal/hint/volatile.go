package hint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// Volatile says how an argument of in, a part of b, can do without a volatile call. Its
// first instruction is about the module of the call.
func Volatile(pass *analyzer.Pass, b, in *analyzer.Block, attr *hclsyntax.Attribute, call analyzer.Source) string {
	var hints []string
	name := b.Labels[len(b.Labels)-1]
	switch call.Attr {
	case "uuid":
		hints = append(hints, storedValueHint(pass, attr, call, "random_uuid", name, "result"))
	case "timestamp", "plantimestamp":
		hints = append(hints, storedValueHint(pass, attr, call, "time_static", name, "rfc3339"))
	default:
		hints = append(hints, "compute the hash once, outside Terraform, and pass it in as a variable")
	}
	if b.Type == "resource" {
		hints = append(hints, "have "+b.Address()+" keep the first value, and ignore every later change there\n"+
			lifecycle(pass, b, ignoreEntry(pass, in, attr)))
	}
	return strings.Join(hints, "\nor ")
}

// ignoreEntry writes the entry of ignore_changes that covers an argument, or the
// one key of it that is volatile.
func ignoreEntry(pass *analyzer.Pass, in *analyzer.Block, attr *hclsyntax.Attribute) string {
	path, key := query.ArgumentPath(in, attr.Name), ""
	if fields := volatileFields(pass.Flow(attr.Expr)); len(path) == 1 && len(fields) == 1 {
		key = fields[0]
	} else if len(path) == 2 && path[0] == "tags" { // a map that 0.11 writes as a block
		key = path[1]
	}
	switch {
	case pass.Module.Legacy:
		return strconv.Quote(strings.TrimSuffix(path[0]+"."+key, "."))
	case key != "":
		return fmt.Sprintf("%s[%q]", path[0], key)
	default:
		return path[0]
	}
}

func volatileFields(value analyzer.Flow) []string {
	return slices.DeleteFunc(value.Fields(), func(name string) bool {
		return len(value.Field(name).Uses(analyzer.Volatile)) == 0
	})
}

// storedValueHint proposes a resource that draws the value once and keeps it.
func storedValueHint(pass *analyzer.Pass, attr *hclsyntax.Attribute, call analyzer.Source, typ, name, result string) string {
	stored := typ + "." + name + "." + result
	declare := fmt.Sprintf("\n  resource %q %q {}", typ, name)
	value := Rewrite(pass, attr.Expr, func(e hclsyntax.Expression) string {
		if e == call.Expr {
			return stored
		}
		return ""
	})
	if call.Block != nil {
		return "store the value once, pass " + stored + " to the template, and use that in place of " + call.Attr + "()" + declare
	}
	if !strings.Contains(value, stored) || strings.Contains(value, "\n") {
		return "store the value once, and write " + stored + " in place of " + Quote(call.In, call.Expr) + declare
	}
	return Lines("store the value once"+declare, Arguments(pass, attr.Name, value))
}
