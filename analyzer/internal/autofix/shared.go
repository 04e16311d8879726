package autofix

import (
	"context"
	"maps"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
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
	users := discover.Users(ctx, p.Loader.FS, p.Loader.Fence.Roots, slices.Sorted(maps.Keys(files)))
	wishes := map[string]map[splice]bool{}
	return slices.DeleteFunc(findings, func(f engine.Finding) bool {
		for _, e := range f.Fix.Edits {
			s := p.splice(e)
			for _, dir := range users[s.file] {
				if dir != f.Module && wishes[dir] == nil {
					wishes[dir] = p.wishes(ctx, dir)
				}
				if dir != f.Module && !wishes[dir][s] {
					p.notices = append(p.notices, scope.Notice{
						File:    e.Range.Filename,
						Message: "a fix is held back: the module in " + vfs.Rel(p.WorkDir, dir) + " uses this file too, and does not call for the same edit",
					})
					return true
				}
			}
		}
		return false
	})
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
