package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/migrate"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
	"github.com/tfsteady/tfsteady/analyzer/internal/shell"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A target is the block of a position finding. It travels to the editor and back as the
// data of an action.
type target struct {
	Module  string `json:"module"`
	Address string `json:"address"`
	Rule    string `json:"rule"`
}

// A migration is what migrate makes of a target, for the text of one check.
type migration struct {
	done    bool
	changes []edit.Change
	outcome migrate.Outcome
	// base is the ref that was taken to be deployed.
	base string
	// declined is why there are no changes.
	declined error
}

var (
	errUntrusted = errors.New("a folder that is not trusted is not compared with a base")
	errNoRoot    = errors.New("nothing in this repository deploys the module")
	errNoTarget  = errors.New("the block is no longer there, or is keyed by name already")
	errMovedOn   = errors.New("one of its files has changed, or cannot be edited here; try again, or run tfsteady migrate")
)

func targetOf(f shown) (target, bool) {
	return target{f.Module, f.Address, f.Rule}, slices.Contains(migrate.Rules(), f.Rule)
}

// migration returns the migration of a target, and starts to work it out if need be.
func (s *server) migration(t target) *migration {
	if m := s.migrations[t]; m != nil {
		return m
	}
	m := &migration{}
	s.migrations[t] = m
	ctx, snap := s.unedited, s.snapshot()
	s.inBackground(func() func() {
		made := snap.migrate(ctx, t)
		return func() { *m = made }
	})
	return m
}

// migrate runs migrate on the buffers, from the first root that uses the target's module.
func (s *snapshot) migrate(ctx context.Context, t target) (m migration) {
	defer func() {
		if cause := recover(); cause != nil {
			m.declined = fmt.Errorf("internal error: %v", cause)
		}
		m.done = true
	}()
	root, inRepo := vfs.Repository(t.Module)
	switch {
	case s.settings.Untrusted:
		return migration{declined: errUntrusted}
	case !inRepo:
		return migration{declined: git.ErrNoRepository}
	}
	overlay := s.overlay()
	job := s.job(overlay, root, nil)
	job.Ignored = discover.Ignored(ctx, overlay)
	loader := job.Options(overlay).Loader
	using := deploy.NewSnapshot(ctx, deploy.Options{Loader: loader, Config: job.Config, Top: root}).Using(t.Module)
	if len(using) == 0 {
		return migration{declined: errNoRoot}
	}
	first := max(0, slices.IndexFunc(using, func(d *deploy.Deployment) bool { return !d.Sample }))
	m.base = s.base(ctx, root)
	result, err := migrate.Run(ctx, migrate.Options{
		Dir: using[first].Dir, Loader: loader, Config: job.Config, Unsaved: overlay.Edited(),
		Base: m.base, Flags: "--base " + shell.Quote(m.base),
		Reported: func([]string) *engine.Result {
			return &engine.Result{Findings: []engine.Finding{{Rule: t.Rule, Module: t.Module, Address: t.Address}}}
		},
	})
	switch {
	case err != nil:
		m.declined = err
	case len(result.Outcomes) == 0:
		m.declined = errNoTarget
	default:
		m.changes, m.outcome, m.declined = result.Changes, result.Outcomes[0], result.Outcomes[0].Declined
	}
	return m
}

// offerMigration adds the action for a position finding. Where migrate declines, an editor
// that can show why gets it disabled.
func (s *server) offerMigration(actions []codeAction, f shown, t target, m *migration) []codeAction {
	action := codeAction{
		Title: report.Line("Migrate " + t.Address + " to stable keys"),
		Kind:  kindQuickFix, Diagnostics: []diagnostic{s.diagnostic(f)},
	}
	can := s.client.Capabilities.TextDocument.CodeAction
	if m.declined == nil {
		how := ", with moved blocks for what " + m.base + " deploys"
		if m.outcome.Deployed == 0 {
			how = ", without moved blocks, since " + m.base + " does not deploy it"
		}
		action.Title += report.Line(how)
		if slices.Contains(can.ResolveSupport.Properties, "edit") {
			action.Data = &t
			return append(actions, action)
		}
		action.Edit = s.changesEdit(m.changes)
		if action.Edit == nil {
			return actions
		}
		return append(actions, action)
	}
	if can.DisabledSupport {
		action.Disabled = &disabled{report.Line(m.declined.Error())}
		actions = append(actions, action)
	}
	return actions
}

// offerSuggestion adds the rewrite without moves, for a finding that cannot be migrated.
func (s *server) offerSuggestion(actions []codeAction, f shown) []codeAction {
	t, deferred := targetOf(f)
	if deferred && s.migration(t).declined == nil {
		return actions
	}
	if deferred {
		f = s.resolved(f)
	}
	if f.Suggestion == nil {
		return actions
	}
	title := "rewrite " + f.Address + " without moved blocks (destroys its deployed instances)"
	return s.offer(actions, f, &analyzer.Fix{Title: title, Edits: f.Suggestion.Edits})
}

// resolved checks a finding's module again, to work out its suggestion.
func (s *server) resolved(f shown) shown {
	snap := s.snapshot()
	overlay := snap.overlay()
	job := snap.job(overlay, f.Module, []string{f.Module})
	job.Terse = func(other engine.Finding) bool {
		return other.Rule != f.Rule || !strings.HasSuffix(f.Address, other.Address)
	}
	again := newOutcome(overlay, job.Run(s.checks.ctx, overlay).Result)
	for _, other := range again.findings {
		if other.Rule == f.Rule && other.Address == f.Address && other.Range == f.Range {
			f.Suggestion, f.outcome = other.Suggestion, again
		}
	}
	return f
}

// resolveAction fills in the edit of a migration, for the text as it is now.
func (s *server) resolveAction(action codeAction) (codeAction, error) {
	if action.Data == nil {
		return action, nil
	}
	s.settle()
	if s.checks.last.modules[action.Data.Module] == nil {
		return action, &rpcError{codeRequestFailed, "not migrated: " + errNoTarget.Error()}
	}
	m := s.migration(*action.Data)
	if !m.done {
		return action, errLater
	}
	if m.declined == nil {
		action.Edit = s.changesEdit(m.changes)
	}
	if action.Edit == nil {
		return action, &rpcError{codeRequestFailed, report.Line("not migrated: " + cmp.Or(m.declined, errMovedOn).Error())}
	}
	return action, nil
}

// changesEdit returns nil if a file is new, or no longer as the changes found it.
func (s *server) changesEdit(changes []edit.Change) *workspaceEdit {
	all := &workspaceEdit{}
	for _, c := range changes {
		views := s.findViews(newText(disk, c.Name, c.Old))
		if len(views) == 0 || (views[0].doc == nil && !isSaved(views[0].text)) {
			return nil
		}
		s.addEdits(all, views[0], lineEdits(c.Old, c.New))
	}
	return all
}
