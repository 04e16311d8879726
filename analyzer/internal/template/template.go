// Package template finds the texts that a module has Terraform render, and says
// what each sequence in them refers to.
//
// What depends only on the module, the search for renderers and the scan of each
// text, is cached on it. A frame adds the paths and the names of the variables.
package template

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// maxListed bounds Env.Listed, which grows with each rendering of a text.
const maxListed = 300_000

// An Env is what the engine lends to [Find].
type Env struct {
	Frame *scope.Frame
	Eval  func(hclsyntax.Expression) cty.Value
	// Read reads a file by its vfs name, and itself tells the user of a failure.
	Read func(name string) ([]byte, error)
	// Listed counts the sequences of all the frames below one top module.
	Listed *int
}

// A Set holds the templates of one frame.
type Set struct {
	Templates []*analyzer.Template
	// Invalid lists the texts that cannot be scanned or whose directives do not pair.
	Invalid []Invalid
	Notices []scope.Notice
}

// An Invalid is a fault of a whole template, with the block that renders it.
type Invalid struct {
	Block *analyzer.Block
	Err   *syntax.Error
}

type finder struct {
	Env
	*index
	Set
	// renderings are those of each template file, by real name, in the order of files.
	renderings map[string][]*rendering
	files      []string
	// patterns caches the result of paths.
	patterns []pathPattern
}

// A rendering is one text as one renderer reads it.
type rendering struct {
	*analyzer.Template
	site *site
	leaf leaf
}

// Find returns the templates of a frame.
func Find(env Env) *Set {
	m := env.Frame.Module
	f := &finder{Env: env, index: scope.Cached(m, indexKey{}, func() *index { return newIndex(m) })}
	given := map[hclsyntax.Expression]*givenString{}
	for _, s := range f.sites {
		vars := f.vars(s)
		for _, l := range s.leaves {
			if l.isPath {
				f.addFile(s, l, vars)
			} else if given[l.expr] == nil {
				given[l.expr] = &givenString{s, l, vars}
			}
		}
	}
	for _, arg := range f.arguments {
		f.addArgument(arg, given)
	}
	for _, name := range f.files {
		f.markShared(name)
	}
	return &f.Set
}

// resolve returns the vfs name of a path. Env.Eval makes path.module and path.root
// relative to the frame's module.
func (f *finder) resolve(name string) string {
	if filepath.IsAbs(name) {
		return vfs.Name(name)
	}
	return path.Join(f.module.Dir, filepath.ToSlash(name))
}

func (f *finder) knownString(expr hclsyntax.Expression) (string, bool) {
	v := f.Eval(expr)
	if !v.IsKnown() || v.IsNull() || v.Type() != cty.String {
		return "", false
	}
	return v.AsString(), true
}

type (
	fileKey struct{ name string }
	crKey   struct{ name string }
)

func (f *finder) addFile(s *site, l leaf, vars variables) {
	relative, ok := f.knownString(l.expr)
	if !ok || relative == "" {
		return
	}
	name := f.resolve(relative)
	if top := f.Frame.Top(); top != f.Frame && !strings.HasPrefix(relative, ".") && !filepath.IsAbs(relative) {
		name = path.Join(top.Module.Dir, relative) // with no path.module, it starts where Terraform runs
	}
	src, err := f.Read(name)
	if err != nil {
		return
	}
	scanned := scope.Cached(f.module, fileKey{name}, func() *scan { return f.scanTemplate(text{file: name, src: src, bytes: src}, nil) })
	r := &rendering{f.rendered(s, l, vars, scanned, 0), s, l}
	r.File = path.Base(name)
	if !f.legacy && scope.Cached(f.module, crKey{name}, func() bool { return sequenceAfterLoneCR(src) }) {
		f.Notices = append(f.Notices, scope.Notice{
			File:    name,
			Message: "checked only in part: it has lone carriage returns, and Terraform renders nothing after the first",
		})
	}
	realName, err := f.module.RealPath(name)
	if err != nil {
		realName = name
	}
	if f.renderings == nil {
		f.renderings = map[string][]*rendering{}
	}
	if f.renderings[realName] == nil {
		f.files = append(f.files, realName)
	}
	f.renderings[realName] = append(f.renderings[realName], r)
}

// afford returns the marks if the budget has room for them.
func (f *finder) afford(marks []mark) []mark {
	if *f.Listed+len(marks) <= maxListed {
		*f.Listed += len(marks)
		return marks
	}
	f.Notices = append(f.Notices, scope.Notice{
		File:    marks[0].at.Filename,
		Message: fmt.Sprintf("checked only in part: the module is past the limit of %d template sequences", maxListed),
	})
	return nil
}

func sequenceAfterLoneCR(src []byte) bool {
	for i := 0; ; i++ {
		next := bytes.IndexByte(src[i:], '\r')
		if next < 0 {
			return false
		}
		if i += next; i+1 == len(src) || src[i+1] != '\n' {
			return bytes.Contains(src[i:], []byte("${")) || bytes.Contains(src[i:], []byte("%{"))
		}
	}
}

// rendered adds the template that a renderer makes of a text, which the
// configuration has already evaluated so many times.
func (f *finder) rendered(s *site, l leaf, vars variables, scanned *scan, before int) *analyzer.Template {
	t := &analyzer.Template{Block: s.block, Expr: s.text, Renderer: s.renderer, Vars: vars.names, Text: scanned.content}
	f.Templates = append(f.Templates, t)
	if scanned.err != nil {
		f.Invalid = append(f.Invalid, Invalid{s.block, scanned.err})
	}
	for _, m := range f.afford(scanned.marks) {
		seq, ok := m.inRenderer(vars, f.module)
		if !ok {
			continue
		}
		if m.live() {
			seq.Toggle.Text = f.signs(m, before+1)
		} else if seq.Kind == analyzer.Escaped {
			seq.Toggle.Text = f.signs(m, before)
		}
		switch {
		case s.caught:
			seq.Risk = "try() or can() hides the error, so the fix would change a value that is in use"
		case f.legacy && m.live() && m.signs > 1<<before:
			seq.Risk = "versions of the template provider differ on so many dollars"
		case before > 0 && f.readElsewhere(l):
			seq.Risk = "something else uses the same string"
		}
		t.Sequences = append(t.Sequences, f.finish(m, seq))
	}
	return t
}
