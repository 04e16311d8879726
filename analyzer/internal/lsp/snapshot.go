package lsp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/check"
	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/memo"
	"github.com/tfsteady/tfsteady/analyzer/internal/migrate"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A snapshot is all that one check needs. The server goes on without changing it.
type snapshot struct {
	rules    []*analyzer.Rule
	parses   *parseCache
	folders  []string
	settings settings
	docs     []document
	last     checked
	changes  changes
}

// checked is the immutable result of a check.
type checked struct {
	// users holds the modules of each open file, by its name.
	users map[string][]string
	// modules holds the outcome for each of those, by directory.
	modules map[string]*outcome
	// git is kept as long as users, so that typing does not run it.
	git *gitAnswers
}

// gitAnswers ask git when they are first needed.
type gitAnswers struct {
	ignored func(name string) bool
	// branch returns the default branch of a repository.
	branch func(root string) string
}

func newGitAnswers(ctx context.Context) *gitAnswers {
	var branches memo.Map[string, string]
	return &gitAnswers{discover.Ignored(ctx, disk), func(root string) string {
		return branches.Get(root, check.DefaultBranch(ctx, root))
	}}
}

// An outcome is what checking one module, or comparing one repository, gave.
type outcome struct {
	findings []engine.Finding
	notices  []scope.Notice
	errors   []error
	// texts holds every file that a finding points into.
	texts map[string]*text
	reads *reads
}

func (s *server) snapshot() *snapshot {
	c := &s.checks
	snap := &snapshot{rules: s.Rules, parses: c.parses, folders: s.folders, settings: s.settings, last: c.last, changes: c.pending}
	snap.changes.files = maps.Clone(c.pending.files)
	for _, name := range slices.Sorted(maps.Keys(s.docs)) {
		snap.docs = append(snap.docs, *s.docs[name])
	}
	return snap
}

func (s *snapshot) overlay() *vfs.Overlay {
	buffers, edited := map[string][]byte{}, map[string]int{}
	for _, doc := range s.docs {
		// Of two buffers for one file, the one edited last counts.
		if doc.unread == nil && doc.edited > edited[doc.target] {
			buffers[doc.target], edited[doc.target] = doc.text, doc.edited
		}
	}
	return vfs.NewOverlay(disk, buffers)
}

// check checks the modules of the open files that a change can have reached.
func (s *snapshot) check(ctx context.Context) checked {
	overlay := s.overlay()
	now := checked{users: map[string][]string{}, modules: map[string]*outcome{}}
	if s.last.git == nil || s.changes.users {
		s.last.git = newGitAnswers(context.WithoutCancel(ctx))
	}
	now.git = s.last.git
	for _, doc := range s.docs {
		now.users[doc.name] = s.users(ctx, doc.place)
		for _, dir := range now.users[doc.name] {
			switch {
			case now.modules[dir] != nil || ctx.Err() != nil:
			case s.holds(s.last.modules[dir]):
				now.modules[dir] = s.last.modules[dir]
			default:
				now.modules[dir] = s.module(ctx, overlay, dir)
			}
		}
	}
	return now
}

func (s *snapshot) holds(earlier *outcome) bool {
	if earlier == nil || s.changes.all {
		return false
	}
	for file := range s.changes.files {
		if earlier.reads.include(file) {
			return false
		}
	}
	return true
}

// users returns the modules that an open file belongs to. Searching for those
// that name a template reads the whole repository, so typing does not repeat it.
func (s *snapshot) users(ctx context.Context, file place) []string {
	dir, base := path.Dir(file.entry), path.Base(file.entry)
	if scope.IsConfig(base) || scope.IsAutoValues(base) || base == config.FileName {
		return []string{dir} // the file need not exist yet
	}
	if known, ok := s.last.users[file.name]; ok && !s.changes.users {
		return known
	}
	return discover.Select(ctx, disk, s.folder(dir), []string{file.entry}).Dirs
}

// folder returns the workspace folder that holds dir, or else dir.
func (s *snapshot) folder(dir string) string {
	if i := slices.IndexFunc(s.folders, func(folder string) bool { return vfs.Within(dir, folder) }); i >= 0 {
		return s.folders[i]
	}
	return dir
}

// job returns the check of modules around dir. The fence is its repository, or outside
// git that of a run in the workspace folder.
func (s *snapshot) job(fsys vfs.FS, dir string, modules []string) *check.Job {
	root, inRepo := vfs.Repository(dir)
	if !inRepo {
		root = s.folder(dir)
	}
	fence := discover.Fence(root)
	return &check.Job{
		Selection: &discover.Selection{Dirs: modules, Root: root, Fence: fence},
		Rules:     s.rules, Config: &config.Set{FS: fsys, Fence: fence, Rules: s.rules},
		WorkDir: s.folder(dir), Parsed: s.parses.parse, Ignored: s.last.git.ignored,
		// A rewrite costs more than the whole check, so it waits until it is asked for.
		Terse:  func(f engine.Finding) bool { return slices.Contains(migrate.Rules(), f.Rule) },
		Branch: func() string { return cmp.Or(s.settings.Base, s.last.git.branch(root)) },
	}
}

func newOutcome(fsys vfs.FS, result *engine.Result) *outcome {
	o := &outcome{findings: result.Findings, notices: result.Notices, errors: result.Errors, texts: map[string]*text{}}
	for name, src := range result.Sources {
		o.texts[name] = newText(fsys, name, src)
	}
	return o
}

func (s *snapshot) module(ctx context.Context, overlay *vfs.Overlay, dir string) (o *outcome) {
	fsys := newRecorder(overlay)
	defer func() {
		if cause := recover(); cause != nil {
			o = &outcome{errors: []error{fmt.Errorf("internal error: %v", cause)}}
		}
		o.reads = fsys.reads()
	}()
	o = newOutcome(overlay, s.job(fsys, dir, []string{dir}).Run(ctx, fsys).Result)
	if earlier := s.last.modules[dir]; earlier != nil {
		o.keepStale(earlier, overlay, func(name string) bool { return fsys.opened(name) && s.parses.broken(name) })
	}
	return o
}
