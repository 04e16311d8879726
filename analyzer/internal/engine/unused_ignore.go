package engine

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/ignore"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

//go:embed unused-ignore.md
var unusedIgnoreDoc string

// UnusedIgnore reports ignore comments that do nothing. The engine runs it itself,
// after the other rules.
var UnusedIgnore = &analyzer.Rule{Name: "unused-ignore", Doc: unusedIgnoreDoc, Severity: analyzer.Note}

// reportUnused adds the findings about the top module's comments.
func (r *run) reportUnused(c *checker, result *Result, settings *config.Config) {
	if !slices.Contains(r.Rules, UnusedIgnore) {
		return
	}
	m := c.frames[0].Module
	// What a comment hides may lie in something that went unchecked.
	complete := !m.Partial && len(result.Notices) == 0 && len(result.Errors) == 0
	for _, file := range slices.Concat(m.Files, m.ValueFiles) {
		comments := r.ignores.in(file)
		if len(comments) == 0 || file.Err != nil {
			continue
		}
		result.Sources[file.Name] = file.Src
		shared := vfs.Resolve(m.FS(), file.Name) != file.Name // another module may need the comment
		for _, comment := range comments {
			f := Finding{Rule: UnusedIgnore.Name, Severity: UnusedIgnore.Severity, Module: m.Dir, Range: comment.Range, Header: comment.Range}
			f.Address = comment.Address(file)
			f.Message, f.Hint = r.misspelt(comment)
			switch {
			case f.Message != "":
			case r.served(comment):
				f.Message = fmt.Sprintf("this comment accepted the %s of an earlier change, and hides nothing now", strings.Join(comment.Rules, " or "))
				f.Hint = "delete it once that change is merged; to accept this change too, give it a new reason"
			case complete && !shared && r.idle(comment):
				f.Message = fmt.Sprintf("this comment hides no %s finding", strings.Join(comment.Rules, " or "))
				f.Hint = "delete it, or move it to the line above the block or argument that it is meant for"
				if len(m.Variables) > 0 {
					f.unlessCalled = comment
				}
			}
			if f.Message != "" && r.admit(&f, result, settings) {
				result.Findings = append(result.Findings, f)
			}
		}
	}
}

// misspelt returns a message and a hint if a comment names no rule or a wrong one.
func (r *run) misspelt(comment *ignore.Comment) (message, hint string) {
	const form = "name the rules before the reason, with commas between them\n  # tfsteady:ignore RULE,RULE  why this is safe"
	if len(comment.Rules) == 0 {
		return "this comment names no rule, so it hides nothing", form
	}
	for _, name := range comment.Rules {
		if _, err := config.Rule(r.Rules, name); err != nil {
			return "this comment names an " + err.Error(), form
		}
	}
	return "", ""
}

// idle reports whether a comment hid nothing although each of its rules had its
// turn. A rule of a change has had it once that change is over.
func (r *run) idle(comment *ignore.Comment) bool {
	return !comment.Used() && !slices.ContainsFunc(comment.Rules, func(name string) bool {
		return r.ofChange(name) && !r.lapsed(comment, name)
	})
}

// served reports whether a comment has lapsed for all its rules.
func (r *run) served(comment *ignore.Comment) bool {
	return !slices.ContainsFunc(comment.Rules, func(name string) bool { return !r.lapsed(comment, name) })
}

// dropUsedByCallers withdraws the findings about comments that hide what a caller
// brings about. Callers are searched for, so that the answer does not depend on
// whether they are among the modules being checked.
func (r *run) dropUsedByCallers(ctx context.Context, result *Result) {
	dropUsed := func() {
		result.Findings = slices.DeleteFunc(result.Findings, func(f Finding) bool { return f.unlessCalled != nil && f.unlessCalled.Used() })
	}
	dropUsed()

	var dirs []string
	callers := &run{Options: Options{Loader: r.Loader, Inputs: r.Inputs, Jobs: r.Jobs}, ignores: r.ignores}
	for _, f := range result.Findings {
		if f.unlessCalled == nil {
			continue
		}
		dirs = append(dirs, f.Module)
		for _, name := range f.unlessCalled.Rules {
			if callers.rule(name) == nil {
				callers.Rules = append(callers.Rules, r.rule(name))
			}
		}
	}
	if len(dirs) > 0 {
		callers.check(ctx, discover.ReadGraph(ctx, r.Loader.FS, r.Loader.Fence.Roots...).Callers(dirs...))
		dropUsed()
	}
}
