package migrate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// checkBlock declines what no rewrite could serve.
func (j *job) checkBlock() error {
	switch {
	case j.block.Type == "data":
		return obstacle.New(obstacle.IsDataSource)
	case !repeat.Repeated(j.block):
		return obstacle.New(obstacle.NotRepeated)
	case j.module.Legacy || j.before.root().Legacy || !provider.Overlap(j.requiredVersion(), ">= 0.12.6"):
		return obstacle.New(obstacle.BeforeForEach)
	case callsRemoved(j.module):
		return obstacle.New(obstacle.RemovedFunctions)
	case len(j.before.frames) >= scope.MaxFrames:
		return obstacle.New(obstacle.TooManyCalls, scope.MaxFrames)
	default:
		return rekey.Editable(j.block.Range.Filename)
	}
}

// callsRemoved reports whether a module calls a function that Terraform 0.15 removed.
func callsRemoved(m *scope.Module) bool {
	found := false
	for _, b := range m.Blocks {
		b.Inspect(func(expr hclsyntax.Expression) bool {
			call, ok := expr.(*hclsyntax.FunctionCallExpr)
			found = found || ok && b.Type != "variable" && (call.Name == "list" || call.Name == "map")
			return !found
		})
	}
	return found
}

func (j *job) requiredVersion() string {
	var all []string
	for _, f := range j.before.frames {
		if required := f.Module.RequiredVersion(); required != "" && !slices.Contains(all, required) {
			all = append(all, required)
		}
	}
	return strings.Join(all, ", ")
}

// checkMembers declines a group that something which cannot be rewritten refers to.
func (j *job) checkMembers() error {
	for _, rep := range j.group {
		for _, file := range j.module.Files {
			if slices.ContainsFunc(file.Blocks, func(b *analyzer.Block) bool { return b.Address() == rep.Block.Address() }) {
				if err := rekey.Editable(file.Name); err != nil {
					return err
				}
			}
		}
		if err := j.checkImports(rep.Block); err != nil {
			return err
		}
	}
	for _, file := range j.module.Files {
		if err := j.checkOverridden(file); err != nil {
			return err
		}
		if stem, isTofu := strings.CutSuffix(file.Name, ".tofu"); isTofu {
			if _, err := j.module.FS().Stat(stem + ".tf"); err == nil {
				return obstacle.New(obstacle.TofuTwin, j.rel(stem+".tf"), j.rel(file.Name))
			}
		}
	}
	return nil
}

// checkOverridden declines a reference to a member that an override file hides. It
// would stay as it is, and come into force wherever that file is absent.
func (j *job) checkOverridden(file *syntax.File) (err error) {
	if !slices.ContainsFunc(j.module.Files, func(f *syntax.File) bool { return scope.IsOverride(f.Name) }) {
		return nil
	}
	inForce := map[hclsyntax.Expression]bool{}
	for _, b := range j.module.Blocks {
		syntax.EachAttribute(b, func(_ string, expr hclsyntax.Expression) { inForce[expr] = true })
	}
	for _, b := range file.Blocks {
		syntax.EachAttribute(b, func(name string, expr hclsyntax.Expression) {
			for _, rep := range j.group {
				if !inForce[expr] && strings.Contains(j.module.Text(expr.Range()), rep.Block.Address()) {
					err = obstacle.New(obstacle.Overridden, name, j.rel(file.Name), rep.Block.Address())
				}
			}
		})
	}
	return err
}

var subscript = regexp.MustCompile(`\[[^\[\]]*\]|["\s]`)

func (j *job) checkImports(b *analyzer.Block) error {
	for _, f := range j.before.frames {
		for _, imp := range f.Module.Blocks {
			if imp.Type != "import" || imp.Attr("to") == nil {
				continue
			}
			to := f.Module.Text(imp.Attr("to").Expr.Range())
			const maxNesting = 3
			for range maxNesting {
				to = subscript.ReplaceAllString(to, "")
			}
			if slices.ContainsFunc(j.addresses(b), func(addr string) bool { return strings.HasPrefix(f.Prefix()+to+".", addr+".") }) {
				return obstacle.New(obstacle.Imported, j.rel(imp.Range.Filename), b.Address())
			}
		}
	}
	return nil
}
