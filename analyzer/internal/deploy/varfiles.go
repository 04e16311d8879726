package deploy

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A varFileIndex says which root modules the further var files of a snapshot are for.
type varFileIndex struct {
	// all are in order. One that cannot be read has Err.
	all []*syntax.File
	// of holds the files by root module, and owners the root modules by file.
	of     map[string][]*syntax.File
	owners map[string][]string
}

func (s *Snapshot) indexVarFiles() *varFileIndex {
	index := &varFileIndex{of: map[string][]*syntax.File{}, owners: map[string][]string{}}
	for _, name := range s.Graph().ValueFiles {
		if s.loadedUnasked(name) || s.isSampleFile(name) || !s.Loader.Fence.Allows(s.realName(name)) {
			continue
		}
		file, err := s.readVarFile(name)
		if err != nil {
			file = &syntax.File{Name: name, Err: &syntax.Error{Range: hcl.Range{Filename: name}, Message: vfs.Reason(err).Error()}}
		}
		if isBackendConfig(file) {
			continue
		}
		index.all, index.owners[name] = append(index.all, file), s.owners(file)
		for _, dir := range index.owners[name] {
			index.of[dir] = append(index.of[dir], file)
		}
	}
	return index
}

// loadedUnasked reports whether a tfvars file belongs to the module or unit beside it.
func (s *Snapshot) loadedUnasked(name string) bool {
	dir := path.Dir(name)
	if s.isUnitDir(dir) {
		return true
	}
	if !scope.IsAutoValues(path.Base(name)) || !s.Graph().IsModule(dir) {
		return false
	}
	// A directory with nothing but a backend block keeps the settings of a root elsewhere.
	return s.Graph().Mentions(dir, "variable")
}

var backendSetting = regexp.MustCompile(`^(bucket|key|region|prefix|profile|encrypt|role_arn|kms_key_id|dynamodb_table|use_\w+|workspace_key_prefix|` +
	`(storage_account|container|resource_group)_name|(subscription|tenant)_id|access_key|secret_key|address|path|organization|hostname)$`)

// isBackendConfig reports whether a file is for -backend-config.
func isBackendConfig(file *syntax.File) bool {
	named := strings.Contains(strings.ToLower(path.Base(path.Dir(file.Name))+path.Base(file.Name)), "backend")
	return named && !slices.ContainsFunc(variablesOf(file), func(name string) bool { return !backendSetting.MatchString(name) })
}

// readVarFile fails for a file that cannot be read, but not for one that does not parse.
func (s *Snapshot) readVarFile(name string) (*syntax.File, error) {
	if !s.Loader.Fence.Allows(s.realName(name)) {
		return nil, &fs.PathError{Op: "read", Path: name, Err: vfs.ErrOutside}
	}
	src, err := vfs.ReadFile(s.Loader.FS, name)
	if err != nil {
		return nil, err
	}
	return syntax.ParseValues(name, src), nil
}

// owners returns the modules that a var file is for: the one that it lies in, if that
// declares one of its variables, or else the nearest that it fits.
func (s *Snapshot) owners(file *syntax.File) []string {
	graph := s.Graph()
	home := graph.ModuleAbove(file.Name)
	shared := ""
	if home != "" && s.onlyLends(home) {
		home, shared = "", home
	}
	if home != "" && len(file.Attrs) == 0 {
		return []string{home}
	}
	declared := map[string][]string{}
	for _, name := range variablesOf(file) {
		for _, dir := range graph.Declarers(name) {
			if dir == home || (dir != shared && !graph.IsCalled(dir)) {
				declared[dir] = append(declared[dir], name)
			}
		}
	}
	if len(declared[home]) > 0 {
		return []string{home}
	}
	candidates := slices.Sorted(maps.Keys(declared))
	for dir := path.Dir(file.Name); dir != "." && vfs.Within(dir, s.Top); dir = path.Dir(dir) {
		near := slices.DeleteFunc(slices.Clone(candidates), func(root string) bool { return !vfs.Within(root, dir) })
		if owners := fitting(file, near, declared); len(owners) > 0 {
			return namedBy(vfs.Rel(dir, file.Name), owners)
		}
	}
	return nil
}

// onlyLends reports whether a directory has no object of its own, and keeps files that
// other modules link to, such as the variables of several roots.
func (s *Snapshot) onlyLends(dir string) bool {
	graph := s.Graph()
	if graph.Mentions(dir, `resource "`) || graph.Mentions(dir, `module "`) || s.module(dir) == nil {
		return false
	}
	files := map[string]bool{}
	for _, f := range s.module(dir).Files {
		files[f.Name] = true
	}
	return len(graph.Holders(files)) > 1
}

// fitting returns the roots that declare most of a file's variables, or all of them if the
// file is shared: it is named so, or they declare its variables between them.
func fitting(file *syntax.File, roots []string, declared map[string][]string) []string {
	var most, between []string
	for _, root := range roots {
		between = append(between, declared[root]...)
		if 2*len(declared[root]) > len(file.Attrs) {
			most = append(most, root)
		}
	}
	if namedAsLayer(file.Name) || (len(most) == 0 && len(sorted(between)) == len(file.Attrs)) {
		return roots
	}
	return most
}

// namedBy returns those of the roots whose directory a file's path names, or failing that all.
func namedBy(file string, roots []string) []string {
	words := append(strings.Split(path.Dir(file), "/"), stem(file))
	named := slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return !slices.Contains(words, path.Base(root)) })
	if len(named) == 0 {
		return roots
	}
	return named
}

// Strays returns, in order, the var files that fit no root module and that no deployment names.
func (s *Snapshot) Strays() []string {
	var named, strays []string
	for _, inputs := range s.Inputs {
		named = append(named, (&Deployment{Inputs: inputs}).VarFiles()...)
	}
	for _, blocks := range s.declarations() {
		for _, block := range blocks {
			named = append(named, block.VarFiles...)
		}
	}
	for _, dirs := range s.unitsUsing() {
		for _, dir := range dirs {
			for _, d := range s.Of(dir) {
				named = slices.Concat(named, d.VarFiles(), d.Reads)
			}
		}
	}
	for i, name := range named {
		named[i] = s.realName(name)
	}
	named = sorted(named)
	index := s.varFiles()
	for _, file := range index.all {
		used := len(index.owners[file.Name]) > 0 || has(named, s.realName(file.Name))
		sample := slices.ContainsFunc(strings.Split(vfs.Rel(s.Top, path.Dir(file.Name)), "/"), sampleDir.MatchString)
		if !used && !sample && len(file.Attrs) > 0 && !s.excludes(path.Dir(file.Name), file.Name) {
			strays = append(strays, file.Name)
		}
	}
	return strays
}

// StrayNotice says that a file of [Snapshot.Strays] is not checked.
func StrayNotice(name string) scope.Notice {
	return scope.Notice{File: name, Message: "no root module declares its variables, so it is in no deployment; list it under var_files in a deployment block"}
}

// variablesOf returns, in order, the names that a var file sets.
func variablesOf(file *syntax.File) []string {
	names := make([]string, len(file.Attrs))
	for i, a := range file.Attrs {
		names[i] = a.Name
	}
	return sorted(names)
}

// stem returns the base name of a var file without its extensions.
func stem(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path.Base(name), ".json"), ".tfvars")
}
