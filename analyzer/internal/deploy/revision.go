package deploy

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// At returns the snapshot of an earlier state of the files, such as a git revision. changed
// are the files that differ from s, and renames maps the names in s to the earlier ones. The
// caller must close it.
func (s *Snapshot) At(revision vfs.FS, changed []string, renames map[string]string) *Snapshot {
	fsys := vfs.Routed(func(name string) vfs.FS {
		if IsInstalled(name) {
			return s.Loader.FS // today's .terraform, even in a repository that does not ignore it
		}
		return revision
	})
	changed = slices.DeleteFunc(sorted(changed), func(name string) bool { return discover.InCache(vfs.Rel(s.Top, name)) })
	opts := s.Options
	opts.Loader = &scope.Loader{FS: fsys, Fence: s.Loader.Fence, Ignored: s.Loader.Ignored, Parsed: s.parsed}
	if slices.ContainsFunc(changed, s.isConfigFile) {
		opts.Config = &config.Set{FS: fsys, Fence: s.Config.Fence, Rules: s.Config.Rules, File: s.Config.File}
	}
	opts.Inputs = map[string][]scope.Input{}
	old := newSnapshot(opts, func() *discover.Graph { return s.Graph().At(fsys, changed) })
	old.graphOf = s.graphOf
	old.later, old.changed, old.renames, old.clones = s, changed, renames, &clones{trees: map[string]*git.Tree{}}
	for dir, flags := range s.Inputs {
		old.Inputs[old.earlierDir(dir)], _ = old.reread(flags)
	}
	return old
}

// Close ends the git processes behind a snapshot from [Snapshot.At].
func (s *Snapshot) Close() { s.clones.close() }

func (s *Snapshot) isConfigFile(name string) bool {
	return s.Config != nil && (path.Base(name) == config.FileName || name == s.Config.File)
}

// parsed spares parsing a file twice when both sides have the same bytes.
func (s *Snapshot) parsed(name string, src []byte) *syntax.File {
	m, err := s.Loader.Load(path.Dir(name))
	if err != nil || m.Legacy { // how a file is read in 0.11 depends on its neighbours
		return nil
	}
	if f := m.File(name); f != nil && bytes.Equal(f.Src, src) {
		return f
	}
	return nil
}

// Changed reports whether a file, or one below a directory, differs between a snapshot from
// [Snapshot.At] and the later one.
func (s *Snapshot) Changed(name string) bool {
	below, _ := slices.BinarySearch(s.changed, name+"/")
	return has(s.changed, name) || (name != "" && below < len(s.changed) && vfs.Within(s.changed[below], name))
}

// reread returns the later snapshot's inputs with each var file as it is here. One that is
// absent stays as it is, since comparing it with the defaults would invent changes.
func (s *Snapshot) reread(inputs []scope.Input) (earlier []scope.Input, absent []string) {
	for _, in := range inputs {
		if isVarFile(in) {
			name := cmp.Or(s.renames[in.File.Name], in.File.Name)
			if src, err := vfs.ReadFile(s.Loader.FS, name); err == nil {
				in.File = syntax.ParseValues(name, src)
			} else {
				absent = append(absent, in.File.Name)
			}
		}
		earlier = append(earlier, in)
	}
	return earlier, absent
}

// earlierDir returns where the later snapshot's module in dir is here.
func (s *Snapshot) earlierDir(dir string) string {
	now := s.later.module(dir)
	if now == nil || len(s.renames) == 0 || s.module(dir) != nil {
		return dir
	}
	// Only a directory that is gone has moved; otherwise files were taken out of it. A file
	// such as versions.tf is alike everywhere, so most of the code must have come along.
	total, taken := 0, map[string]int{}
	for _, f := range now.Files {
		total += len(f.Src)
		if was, ok := s.renames[f.Name]; ok && s.later.module(path.Dir(was)) == nil {
			taken[path.Dir(was)] += len(f.Src)
		}
	}
	for was, size := range taken {
		if 2*size > total {
			return was
		}
	}
	return dir
}

// Earlier returns what a deployment of the later snapshot was in this one, or nil if it is new.
func (s *Snapshot) Earlier(d *Deployment) *Deployment {
	dir := s.earlierDir(d.Dir)
	if d.Source == Library {
		return s.library(dir)
	}
	if old := s.listing(dir).byIdentity[d.identity(s.renames)]; old != nil {
		return old
	}
	return s.rebase(d, dir)
}

// identity tells a deployment from the others of its directory.
func (d *Deployment) identity(renames map[string]string) string {
	if d.declaration != nil {
		return "\x00" + d.Name
	}
	return d.filesIdentity(renames) + "\x00" + d.Workspace
}

func (d *Deployment) filesIdentity(renames map[string]string) string {
	names := d.mains()
	for i, name := range names {
		names[i] = cmp.Or(renames[name], name)
	}
	return strings.Join(names, "\x00")
}

// mains returns the var files that tell a deployment from the others of its directory.
func (d *Deployment) mains() []string {
	if d.main == "" {
		return nil
	}
	return append([]string{d.main}, d.crossed...)
}

// carried returns what becomes of a deployment that the later code no longer shows but still works
// in, or nil. It has lost its workspace, or all the variables of its var file.
func (s *Snapshot) carried(old *Deployment) *Deployment {
	if old.Source == VarFiles && s.later.exists(old.main) && len(s.later.varFiles().owners[old.main]) == 0 && len(s.later.Of(old.Dir)) > 0 {
		now := *old
		now.snapshot = s.later
		now.Inputs, _ = s.later.reread(old.Inputs)
		return &now
	}
	if old.declaration != nil || old.unit != nil || (old.Workspace == "" && !old.untold) {
		return nil
	}
	for _, now := range s.later.Of(old.Dir) {
		if now.open && now.filesIdentity(s.renames) == old.filesIdentity(nil) {
			return now.in(old.Workspace, true)
		}
	}
	return nil
}

// rebase returns a deployment that this snapshot does not list, as it would have been here. It is
// nil if what makes the deployment is new, rather than only what shows it.
func (s *Snapshot) rebase(d *Deployment, dir string) *Deployment {
	olds := s.Of(dir)
	switch {
	case d.declaration != nil:
		return s.redeclare(d, dir)
	case len(olds) == 1 && len(s.later.Of(d.Dir)) == 1 && (olds[0].main == "" || d.main == "") && olds[0].Workspace == "":
		// The only deployment has gained or lost its var file, its unit or its workspace.
		old := *olds[0]
		old.Workspace = d.Workspace
		return &old
	case s.module(dir) == nil || d.Source == Unit:
		return nil
	case d.Workspace != "" && slices.Contains(s.later.Of(d.Dir), d) && lacksWorkspace(olds, d.Workspace):
		return nil
	}
	if _, absent := s.reread(d.Inputs); d.Source != Flags && slices.ContainsFunc(d.mains(), func(name string) bool { return slices.Contains(absent, name) }) {
		return nil
	}
	return s.Reread(d)
}

// Reread returns a root of the later snapshot with those of the same var files that this one has.
func (s *Snapshot) Reread(d *Deployment) *Deployment {
	inputs, absent := s.reread(d.Inputs)
	old := *d
	old.Dir, old.Module, old.snapshot = s.earlierDir(d.Dir), s.earlierDir(d.Dir), s
	old.Inputs = slices.DeleteFunc(inputs, func(in scope.Input) bool {
		return in.File != nil && d.Source != Flags && slices.Contains(absent, in.File.Name)
	})
	return &old
}

// lacksWorkspace reports whether the deployments are in named workspaces, and none in this one.
func lacksWorkspace(deployments []*Deployment, name string) bool {
	return len(deployments) > 0 && !slices.ContainsFunc(deployments, func(d *Deployment) bool {
		return d.Workspace == "" || d.Workspace == name || d.Workspace == DefaultWorkspace || d.declaration != nil
	})
}

// redeclare is rebase for a deployment block that is new or renamed.
func (s *Snapshot) redeclare(d *Deployment, dir string) *Deployment {
	blocks := s.declarations()[dir]
	for _, old := range s.Of(dir) {
		kept := slices.ContainsFunc(s.later.Of(d.Dir), func(now *Deployment) bool { return now.Name == old.Name })
		if old.declaration != nil && !kept && old.recipe() == d.recipe() {
			return old
		}
	}
	old := s.declared(dir, d.declaration)
	if len(blocks) > 0 || old.err != nil || len(old.VarFiles()) < len(d.VarFiles()) {
		return nil
	}
	return old
}
