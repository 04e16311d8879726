// Package deploy answers what is deployed: the one list of deployments that --base,
// migrate and the editor share.
//
// A [Snapshot] is one state of the files. The deployments of a directory come from the
// first source that has any: deployment blocks in the config, a Terragrunt unit, or else
// the root module with each stack of var files and each workspace. A further source is a
// case in [Snapshot.find] and, if other files than the module's feed it, in [Snapshot.Reached].
//
// Nothing says which var files are used, or with which others, so that much is inferred
// from their places, names and variables. A check takes the likeliest reading, since a
// guess must not give a finding. What is to be written must suit the other readings too,
// which [Snapshot.Possible] gives.
package deploy

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/terragrunt"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Source says where a deployment was learnt from.
type Source int

// The sources of deployments.
const (
	// Root is a root module with its auto-loaded tfvars files.
	Root Source = iota
	// VarFiles is a root module with further var files that were found.
	VarFiles
	// Flags is a root module with the user's --var-file flags.
	Flags
	// Declared is a deployment block.
	Declared
	// Unit is a terragrunt.hcl.
	Unit
	// Library is a module that nothing deploys, which stands for all its unseen callers.
	Library
)

func (s Source) String() string {
	return [...]string{"root", "var-files", "flags", "declared", "terragrunt", "library"}[s]
}

// A Tool is the name of the program that applies a deployment.
type Tool string

// The tools.
const (
	Terraform Tool = "terraform"
	OpenTofu  Tool = "tofu"
)

// A Deployment is one state: a root module, its inputs and its workspace. It is immutable.
type Deployment struct {
	// Name is that of the deployment block, or else made of the directory, from the top of
	// the repository, the var file and the workspace.
	Name string
	// Dir is where the tool is run, and Module where the code is. Both are real names.
	// Module is empty if the code is not in the repository, and then Remote is its source,
	// if that is known.
	Dir, Module, Remote string
	// Overlay, if set, is a directory whose files are copied over the module's.
	Overlay string
	// Workspace is empty unless something names it. terraform.workspace is then unknown.
	Workspace string
	// Inputs come on top of the auto-loaded tfvars files.
	Inputs []scope.Input
	Source Source
	Tool   Tool
	// Sample is set for an example or a test, which says nothing of a module's real callers.
	Sample bool
	// Deployed is set for a published Library that other deployments here use too.
	Deployed bool
	// Partial is set if it has inputs that cannot be read, so that no default is certain.
	Partial bool
	// Unread are the var files that it names and that cannot be read.
	Unread []string
	// Foreign is set, by [Snapshot.Possible], if its var file seems to be meant for another root.
	Foreign bool
	// Unresolved says what could not be worked out, for people to read.
	Unresolved []string
	// Reads are the real names of the other files that it was worked out from, absent ones too.
	Reads []string

	snapshot    *Snapshot
	declaration *config.Deployment
	unit        *terragrunt.Unit
	// main is the var file that tells it from the others of its directory, or "".
	main string
	// crossed are the var files of other dimensions, such as a region's, which tell it apart too.
	crossed []string
	// open is set if its code works in workspaces that it does not show, and untold if it stands
	// for those that the code tells apart without naming them.
	open, untold bool
	// err is why it cannot be loaded.
	err error
}

// VarFiles returns the names of the var files among the inputs, in order.
func (d *Deployment) VarFiles() []string {
	var names []string
	for _, in := range d.Inputs {
		if isVarFile(in) {
			names = append(names, in.File.Name)
		}
	}
	return names
}

func isVarFile(in scope.Input) bool {
	return in.File != nil && in.File.Name != "" && !in.Env && path.Ext(in.File.Name) != ".hcl"
}

// Answers reports whether a user may mean the deployment by a word: its workspace, or
// its var file by path or by stem.
func (d *Deployment) Answers(word string) bool {
	if d.main != "" && slices.Contains([]string{vfs.Rel(d.Dir, d.main), stem(d.main)}, word) {
		return true
	}
	return word == cmp.Or(d.Workspace, DefaultWorkspace) || word == path.Base(d.Dir)
}

// Program returns the command that runs the deployment's tool in its Dir.
func (d *Deployment) Program() string {
	if d.snapshot.isUnitDir(d.Dir) {
		return "terragrunt"
	}
	return string(d.Tool)
}

// Env returns the environment that its deployment block gives it.
func (d *Deployment) Env() map[string]string {
	if d.declaration == nil {
		return nil
	}
	return d.declaration.Env
}

// ID is the same for the deployments that differ only in how their var files are combined.
func (d *Deployment) ID() string { return d.Dir + "\x00" + d.identity(nil) }

// GivenBy reports whether some flags name the deployment's var files, and no others.
func (d *Deployment) GivenBy(flags []scope.Input) bool {
	return len(d.VarFiles()) > 0 && slices.Equal(d.VarFiles(), (&Deployment{Inputs: flags}).VarFiles())
}

// With returns the deployment with other inputs.
func (d *Deployment) With(inputs []scope.Input) *Deployment {
	other := *d
	other.Inputs = inputs
	return &other
}

func (s *Snapshot) name(dir, main, workspace string, crossed ...string) string {
	files := []string{vfs.Rel(dir, main)}
	for _, name := range crossed {
		files = append(files, vfs.Rel(dir, name))
	}
	parts := slices.DeleteFunc([]string{vfs.Rel(s.Top, dir), strings.Join(files, "+"), workspace}, func(part string) bool { return part == "" || part == "." })
	return cmp.Or(strings.Join(parts, ":"), ".")
}

func toolOf(root *scope.Module) Tool {
	locked := root.Lock != nil && bytes.Contains(root.Lock.Src, []byte("opentofu"))
	if locked || slices.ContainsFunc(root.Files, func(f *syntax.File) bool { return strings.Contains(path.Base(f.Name), ".tofu") }) {
		return OpenTofu
	}
	return Terraform
}
