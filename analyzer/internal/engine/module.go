package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// module checks one directory.
func (r *run) module(dir string) *Result {
	result := &Result{Sources: map[string][]byte{}}
	settings, ok := r.settings(dir, result)
	if !ok {
		return result
	}
	m, err := r.Loader.Load(dir)
	if err != nil {
		result.Errors = append(result.Errors, &fs.PathError{Op: "read", Path: dir, Err: vfs.Reason(err)})
		return result
	}
	result.Modules, result.Files = min(1, len(m.Files)+len(m.Errors)), len(m.Files)
	result.Notices = append(result.Notices, m.Notices...)
	for _, err := range m.Errors {
		result.Errors = append(result.Errors, err)
	}

	c := newChecker(m, r.inputs(dir))
	c.suggester.Branch, c.suggester.Callers = r.Branch, r.callersOf(m)
	defer r.calls.add(c)
	seen := map[placedKey]bool{}
	for _, rule := range r.rulesFor(m, settings) {
		for _, frame := range c.frames {
			reports, err := c.run(rule, frame)
			if err != nil {
				result.Errors = append(result.Errors, err)
				break
			}
			result.Findings = slices.Grow(result.Findings, len(reports))
			for i, rep := range reports {
				reports[i] = nil // there may be very many
				unresolved := *rep
				unresolved.Resolve = nil
				finding, ok := r.place(c, rule, unresolved)
				key := placedKey{finding.Rule, finding.Address, finding.Message, rep.Range}
				if !ok || seen[key] {
					continue
				}
				seen[key] = true
				if rep.Resolve != nil && r.wanted(c, finding, settings) {
					finding, _ = r.place(c, rule, *rep)
				}
				result.Findings = append(result.Findings, finding)
			}
		}
	}
	result.Notices = append(result.Notices, c.allNotices()...)
	result.Notices = append(result.Notices, r.callNotices(c)...)
	c.keepSources(result)
	c.conceal(result)
	r.suppress(result, settings)
	r.reportUnused(c, result, settings)
	for _, f := range slices.Concat(m.Files, m.ValueFiles) {
		if f.Legacy && !settings.Excludes(f.Name) {
			message := "read as Terraform 0.11 would read it; later versions reject it: " + f.WhyLegacy()
			result.Notices = append(result.Notices, scope.Notice{File: f.Name, Message: message, Kind: legacyKind(m)})
		}
	}
	return result
}

// legacyKind spares people the notice of 0.11 syntax where the module asks for 0.11.
func legacyKind(m *scope.Module) scope.NoticeKind {
	if m.Overlap(m.RequiredVersion(), ">= 0.12") {
		return scope.LegacySyntax
	}
	return scope.NoRemedy
}

// A placedKey tells apart the findings of a module. Two frames can give the same.
type placedKey struct {
	rule, address, message string
	at                     hcl.Range
}

// wanted reports whether a finding will be admitted, and so is worth a costly hint.
func (r *run) wanted(c *checker, f Finding, settings *config.Config) bool {
	trial := &Result{Findings: []Finding{f}, Sources: map[string][]byte{}}
	c.keepSources(trial)
	return r.admit(&f, trial, settings)
}

// callNotices says which calls of local modules were not followed in full.
func (r *run) callNotices(c *checker) []scope.Notice {
	var notices []scope.Notice
	for _, frame := range c.frames {
		for _, call := range frame.Module.Calls {
			var message string
			switch child, err := frame.Child(call); {
			case errors.Is(err, scope.ErrRemote):
				continue
			case err != nil:
				message = fmt.Sprintf("%s was not followed: %v", call.Address(), err)
			case child.Module.Partial && !r.checked[child.Module.Dir]:
				message = call.Address() + " was followed only in part: one of its files cannot be read"
			default:
				continue
			}
			notices = append(notices, scope.Notice{File: call.Range.Filename, Message: message, Kind: scope.CallNotFollowed})
		}
	}
	return notices
}

// keepSources stores the bytes of each file that a finding points into.
func (c *checker) keepSources(result *Result) {
	keep := func(r hcl.Range) {
		if _, kept := result.Sources[r.Filename]; !kept && r.Filename != "" {
			result.Sources[r.Filename] = c.source(r.Filename)
		}
	}
	for _, f := range result.Findings {
		keep(f.Range)
		keep(f.Header)
		for _, at := range f.Below {
			keep(at)
		}
		for _, step := range f.Trail {
			keep(step.Range)
		}
		for _, fix := range []*analyzer.Fix{f.Fix, f.Suggestion} {
			if fix != nil {
				for _, edit := range fix.Edits {
					keep(edit.Range)
				}
			}
		}
	}
}
