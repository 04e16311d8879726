package rekey

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
)

// symbol returns the name for one element in a loop, which none of the given
// expressions uses for anything else.
func (k *Keying) symbol(rep *repeat.Repetition, within ...hclsyntax.Expression) string {
	if rep.Loop != nil && len(within) == 0 {
		return rep.Loop.ValVar
	}
	taken := func(name string) bool {
		return slices.Contains(reserved, name) || (name == rep.Block.Labels[0] && rep.Block.Type == "resource") ||
			slices.ContainsFunc(within, func(expr hclsyntax.Expression) bool { return analyzer.Mentions(expr, name) })
	}
	name := elementName(k.list(rep))
	if rep.Form == repeat.Range {
		name = elementName(rep.Code(rep.Collection))
	} else if k.lists != nil {
		name = "name"
	}
	if name == "" && k.Example.IsSequence() && k.Example.Len() == 2 {
		name = "pair"
	}
	for n := 1; taken(name); n++ {
		name = strings.TrimSuffix("item"+strconv.Itoa(n), "1")
	}
	return name
}

var reserved = []string{
	"", "i", "key", "each", "count", "var", "local", "module", "data", "resource", "path", "self", "terraform", "tofu",
	"ephemeral", "for", "in", "if", "null", "true", "false",
}

var lastWord = regexp.MustCompile(`([a-z]+?)(ies|s|_list|_set|_map)[),\s]*$`)

// elementName makes a singular of the last word of a collection: var.user_names
// gives name.
func elementName(collection string) string {
	match := lastWord.FindStringSubmatch(collection)
	switch {
	case strings.HasPrefix(collection, "setproduct("):
		return ""
	case match == nil || len(match[1]) < 2 || (match[2] == "s" && strings.ContainsAny(match[1][len(match[1])-1:], "su")):
		return ""
	case match[2] == "ies":
		return match[1] + "y"
	case strings.HasSuffix(match[1], "sse") || strings.HasSuffix(match[1], "xe") || strings.HasSuffix(match[1], "iase"):
		return strings.TrimSuffix(match[1], "e")
	default:
		return match[1]
	}
}
