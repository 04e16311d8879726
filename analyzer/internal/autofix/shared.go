package autofix

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A splice is an edit by the real name of its file.
type splice struct {
	file       string
	start, end int
	text       string
}

func (p *Planner) splice(e analyzer.Edit) splice {
	return splice{p.realName(e), e.Range.Start.Byte, e.Range.End.Byte, e.Text}
}

// agreed keeps the findings whose fix every other user of the file asks for too.
// A rule vouches only for its own module: another may pass the variable that looks
// missing, speak another dialect or read the file as plain text.
func (p *Planner) agreed(ctx context.Context, findings []engine.Finding) []engine.Finding {
	files := map[string]bool{}
	for _, f := range findings {
		for _, e := range f.Fix.Edits {
			files[p.realName(e)] = true
		}
	}
	if len(files) == 0 {
		return nil
	}
	users := p.users(ctx, slices.Sorted(maps.Keys(files)))
	wishes := map[string]map[splice]bool{}
	agrees := func(u user, f engine.Finding, s splice) bool {
		if u.objects || u.name == f.Module {
			return !u.objects
		}
		if wishes[u.name] == nil {
			wishes[u.name] = p.wishes(ctx, u.name)
		}
		return wishes[u.name][s]
	}
	return slices.DeleteFunc(findings, func(f engine.Finding) bool {
		// Moved blocks hold for all who use the code that they stand in.
		if slices.ContainsFunc(p.Rules, func(r *analyzer.Rule) bool { return r.Name == f.Rule && r.OfChange }) {
			return false
		}
		for _, e := range f.Fix.Edits {
			s := p.splice(e)
			for _, u := range users[s.file] {
				if !agrees(u, f, s) {
					p.notices = append(p.notices, scope.Notice{File: e.Range.Filename, Message: "a fix is held back: " + u.describe(p.WorkDir)})
					return true
				}
			}
		}
		return false
	})
}

// A user is a module's directory, or another tool's file, that may read a file.
type user struct {
	name   string
	isFile bool
	// objects is set for one that needs the file as it is, whatever it calls for besides.
	objects bool
}

func (u user) describe(workDir string) string {
	switch name := vfs.Rel(workDir, u.name); {
	case u.isFile:
		return name + " names this file too"
	case u.objects:
		return "the module in " + name + " lists this file with fileset(), and may read it as it is"
	default:
		return "the module in " + name + " uses this file too, and does not call for the same edit"
	}
}

// users returns those who hold, name or may read each of the real file names.
func (p *Planner) users(ctx context.Context, files []string) map[string][]user {
	users := map[string][]user{}
	for file, dirs := range discover.Users(ctx, p.Loader.FS, p.Loader.Fence.Roots, files) {
		for _, dir := range dirs {
			users[file] = append(users[file], user{name: dir})
		}
	}
	for _, file := range files {
		if scope.IsConfig(path.Base(file)) {
			continue
		}
		if p.survey == nil {
			p.survey = p.newSurvey(ctx)
		}
		users[file] = append(users[file], p.survey.users(file)...)
	}
	return users
}

// A survey is what may read data files anywhere in the repository.
type survey struct {
	reads []read
	links vfs.Links
	// others holds the text of the files of Terragrunt, Packer and the like.
	others map[string][]byte
}

func (p *Planner) newSurvey(ctx context.Context) *survey {
	s := &survey{links: vfs.Links{}, others: map[string][]byte{}}
	fsys, roots := p.Loader.FS, p.Loader.Fence.Roots
	for _, root := range roots {
		graph := discover.ReadGraph(ctx, fsys, root)
		values := map[string][]*syntax.File{}
		for _, name := range graph.ValueFiles {
			for _, file := range p.Loader.LoadValues(name).ValueFiles {
				for _, dir := range mayUse(graph, file) {
					values[dir] = append(values[dir], file)
				}
			}
		}
		for _, dir := range graph.Modules {
			if m, err := p.Loader.Load(dir); err == nil {
				s.reads = append(s.reads, findReads(m, values[dir], roots)...)
			}
		}
		for _, name := range graph.HCLFiles {
			s.others[name], _ = vfs.ReadFile(fsys, name) // then no tool reads it either
		}
		links, _ := (&git.Repo{Root: root}).Links(ctx) // outside git, only a link that a path spells out is seen
		s.links.Add(fsys, links)
	}
	slices.SortFunc(s.reads, func(a, b read) int { return cmp.Or(cmp.Compare(a.dir, b.dir), cmp.Compare(a.glob, b.glob)) })
	s.reads = slices.Compact(s.reads)
	return s
}

// mayUse returns the modules that a tfvars file may be given to.
func mayUse(graph *discover.Graph, file *syntax.File) []string {
	if dir := graph.ModuleAbove(file.Name); dir != "" {
		return []string{dir}
	}
	var dirs []string
	for _, a := range file.Attrs {
		dirs = append(dirs, graph.Declarers(a.Name)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(dirs)))
}

func (s *survey) users(file string) []user {
	names := append(s.links.Aliases(file), file)
	var users []user
	for _, r := range s.reads {
		if slices.ContainsFunc(names, r.matches) {
			users = append(users, user{name: r.dir, objects: r.isRaw})
		}
	}
	for _, other := range slices.Sorted(maps.Keys(s.others)) {
		if bytes.Contains(s.others[other], []byte(path.Base(file)+`"`)) {
			users = append(users, user{name: other, isFile: true, objects: true})
		}
	}
	return users
}

// wishes returns the edits of the safe fixes in a module, whatever its config.
func (p *Planner) wishes(ctx context.Context, dir string) map[splice]bool {
	opts := engine.Options{Loader: &scope.Loader{FS: p.overlay(), Fence: p.Loader.Fence}, Rules: p.Rules, Inputs: p.Inputs}
	wanted := map[splice]bool{}
	for _, f := range engine.Check(ctx, opts, []string{dir}).Findings {
		if fix := f.SafeFix(); fix != nil {
			for _, e := range fix.Edits {
				wanted[p.splice(e)] = true
			}
		}
	}
	return wanted
}
