package template

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A rendering is one file as one renderer reads it.
type rendering struct {
	*analyzer.Template
	site *site
	leaf leaf
}

type (
	fileKey struct {
		name   string
		paired bool
	}
	crKey struct{ name string }
)

// addFiles adds each file that a leaf may name.
func (f *finder) addFiles(s *site, l leaf, vars variables) {
	c := chooser{f, s.given, &search{}}
	values, all := []cty.Value{f.eval(l.expr)}, true
	switch {
	case values[0].IsKnown():
	case !guarded(s, l):
		values, all = c.choices(l.expr)
	case f.module.Bind(l.expr).Target == scope.Var:
		return // the caller's file
	}
	if c.guessed {
		vars = vars.at(maybe)
	}
	var names []string
	for _, v := range values {
		if relative, ok := asString(v); ok && relative != "" {
			names = append(names, locate(f.Frame, relative))
		}
		all = all && v.IsKnown()
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if s.renderer == "template_dir" {
			f.addDir(s, l, vars, name)
		} else {
			f.addFile(s, l, vars, name)
		}
	}
	f.listed[l.expr] = all && !c.open
	if !all && f.Frame.Parent == nil { // a called module says so itself
		f.Notices = append(f.Notices, scope.Notice{
			File: s.text.Range().Filename, Kind: scope.NoRemedy,
			Message: "a template of " + s.block.Address() + " was not checked: its path is not known",
		})
	}
}

func (f *finder) addDir(s *site, l leaf, vars variables, dir string) {
	literal := func(text string) hclsyntax.Expression {
		return &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text), SrcRange: l.expr.Range()}
	}
	at := l.expr.Range()
	listing := &hclsyntax.FunctionCallExpr{
		Name: "fileset", Args: []hclsyntax.Expression{literal(vfs.Rel(f.module.Dir, dir)), literal("**")},
		NameRange: at, CloseParenRange: at,
	}
	files, ok := chooser{f, nil, &search{}}.members(listing, false)
	if !ok {
		f.notice(dir, "not checked: it cannot be listed, or is past the limit of %d templates", maxChoices)
	}
	for _, v := range files {
		if name, ok := asString(v); ok {
			f.addFile(s, l, vars, path.Join(dir, name))
		}
	}
}

// locate returns the vfs name of a path that was evaluated in a frame. Env.Eval makes
// path.module and path.root relative to the frame's module.
func locate(frame *scope.Frame, relative string) string {
	if !strings.HasPrefix(relative, ".") {
		frame = frame.Top() // with no path.module, it starts where Terraform runs
	}
	return vfs.Locate(frame.Module.Dir, relative)
}

func (f *finder) addFile(s *site, l leaf, vars variables, name string) {
	src, err := f.Read(name)
	if err != nil {
		return
	}
	paired := f.pairsSigns(s)
	scanned := scope.Cached(f.module, fileKey{name, paired}, func() *scan {
		return f.scanTemplate(text{file: name, src: src, bytes: src}, nil, paired)
	})
	r := &rendering{f.rendered(s, l, vars, scanned, 0), s, l}
	r.File = path.Base(name)
	if !f.legacy && scope.Cached(f.module, crKey{name}, func() bool { return sequenceAfterLoneCR(src) }) {
		f.notice(name, "checked only in part: it has lone carriage returns, and Terraform renders nothing after the first")
	}
	realName, err := f.module.RealPath(name)
	if err != nil {
		realName = name
	}
	if f.renderings[realName] == nil {
		f.files = append(f.files, realName)
	}
	f.renderings[realName] = append(f.renderings[realName], r)
	for _, seq := range r.Sequences {
		if seq.Kind == analyzer.Evaluated && strings.Contains(seq.Text, "templatefile") && !f.nested[seq.Range] {
			f.nested[seq.Range] = true
			f.addNested(s, vars, seq)
		}
	}
}

// addNested adds the files that a sequence of a template file renders, as OpenTofu allows.
func (f *finder) addNested(outer *site, given variables, seq analyzer.Sequence) {
	expr, err := syntax.ParseTemplate(seq.Range.Filename, []byte(seq.Text))
	if err != nil { // half a directive
		return
	}
	for _, s := range findCalls(site{block: outer.block, caught: outer.caught}, expr) {
		if s.renderer == "templatefile" && f.passes(f.Frame, s.guards) != never {
			l := leaf{expr: s.text, isPath: true}
			s.text, s.given = outer.text, given.exprs
			f.addFiles(s, l, f.vars(s))
		}
	}
}

// addPassed adds the text that the caller passes for a variable that a site renders.
func (f *finder) addPassed(s *site, input leaf, vars variables, runs reach) {
	arg := f.Frame.Argument(f.module.Bind(input.expr).Name)
	if arg == nil {
		return
	}
	caller := f.Frame.Parent
	x, passed := indexOf(caller.Module), &site{text: arg}
	x.findLeaves(passed, map[hclsyntax.Expression]bool{})
	for _, l := range passed.leaves {
		r := min(runs, f.passes(caller, l.guards))
		if r == never {
			continue
		}
		if l.isPath {
			if relative, ok := asString(f.Eval(caller, l.expr)); ok && relative != "" {
				f.addFile(s, leaf{expr: l.expr, isPath: true}, vars.at(r), locate(caller, relative))
			}
		} else if given, ok := x.scanString(caller.Module.File(l.expr.Range().Filename), l.expr); ok && x.legacy == f.legacy {
			f.rendered(s, leaf{}, vars.at(r), f.scanTemplate(given.value, given.holes, f.pairsSigns(s)), 1)
		}
	}
}

func sequenceAfterLoneCR(src []byte) bool {
	for i := 0; ; i++ {
		next := bytes.IndexByte(src[i:], '\r')
		if next < 0 {
			return false
		}
		i += next
		if i+1 == len(src) || src[i+1] != '\n' {
			return bytes.Contains(src[i:], []byte("${")) || bytes.Contains(src[i:], []byte("%{"))
		}
	}
}
