package deploy

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/terragrunt"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// unit reads the Terragrunt unit in dir, with the environment that the user declares.
func (s *Snapshot) unit(dir string, env map[string]string) *Deployment {
	u := s.terragrunt.Unit(dir, s.environment(dir, env))
	d := &Deployment{
		Name: s.name(dir, "", ""), Dir: dir, Source: Unit, Sample: s.isSample(dir), snapshot: s,
		Module: u.Module, Remote: u.Remote, Overlay: dir, Workspace: cmp.Or(u.Workspace, s.Workspace), Inputs: u.Inputs, Partial: u.Partial,
		Reads: u.Reads, Unread: u.Unread, Unresolved: wordUnresolved(u.Unresolved), unit: u, err: u.Err,
	}
	if failed, ok := errors.AsType[*fs.PathError](u.Err); ok {
		d.Unresolved = []string{fmt.Sprintf("%s cannot be read: %v", vfs.Rel(dir, failed.Path), failed.Err)}
	}
	if u.Doubt != nil && d.err == nil {
		d.err = &sourceError{*u.Doubt}
	}
	if len(s.declarations()[dir]) == 0 {
		d.Inputs = slices.Concat(d.Inputs, s.Inputs[dir])
	}
	if s.Rewriting && d.Check() == nil {
		d.err = d.standAlone()
	}
	d.Tool = s.toolOfUnit(d)
	return d
}

// Unassuming returns a unit with no default of get_env or of a feature flag taken, since a pipeline
// may set them. It reports false if that makes no difference.
func (d *Deployment) Unassuming() (*Deployment, bool) {
	if d.Source != Unit || d.unit == nil {
		return d, false
	}
	s, other := d.snapshot, *d
	other.unit = s.terragrunt.Unit(d.Dir, terragrunt.Environment{Open: true})
	other.Inputs, other.Partial = slices.Concat(other.unit.Inputs, s.Inputs[d.Dir]), other.unit.Partial
	return &other, other.unit.Digest() != d.unit.Digest()
}

// Sources returns those of Reads that give the deployment's code or inputs.
func (d *Deployment) Sources() []string {
	return slices.DeleteFunc(slices.Clone(d.Reads), func(name string) bool { return d.unit != nil && slices.Contains(d.unit.Copied, name) })
}

// environment takes a declaration's word for what is not set.
func (s *Snapshot) environment(dir string, declared map[string]string) terragrunt.Environment {
	return terragrunt.Environment{Values: declared, Open: s.terragrunt.Wary && len(s.declarations()[dir]) == 0}
}

func (s *Snapshot) toolOfUnit(d *Deployment) Tool {
	switch binary := path.Base(d.unit.Binary); {
	case strings.Contains(binary, "tofu"):
		return OpenTofu
	case strings.Contains(binary, "terraform"):
		return Terraform
	}
	for _, dir := range []string{d.Dir, d.Module} {
		if m, err := s.Loader.Load(dir); dir != "" && err == nil && toolOf(m) == OpenTofu {
			return OpenTofu
		}
	}
	return Terraform
}

// A sourceError says that it is not known where a unit's code is.
type sourceError struct{ Cause value.Cause }

func (e *sourceError) Error() string { return "its source depends on " + e.Cause.String() }

// An alteredError says that a unit's code is more than its module's files, in a way that a
// rewrite of those files could break.
type alteredError struct{ File string }

func (e *alteredError) Error() string {
	return fmt.Sprintf("Terragrunt adds %s to the module, and that file overrides or refers to its blocks: move that code into the module first", e.File)
}

// standAlone makes a unit's inputs say all that the unit does to its module, since a rewrite
// loads the module by itself. It fails if they cannot.
func (d *Deployment) standAlone() error {
	loader := d.snapshot.Loader
	own, err := loader.Load(d.Module)
	if err != nil {
		return err
	}
	whole, err := d.root(loader)
	if err != nil || whole == own {
		return err
	}
	for _, f := range slices.Concat(whole.Files, whole.ValueFiles) {
		if own.File(f.Name) == nil && alters(f, own, whole) {
			return &alteredError{path.Base(f.Name)}
		}
	}
	if slices.ContainsFunc(whole.ValueFiles, func(f *syntax.File) bool { return own.File(f.Name) == nil }) {
		var files []scope.Input
		for _, f := range whole.ValueFiles {
			files = append(files, scope.Input{File: f})
		}
		d.Inputs = append(files, d.Inputs...)
	}
	return nil
}

// alters reports whether a file that is added to a module can change its objects or depend on them.
func alters(added *syntax.File, own, whole *scope.Module) bool {
	isSetting := func(b *analyzer.Block) bool { return b.Type == "terraform" || b.Type == "provider" }
	onlySettings := func(f *syntax.File) bool {
		return len(f.Attrs) == 0 && !slices.ContainsFunc(f.Blocks, func(b *analyzer.Block) bool { return !isSetting(b) })
	}
	replaced := own.File(path.Join(own.Dir, path.Base(added.Name)))
	if added.Err != nil || (replaced != nil && !onlySettings(replaced)) || (scope.IsOverride(added.Name) && !onlySettings(added)) {
		return true
	}
	refers := func(expr hclsyntax.Expression) bool {
		target := whole.Bind(expr).Block
		return target != nil && target.Type != "data" && own.File(target.Range.Filename) != nil
	}
	return slices.ContainsFunc(added.Blocks, func(b *analyzer.Block) bool {
		return b.Type == "moved" || b.Type == "removed" || b.Type == "import" || b.Holds(refers)
	})
}

// wordUnresolved gives one line to each cause.
func wordUnresolved(all []terragrunt.Unresolved) []string {
	var causes []value.Cause
	parts := map[value.Cause][]string{}
	for _, u := range all {
		if parts[u.Cause] == nil {
			causes = append(causes, u.Cause)
		}
		parts[u.Cause] = append(parts[u.Cause], u.Part)
	}
	var lines []string
	for _, cause := range causes {
		names, verb := sorted(parts[cause]), " needs "
		if len(names) > 1 {
			verb = " need "
		}
		lines = append(lines, strings.Join(names, ", ")+verb+cause.String())
	}
	return lines
}
