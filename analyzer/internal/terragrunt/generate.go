package terragrunt

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// cacheDir, in a unit's directory, is where the names of generated files lie. They are not read from it.
const cacheDir = ".terragrunt-cache"

// generates returns an object of the generate blocks, by label.
func (c *config) generates() *value.Value {
	var entries []value.Entry
	for _, layer := range c.layers() {
		if all := layer.argument(layer.top, "generate"); all != nil {
			if all.Kind() == value.Unknown {
				return all
			}
			for key, elem := range all.All() {
				entries = append(entries, entry(key.Text(), elem))
			}
		}
		for _, b := range layer.top.Blocks {
			if b.Type == "generate" {
				entries = append(entries, entry(label(b), layer.arguments(b)))
			}
		}
	}
	return value.NewObject(entries)
}

// addGenerated gives the unit the files of its generate blocks that Terraform reads.
func (e *evaluation) addGenerated() {
	all := e.unit.generates()
	if all.Kind() == value.Unknown {
		e.unresolved("generate", all)
	}
	for key, block := range all.All() {
		part := "generate." + key.Text()
		name := path.Clean(e.text(part, attribute(block, "path")))
		isCode := scope.IsConfig(name) || scope.IsAutoValues(name)
		if attribute(block, "disable").True() || strings.Contains(name, "/") || (!isCode && !scope.IsValues(name)) {
			continue
		}
		contents := attribute(block, "contents")
		e.unresolved(part, contents)
		file := parseGenerated(path.Join(e.home.Dir, cacheDir, name), contents)
		switch {
		case file == nil && scope.IsValues(name):
			unknown := e.unit.document.Define(part, &hclsyntax.LiteralValueExpr{Val: cty.True})
			e.addUnread(part, path.Join(e.home.Dir, cacheDir, name), unknown.With(value.Derive("generate", opaque(name), contents)))
		case file == nil && contents.Known():
			e.unresolved(part, opaque("a value that is not to be printed"))
		case file == nil:
		case isCode:
			e.result.Generated = append(e.result.Generated, scope.Generated{File: file, Replaces: attribute(block, "if_exists").Text() != "skip"})
		default:
			e.generatedValues[name] = file
		}
	}
}

// blank starts the name that stands for an unknown part of a generated file. The rest tells
// the unknowns apart.
const blank = "generated_unknown_"

func blankFor(text string) string { return fmt.Sprintf("%s%.6x", blank, sha256.Sum256([]byte(text))) }

// parseGenerated parses contents of which parts may be unknown. It returns nil unless each
// such part lies within an expression.
func parseGenerated(name string, contents *value.Value) *syntax.File {
	op, parts := contents.Derivation()
	if contents.Known() {
		parts = []*value.Value{contents}
	} else if op != "template" {
		return nil
	}
	var text strings.Builder
	var ids value.Identifier
	for _, part := range parts {
		switch {
		case !part.Known():
			text.WriteString(blankFor(fmt.Sprint(ids.ID(part))))
		case !part.Printable():
			text.WriteString(blank) // once parsed, it would no longer be hidden
		default:
			text.WriteString(part.Text())
		}
	}
	parse := syntax.Parse
	if scope.IsValues(path.Base(name)) {
		parse = syntax.ParseValues
	}
	file := parse(name, []byte(text.String()))
	if contents.Known() && contents.Printable() {
		return file // with any error, which Terraform would report too
	}
	if file.Err != nil || file.Legacy || slices.ContainsFunc(file.Blocks, hasBlankLabel) {
		return nil
	}
	top := &analyzer.Block{Attrs: file.Attrs, Blocks: file.Blocks}
	top.Inspect(blankOut)
	return file
}

func hasBlankLabel(b *analyzer.Block) bool { return strings.Contains(b.Address(), blank) }

// blankOut makes a string that holds a blank refer to it, as to something that is not declared.
func blankOut(expr hclsyntax.Expression) bool {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok {
		return true
	}
	for i, part := range template.Parts {
		if text, ok := analyzer.KeyName(part); ok && strings.Contains(text, blank) {
			root := hcl.TraverseRoot{Name: blankFor(text), SrcRange: part.Range()}
			template.Parts[i] = &hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{root}, SrcRange: part.Range()}
		}
	}
	return true
}
