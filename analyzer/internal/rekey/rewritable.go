package rekey

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// CheckVersion fails if a module cannot run on a Terraform that has for_each and moved
// blocks, below a root. The constraints are those of all the modules that run with it.
func CheckVersion(root, m *scope.Module, required string) error {
	switch {
	case m.Legacy || root.Legacy || !provider.Overlap(required, ">= 0.12.6"):
		return obstacle.New(obstacle.BeforeForEach)
	case (m.UsesFunction("list") || m.UsesFunction("map")) && scope.Cached(m, "calls removed", func() bool { return callsRemoved(m) }):
		return obstacle.New(obstacle.RemovedFunctions)
	default:
		return nil
	}
}

// callsRemoved reports whether a module calls a function that Terraform 0.15 removed.
func callsRemoved(m *scope.Module) bool {
	isRemoved := func(expr hclsyntax.Expression) bool {
		call, ok := expr.(*hclsyntax.FunctionCallExpr)
		return ok && (call.Name == "list" || call.Name == "map")
	}
	return slices.ContainsFunc(m.Blocks, func(b *analyzer.Block) bool { return b.Type != "variable" && b.Holds(isRemoved) })
}

// CheckReferrers fails if something in the module that cannot be rewritten declares a
// member or refers to one.
func CheckReferrers(g repeat.Group) error {
	m := g.Reader().Module
	for _, file := range m.Files {
		declares := func(b *analyzer.Block) bool {
			return slices.ContainsFunc(g, func(rep *repeat.Repetition) bool {
				return b.Type == rep.Block.Type && slices.Equal(b.Labels, rep.Block.Labels)
			})
		}
		if err := Editable(file.Name); err != nil && slices.ContainsFunc(file.Blocks, declares) {
			return err
		}
		if stem, isTofu := strings.CutSuffix(file.Name, ".tofu"); isTofu {
			twin, err := m.ReadFile(stem + ".tf")
			harmless := err == nil && onlySettings(file) && onlySettings(syntax.Parse(stem+".tf", twin))
			if !harmless && !errors.Is(err, fs.ErrNotExist) {
				return obstacle.New(obstacle.TofuTwin, path.Base(stem+".tf"), path.Base(file.Name))
			}
		}
	}
	return cmp.Or(checkOverridden(g), CheckImports(m, "", g))
}

// onlySettings reports whether a file has nothing but terraform blocks, which neither
// give nor use a value.
func onlySettings(file *syntax.File) bool {
	return file.Err == nil && !slices.ContainsFunc(file.Blocks, func(b *analyzer.Block) bool { return b.Type != "terraform" })
}

// checkOverridden fails on a reference to a member that an override file hides. It
// would stay as it is, and come into force wherever that file is absent.
func checkOverridden(g repeat.Group) (err error) {
	m := g.Reader().Module
	if !slices.ContainsFunc(m.Files, func(f *syntax.File) bool { return scope.IsOverride(f.Name) }) {
		return nil
	}
	inForce := map[hclsyntax.Expression]bool{}
	for _, b := range m.Blocks {
		syntax.EachAttribute(b, func(_ string, expr hclsyntax.Expression) { inForce[expr] = true })
	}
	for _, file := range m.Files {
		for _, b := range file.Blocks {
			syntax.EachAttribute(b, func(name string, expr hclsyntax.Expression) {
				for _, rep := range g {
					if !inForce[expr] && strings.Contains(m.Text(expr.Range()), rep.Block.Address()) {
						err = obstacle.New(obstacle.Overridden, name, path.Base(file.Name), rep.Block.Address())
					}
				}
			})
		}
	}
	return err
}

// checkMovesBack fails on a move that once took a counted member from keys to positions. It may
// start at one of the new keys, which fails every plan.
func checkMovesBack(g repeat.Group) error {
	m := g.Reader().Module
	for _, b := range blocksOf(m, "moved") {
		for _, rep := range g {
			if from := b.Argument("from"); from != nil && rep.Counted() && strings.HasPrefix(m.Text(from.Range()), rep.Block.Address()+`["`) {
				return obstacle.New(obstacle.MoveFromKey, rep.Block.Address())
			}
		}
	}
	return nil
}

var subscript = regexp.MustCompile(`\[[^\[\]]*\]|["\s]`)

// CheckImports fails if an import block of a module names an instance of a member,
// whose address there has the prefix.
func CheckImports(m *scope.Module, prefix string, g repeat.Group) error {
	const maxNesting = 3
	for _, b := range blocksOf(m, "import") {
		if b.Attr("to") == nil {
			continue
		}
		to := m.Text(b.Attr("to").Expr.Range())
		for range maxNesting {
			to = subscript.ReplaceAllString(to, "")
		}
		for _, rep := range g {
			if strings.HasPrefix(to+".", prefix+rep.Block.Address()+".") {
				return obstacle.New(obstacle.Imported, path.Base(b.Range.Filename), rep.Block.Address())
			}
		}
	}
	return nil
}
