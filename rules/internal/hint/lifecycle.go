package hint

import (
	"strconv"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// ignoreChanges writes the ignore_changes of a resource with one more entry.
func ignoreChanges(pass *analyzer.Pass, b *analyzer.Block, entry string) string {
	var texts []string
	for _, old := range query.IgnoreEntries(b) {
		texts = append(texts, Quote(pass, old))
	}
	return "ignore_changes = [" + strings.Join(append(texts, entry), ", ") + "]"
}

// Ignore writes the lifecycle block with which a resource also ignores an argument.
func Ignore(pass *analyzer.Pass, b *analyzer.Block, name string) string {
	if pass.Module.Legacy {
		name = strconv.Quote(name)
	}
	return Block("lifecycle", "  "+ignoreChanges(pass, b, name))
}

// Forget says how a resource leaves the code without its object being destroyed.
func Forget(pass *analyzer.Pass, b *analyzer.Block) string {
	if pass.Module.Legacy {
		return "  # terraform state rm " + pass.Address(b)
	}
	return Block("removed", "  from = "+b.Address(), Block("lifecycle", "  destroy = false"))
}
