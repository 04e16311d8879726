package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/check"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// pause is how long the editor must be quiet before a comparison starts.
const pause = 200 * time.Millisecond

// settings are what the editor may set, at the start and later.
type settings struct {
	// Base is the revision that is deployed. By default it is the default branch, or else HEAD.
	Base string `json:"base"`
	// Untrusted forbids comparing, since git would run the filters that the folder's .git names.
	Untrusted bool `json:"untrusted"`
}

// A comparer runs the rules of a change. That takes git and evaluation, so it follows
// the ordinary check, runs beside the next one, and is given up at each edit.
type comparer struct {
	// last holds the outcome for each repository with an open file, by its top directory.
	last map[string]*outcome
	// due is set if last does not reflect the last check.
	due bool
	// cancel is set while a comparison runs.
	cancel context.CancelFunc
}

func (c *comparer) pending() bool { return c.due || c.cancel != nil }

func (c *comparer) interrupt() {
	if c.cancel != nil {
		c.cancel()
		c.due = true
	}
}

// outdateComparison moves the findings along with their text, until new ones come.
func (s *server) outdateComparison() {
	overlay := s.snapshot().overlay()
	for root, earlier := range s.compared.last {
		moved := &outcome{notices: earlier.notices, errors: earlier.errors, texts: map[string]*text{}}
		moved.keepStale(earlier, overlay, func(string) bool { return true })
		s.compared.last[root] = moved
	}
	s.compared.due = true
}

// startComparison starts one if it is due, and the ordinary check has caught up.
func (s *server) startComparison() {
	c := &s.compared
	if !c.due || c.cancel != nil || s.checks.busy() {
		return
	}
	c.due = false
	if s.halfTyped() {
		return
	}
	roots := s.repositories()
	if len(roots) == 0 {
		c.last = nil
		s.publish()
		return
	}
	snap := s.snapshot()
	ctx, cancel := context.WithCancel(s.checks.ctx)
	c.cancel = cancel
	s.inBackground(func() func() {
		outcomes := map[string]*outcome{}
		select {
		case <-time.After(pause):
			for _, root := range roots {
				outcomes[root] = snap.compare(ctx, root)
			}
		case <-ctx.Done():
		}
		return func() {
			if ctx.Err() == nil {
				c.last = outcomes
				s.publish()
			}
			cancel()
			c.cancel = nil
		}
	})
}

// halfTyped reports whether the file that was edited last does not parse.
func (s *server) halfTyped() bool {
	for _, doc := range s.docs {
		if doc.typed && doc.edited == s.edits && s.checks.parses.broken(doc.entry) {
			return true
		}
	}
	return false
}

// repositories returns those of the open files that may be compared.
func (s *server) repositories() []string {
	if s.settings.Untrusted || !slices.ContainsFunc(s.Rules, func(rule *analyzer.Rule) bool { return rule.OfChange }) {
		return nil
	}
	roots := map[string]bool{}
	for _, doc := range s.docs {
		if root, ok := vfs.Repository(path.Dir(doc.entry)); ok {
			roots[root] = true
		}
	}
	return slices.Sorted(maps.Keys(roots))
}

// base returns the ref that is deployed in a repository.
func (s *snapshot) base(ctx context.Context, root string) string {
	if s.settings.Base != "" {
		return s.settings.Base
	}
	repo := &git.Repo{Root: root}
	branch := repo.DefaultBranch(ctx)
	if _, err := repo.Bases(ctx, branch); err != nil {
		return "HEAD"
	}
	return branch
}

// compare tells what the buffers and the disk of a repository do to its base.
func (s *snapshot) compare(ctx context.Context, root string) (o *outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			o = &outcome{errors: []error{fmt.Errorf("internal error: %v", cause)}}
		}
	}()
	base, err := check.OpenBase(ctx, root, s.base(ctx, root), nil)
	if err != nil {
		return &outcome{notices: []scope.Notice{engine.Uncompared{Cause: err}.Notice()}}
	}
	defer base.Close()
	overlay := s.overlay()
	job := s.job(overlay, root, nil)
	job.Base, job.AsFiles, job.Ignored = base, true, discover.Ignored(ctx, overlay)
	result := job.Change(ctx, overlay).Result
	for _, u := range result.Uncompared {
		result.Notices = append(result.Notices, u.Notice())
	}
	return newOutcome(overlay, result)
}

func (s *server) didChangeSettings(params settingsParams) {
	var all struct {
		Own *settings `json:"tfsteady"`
	}
	// Trust is not taken from here: a workspace can write settings.
	if json.Unmarshal(params.Settings, &all) == nil && all.Own != nil {
		s.settings.Base = all.Own.Base
	}
	s.checks.touchAll()
	s.outdate()
}
