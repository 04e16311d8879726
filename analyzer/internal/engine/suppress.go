package engine

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/ignore"
	"github.com/tfsteady/tfsteady/analyzer/internal/memo"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// Admit applies the config and the ignore comments to findings that Check did not
// make. Their rules must be among opts.Rules, and Sources must hold their files.
func Admit(opts Options, result *Result) {
	r := newRun(opts)
	all := result.Findings
	result.Findings = nil
	for _, f := range all {
		if settings, ok := r.settings(f.Module, result); ok && r.admit(&f, result, settings) {
			result.Findings = append(result.Findings, f)
		}
	}
}

// settings reports false for a module that is not to be checked. Without its
// config, a run could fail on, or even fix, what the user has excluded.
func (r *run) settings(dir string, result *Result) (*config.Config, bool) {
	settings, err := r.Config.For(dir)
	if err != nil {
		result.Errors = append(result.Errors, err)
	}
	return settings, err == nil && !settings.Excludes(dir)
}

// rulesFor returns the rules to run on a module. A disabled one still runs if a
// comment names it, to learn whether the comment is needed.
func (r *run) rulesFor(m *scope.Module, settings *config.Config) []*analyzer.Rule {
	named := map[string]bool{InvalidFile.Name: true}
	for _, file := range slices.Concat(m.Files, m.ValueFiles) {
		for _, c := range r.ignores.in(file) {
			for _, name := range c.Rules {
				named[name] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(r.Rules), func(rule *analyzer.Rule) bool {
		return !named[rule.Name] && !settings.Enabled(rule.Name)
	})
}

// suppress drops what the user does not want to hear about one module.
func (r *run) suppress(result *Result, settings *config.Config) {
	kept := result.Findings[:0]
	for _, f := range result.Findings {
		if r.admit(&f, result, settings) {
			kept = append(kept, f)
		} else if f.Rule == InvalidFile.Name {
			result.Notices = append(result.Notices, f.Unchecked())
		}
	}
	result.Findings = kept
	result.Notices = slices.DeleteFunc(result.Notices, func(n scope.Notice) bool { return settings.Excludes(n.File) })
}

// Unchecked returns the notice that stands in for a hidden invalid-file finding,
// so that the file is never taken for clean.
func (f Finding) Unchecked() scope.Notice {
	return scope.Notice{File: f.Range.Filename, Message: "not checked: " + f.Message}
}

// admit reports whether a finding is to be shown, and sets its severity.
func (r *run) admit(f *Finding, result *Result, settings *config.Config) bool {
	ignored := r.ignores.hide(*f, r.ofChange(f.Rule), result.Sources)
	excluded := settings.ExcludesFor(f.Rule, f.Range.Filename)
	if r.ofChange(f.Rule) && settings.Excludes(f.Range.Filename) {
		// What a deployment loses counts wherever the edit is, but that file is not ours to fix.
		excluded, f.Fix = false, nil
	}
	if !settings.Enabled(f.Rule) || settings.ExcludesFor(f.Rule, f.Module) || excluded {
		return false
	}
	if ignored {
		result.Ignored++
		return false
	}
	if rule := r.rule(f.Rule); rule != nil {
		f.Severity = settings.Severity(rule, f.Severity)
	}
	return true
}

func (r *run) rule(name string) *analyzer.Rule {
	if i := slices.IndexFunc(r.Rules, func(rule *analyzer.Rule) bool { return rule.Name == name }); i >= 0 {
		return r.Rules[i]
	}
	return nil
}

func (r *run) ofChange(name string) bool {
	rule := r.rule(name)
	return rule != nil && rule.OfChange
}

// lapsed reports whether a comment no longer counts for a rule: it accepted what one
// change did, and must not accept what every later one does.
func (r *run) lapsed(c *ignore.Comment, rule string) bool {
	return r.ofChange(rule) && r.Spent != nil && r.Spent(c)
}

// ignores holds the ignore comments that a run has met.
type ignores struct {
	byFile memo.Map[string, *ignore.Set]
	lapsed func(c *ignore.Comment, rule string) bool
}

// in returns the comments of a loaded file. Most have none, and are not remembered.
func (s *ignores) in(file *syntax.File) []*ignore.Comment {
	if !ignore.PresentIn(file) {
		return nil
	}
	return s.of(file.Name, file.Src, file).Comments
}

// of returns the comments of a file, which is parsed here if parsed is nil.
func (s *ignores) of(name string, src []byte, parsed *syntax.File) *ignore.Set {
	return s.byFile.Get(name, func() *ignore.Set { return s.read(name, src, parsed) })
}

func (s *ignores) read(name string, src []byte, parsed *syntax.File) *ignore.Set {
	switch parse := CommentParser(name); {
	case !ignore.Present(src):
	case parsed != nil:
		return ignore.Read(parsed, s.lapsed)
	case parse != nil:
		return ignore.Read(parse(name, src), s.lapsed)
	}
	return &ignore.Set{}
}

// CommentParser returns the parser for a file in which ignore comments count: configuration,
// tfvars and Terragrunt's .hcl files. For any other it returns nil.
func CommentParser(name string) func(name string, src []byte) *syntax.File {
	switch base := path.Base(name); {
	case scope.IsValues(base):
		return syntax.ParseValues
	case scope.IsConfig(base) || path.Ext(base) == ".hcl":
		return syntax.Parse
	default:
		return nil
	}
}

// hide reports whether a comment covers the finding, and marks each that does.
func (s *ignores) hide(f Finding, ofChange bool, sources map[string][]byte) bool {
	hidden := false
	for _, at := range anchors(f, ofChange) {
		if src := sources[at.Filename]; src != nil && s.of(at.Filename, src, nil).Hide(f.Rule, at.Start.Byte) {
			hidden = true
		}
	}
	return hidden
}

// anchors returns the places at which a comment applies to a finding. The trail
// counts only where the finding is far from the code at fault, as in a template
// file: otherwise a comment on one block would hide those that it merely feeds.
func anchors(f Finding, ofChange bool) []hcl.Range {
	places := append([]hcl.Range{f.Range, f.Header}, f.Below...)
	if ofChange || slices.ContainsFunc(places, func(at hcl.Range) bool { return !scope.IsConfig(path.Base(at.Filename)) }) {
		for _, step := range f.Trail {
			places = append(places, step.Range)
		}
	}
	return places
}

// IgnoreEdit returns the edit that adds a comment hiding f, above its block. The
// sources are those of its result. It reports false where no comment can be written.
func IgnoreEdit(f Finding, sources map[string][]byte) (analyzer.Edit, bool) {
	at := f.Header
	if CommentParser(at.Filename) == nil || sources[at.Filename] == nil {
		return analyzer.Edit{}, false
	}
	if f.Address == "" || f.Rule == UnusedIgnore.Name {
		return ignore.InsertForFile(sources[at.Filename], at.Filename, f.Rule)
	}
	return ignore.Insert(sources[at.Filename], at, f.Rule)
}
