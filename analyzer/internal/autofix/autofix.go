// Package autofix works out what --fix would write.
//
// It applies the safe fixes in memory and checks again until none is left, since
// fixes may overlap and one may bring another to light. Nothing here writes.
package autofix

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// maxPasses ends the work of fixes that undo each other.
const maxPasses = 10

// A Batch is a set of changes that must be written together, because one fix
// spans their files.
type Batch struct {
	Changes []edit.Change
	// Fixed counts the findings that it repairs.
	Fixed int
}

// A Planner plans the fixes of one run.
type Planner struct {
	// Options are those of the run.
	engine.Options
	// WorkDir is what the paths in messages start from.
	WorkDir string
	// Recheck checks modules in fsys and returns the findings that the user asked for.
	Recheck func(fsys vfs.FS, dirs []string) *engine.Result

	old, current map[string][]byte // by real name
	realNames    map[string]string
	applied      []*analyzer.Fix
	notices      []scope.Notice
	survey       *survey // made when a fix first edits a data file
}

// Plan returns the batches that repair a result, in order of their first file,
// and a notice for each file whose fixes are held back.
func (p *Planner) Plan(ctx context.Context, result *engine.Result) ([]Batch, []scope.Notice) {
	p.old, p.current, p.realNames = map[string][]byte{}, map[string][]byte{}, map[string]string{}
	for range maxPasses {
		dirs := p.pass(ctx, result)
		if len(dirs) == 0 {
			return p.batches(), p.notices
		}
		result = p.Recheck(p.overlay(), dirs)
	}
	return nil, []scope.Notice{{Message: fmt.Sprintf("nothing was fixed: the fixes do not settle within the limit of %d passes", maxPasses)}}
}

func (p *Planner) overlay() vfs.FS { return vfs.NewOverlay(p.Loader.FS, p.current) }

func (p *Planner) realName(e analyzer.Edit) string {
	name := e.Range.Filename
	if p.realNames[name] == "" {
		p.realNames[name] = vfs.Resolve(p.Loader.FS, name)
	}
	return p.realNames[name]
}

// pass applies one round of fixes and returns the modules to check again.
func (p *Planner) pass(ctx context.Context, result *engine.Result) []string {
	findings := slices.DeleteFunc(slices.Clone(result.Findings), func(f engine.Finding) bool { return f.SafeFix() == nil })
	findings = p.agreed(ctx, findings)
	for len(findings) > 0 {
		fixes := make([]*analyzer.Fix, len(findings))
		for i, f := range findings {
			fixes[i] = f.Fix
		}
		changes, applied := edit.Apply(p.overlay(), result.Sources, fixes)
		if bad := p.unparsable(changes); bad != "" {
			findings = slices.DeleteFunc(findings, func(f engine.Finding) bool {
				return slices.ContainsFunc(f.Fix.Edits, func(e analyzer.Edit) bool { return p.realName(e) == bad })
			})
			continue
		}
		if len(changes) == 0 {
			break
		}
		p.record(changes)
		dirs := map[string]bool{}
		for i, f := range findings {
			dirs[f.Module] = true
			if applied[i] {
				p.applied = append(p.applied, f.Fix)
			}
		}
		return slices.Sorted(maps.Keys(dirs))
	}
	return nil
}

func (p *Planner) unparsable(changes []edit.Change) string {
	for _, c := range changes {
		if err := c.Check(); err != nil {
			p.notices = append(p.notices, scope.Notice{File: c.Name, Message: "not fixed: " + err.Error()})
			return c.Name
		}
	}
	return ""
}

func (p *Planner) record(changes []edit.Change) {
	for _, c := range changes {
		if _, seen := p.old[c.Name]; !seen {
			p.old[c.Name] = c.Old
		}
		p.current[c.Name] = c.New
	}
}

// batches groups the changed files, joining those that one fix edits together.
func (p *Planner) batches() []Batch {
	leader := map[string]string{}
	find := func(name string) string {
		for leader[name] != "" {
			name = leader[name]
		}
		return name
	}
	for _, fix := range p.applied {
		for _, e := range fix.Edits[1:] {
			if a, b := find(p.realName(fix.Edits[0])), find(p.realName(e)); a != b {
				leader[max(a, b)] = min(a, b)
			}
		}
	}
	var batches []Batch
	index := map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(p.current)) {
		if find(name) == name {
			index[name], batches = len(batches), append(batches, Batch{})
		}
		batch := &batches[index[find(name)]]
		batch.Changes = append(batch.Changes, edit.Change{Name: name, Old: p.old[name], New: p.current[name]})
	}
	for _, fix := range p.applied {
		if i, ok := index[find(p.realName(fix.Edits[0]))]; ok {
			batches[i].Fixed++
		}
	}
	return batches
}
