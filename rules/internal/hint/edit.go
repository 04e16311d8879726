package hint

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// Rename returns the edit that renames an argument. It keeps the quotes of an object's key, and the column of an
// aligned equals sign as far as the padding allows.
func Rename(pass *analyzer.Pass, a *hclsyntax.Attribute, name string) analyzer.Edit {
	at := a.NameRange
	old := pass.Text(at)
	name = strings.Replace(old, a.Name, name, 1)
	rest := strings.TrimPrefix(pass.Text(a.SrcRange), old)
	padding := len(rest) - len(strings.TrimLeft(rest, " "))
	if padding > 1 || (padding == 1 && len(name) < len(old)) {
		at.End.Byte += padding
		name += strings.Repeat(" ", max(1, len(old)+padding-len(name)))
	}
	return analyzer.Edit{Range: at, Text: name}
}

// Editable reports whether a fix may rename or delete an argument. JSON is usually
// generated, and in an override file the edit would leave the overridden value in force.
func Editable(b *analyzer.Block, a *hclsyntax.Attribute) bool {
	file := a.NameRange.Filename
	return !strings.HasSuffix(file, ".json") && file == b.Range.Filename
}

// Delete returns the edit that removes an argument, with its line if it has one to itself.
func Delete(pass *analyzer.Pass, b *analyzer.Block, a *hclsyntax.Attribute) analyzer.Edit {
	at, before, after := hcl.RangeOver(a.SrcRange, extent(a.Expr)), b.Range, b.Range
	before.End, after.Start = at.Start, at.End
	start := pass.Text(before)
	indent := start[strings.LastIndexByte(start, '\n')+1:]
	if rest, _, ends := strings.Cut(pass.Text(after), "\n"); ends && strings.TrimSpace(indent+rest) == "" {
		at.Start.Byte -= len(indent)
		at.End.Byte += len(rest) + 1
	}
	return analyzer.Edit{Range: at}
}
