package rekey

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A key is chosen on one set of inputs. It is then tried on the others that the code shows.

// checkKeys fails if the key does not suit the elements in some instances of the module.
// What is not known shows no fault, unless it stays so until apply.
func (s *suggestion) checkKeys(instances []*eval.Module) error {
	if s.lists != nil {
		return nil
	}
	for _, m := range instances {
		for _, rep := range s.Group {
			if x := m.Expand(rep.Block); x.Known && len(x.Instances) == 0 {
				continue
			}
			if err := s.checkElements(rep, rep.Value(m).Value); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkSensitive fails if a count is sensitive, as for_each may not be. It leaves out the
// overrides, since a switch that is taken to be on has lost its mark.
func checkSensitive(at trial, g repeat.Group) error {
	instances, _ := trial{frame: at.frame}.instancesBelow(at.root) // what is not known shows no fault
	for _, m := range instances {
		for _, rep := range g {
			if rep.Expand(m).Value.WhollySensitive() {
				return obstacle.New(obstacle.SensitiveSwitch, rep.Argument.Name)
			}
		}
	}
	return nil
}

func (s *suggestion) checkElements(rep *repeat.Repetition, all *value.Value) error {
	if rep.Counted() && len(rep.Guards) > 0 && !s.filters(rep) && !uniform(all) {
		return obstacle.New(obstacle.MixedTypes, rep.Name())
	}
	if rep.Form == repeat.Map {
		return nil
	}
	if err := checkPlanned(rep.Name(), all); err != nil {
		return err
	}
	elements := rep.ElementsOf(all)
	for _, e := range elements {
		for _, f := range s.Key {
			if err := checkPlanned("an element of "+rep.Name(), f.Of(e.Value)); err != nil {
				return err
			}
		}
	}
	if _, err := s.Key.assign(elements); obstacle.Is(err, misfits...) {
		return fmt.Errorf("in %s, %w", rep.Name(), err)
	}
	return nil
}

var misfits = []obstacle.Code{
	obstacle.KeyRepeats, obstacle.KeyNull, obstacle.KeyMissing, obstacle.KeyCollection, obstacle.KeySensitive, obstacle.KeyDocument, obstacle.MixedTypes,
}

// checkPlanned fails for a value that a first plan may not know.
func checkPlanned(what string, v *value.Value) error {
	if v.Kind() != value.Unknown || v.Failed() {
		return nil
	}
	for _, cause := range v.Causes() {
		switch cause.Reason {
		case value.Computed:
			return obstacle.New(obstacle.Computed, what, cause.Name)
		case value.Remote, value.Volatile:
			return obstacle.New(obstacle.NotEvaluated, what, cause)
		default:
		}
	}
	return nil
}

// checkKeysUnder is checkKeys for the excerpt, with more inputs and overrides.
func (s *suggestion) checkKeysUnder(inputs []scope.Input, overrides ...eval.Override) error {
	top := scope.Replaced(s.frame.Top(), s.original)[0]
	top.Inputs = append(inputs, top.Inputs...)
	instances, _ := trial{frame: s.frame, overrides: overrides}.instancesBelow(eval.NewRoot(top)) // what is not known shows no fault
	return s.checkKeys(instances)
}

// checkStages tries each entry of the maps that an input picks from, as in local.all[var.stage].
func (s *suggestion) checkStages() error {
	const maxStages = 20
	if !s.computedFrom(func(m *scope.Module, expr hclsyntax.Expression) bool { return stages(m, expr) != nil }) {
		return nil
	}
	for n, most := 0, 1; n < min(most, maxStages); n++ {
		var stage string
		err := s.checkKeysUnder(nil, func(m *eval.Module, expr hclsyntax.Expression, evaluate func() *value.Value) *value.Value {
			from := stages(m.Frame.Module, expr)
			if from == nil {
				return evaluate()
			}
			all := m.Value(from).Value
			if !all.IsMapping() || n >= all.Len() || all.Sensitive() {
				return evaluate()
			}
			most, stage = max(most, all.Len()), all.Keys()[n].Text()
			return all.Elems()[n]
		})
		if stage != "" && obstacle.Is(err, obstacle.KeyRepeats, obstacle.KeyNull, obstacle.Computed) {
			return fmt.Errorf("for %q, %w", stage, err)
		}
	}
	return nil
}

// stages returns the collection that an expression picks from by a variable, or nil.
func stages(m *scope.Module, expr hclsyntax.Expression) hclsyntax.Expression {
	var from hclsyntax.Expression
	if index, ok := expr.(*hclsyntax.IndexExpr); ok {
		from = index.Collection
	} else if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && call.Name == "lookup" && len(call.Args) > 1 {
		from = call.Args[0]
	}
	if from == nil || m.Bind(m.Definition(selector(expr))).Target != scope.Var || !(repeat.Source{Module: m}).Closed(from) {
		return nil
	}
	return from
}

// checkBranches looks for a key that is unknown until apply behind a condition, or in a
// collection that is empty with these inputs.
func (s *suggestion) checkBranches() error {
	refersToBlock := func(m *scope.Module, expr hclsyntax.Expression) bool {
		bound := m.Bind(expr)
		return bound.Target == scope.Call || (bound.Target == scope.Resource && bound.Block.Type == "resource")
	}
	if !s.computedFrom(refersToBlock) {
		return nil
	}
	for _, holds := range []bool{true, false} {
		conditions := map[hclsyntax.Expression]bool{}
		branch := func(_ *eval.Module, expr hclsyntax.Expression, evaluate func() *value.Value) *value.Value {
			if choice, ok := expr.(*hclsyntax.ConditionalExpr); ok {
				conditions[analyzer.Unwrap(choice.Condition)] = true
			}
			if conditions[expr] {
				return value.Truth(holds)
			}
			return evaluate()
		}
		on := switchesOf(s.frame, s.Group).Everywhere
		made := sample(s.trials[0].root.With(branch).With(on), moves.Path(s.frame), s.Group, true)
		if err := s.checkKeysUnder(nil, branch, made.override, on); obstacle.Is(err, obstacle.Computed) {
			return fmt.Errorf("with other inputs, %w", err)
		}
	}
	return nil
}

// computedFrom reports whether the collection, a local value behind it or an argument of the
// calls above holds an expression that passes a test.
func (s *suggestion) computedFrom(test func(*scope.Module, hclsyntax.Expression) bool) bool {
	found, seen := false, map[hclsyntax.Expression]bool{nil: true}
	var search func(*scope.Frame, hclsyntax.Expression)
	search = func(f *scope.Frame, expr hclsyntax.Expression) {
		if seen[expr] {
			return
		}
		seen[expr] = true
		analyzer.Inspect(expr, func(inner hclsyntax.Expression) bool {
			found = found || test(f.Module, inner)
			if bound := f.Module.Bind(inner); bound.Target == scope.Local {
				search(f, f.Module.Locals[bound.Name].Expr)
			} else if bound.Target == scope.Var {
				search(f.Parent, f.Argument(bound.Name))
			}
			return !found
		})
	}
	search(s.frame, s.Reader().Collection)
	search(s.frame, s.Reader().Fast)
	return found
}

// checkVarFiles tries the var files of the top module.
func (s *suggestion) checkVarFiles() error {
	top := s.frame.Top().Module
	for _, file := range varFiles(top) {
		if err := s.checkKeysUnder([]scope.Input{{File: file}}); obstacle.Is(err, misfits...) {
			return fmt.Errorf("with %s, %w", strings.TrimPrefix(file.Name, top.Dir+"/"), err)
		}
	}
	return nil
}

// varFiles returns the files that set a variable of a module only when a flag names them.
// They lie in its directory, or in one directly below that is no module.
func varFiles(m *scope.Module) []*syntax.File {
	return scope.Cached(m, "var files", func() []*syntax.File {
		var files []*syntax.File
		read := func(name string) {
			if !scope.IsValues(path.Base(name)) || m.File(name) != nil {
				return
			}
			if src, err := m.ReadFile(name); err == nil {
				if file := syntax.ParseValues(name, src); file.Err == nil && m.Declares(file) > 0 {
					files = append(files, file)
				}
			}
		}
		entries, _ := m.FS().ReadDir(m.Dir) // the module was loaded from it
		for _, entry := range entries {
			name := path.Join(m.Dir, entry.Name())
			if !entry.IsDir() {
				read(name)
				continue
			}
			below, _ := m.FS().ReadDir(name) // one that cannot be read has no file to offer
			if strings.HasPrefix(entry.Name(), ".") || slices.ContainsFunc(below, func(e fs.DirEntry) bool { return scope.IsConfig(e.Name()) }) {
				continue
			}
			for _, inner := range below {
				read(path.Join(name, inner.Name()))
			}
		}
		return files
	})
}
