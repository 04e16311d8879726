package lsp

import (
	"context"
	"maps"
)

// A scheduler knows what has changed since the last finished check.
type scheduler struct {
	ctx    context.Context
	parses *parseCache
	// last is the newest result that was not stale.
	last checked
	// pending is what last does not reflect. It is cleared only by a check that
	// finishes, so a stale check loses nothing.
	pending changes
	// onDisk joins pending when the next check starts.
	onDisk []place
	// cancel is set while a check runs. The check ends by sending on done.
	cancel context.CancelFunc
	stale  bool
	done   chan checked
}

// changes say which earlier results no longer hold.
type changes struct {
	files map[place]bool
	// users is set if other modules may use the open files now, and all if every
	// module must be checked again.
	users, all bool
}

func (c changes) none() bool { return len(c.files) == 0 && !c.users && !c.all }

func newScheduler(ctx context.Context) scheduler {
	return scheduler{ctx: ctx, parses: &parseCache{}, done: make(chan checked, 1)}
}

func (c *scheduler) touch(file place) {
	if c.pending.files == nil {
		c.pending.files = map[place]bool{}
	}
	c.pending.files[file] = true
	c.interrupt()
}

// touchOnDisk is like touch, but lets a running check finish: most files that
// change on the disk are of no concern, and they may never stop changing.
func (c *scheduler) touchOnDisk(file place) {
	c.onDisk = append(c.onDisk, file)
}

func (c *scheduler) touchAll() {
	c.pending.all = true
	c.forgetUsers()
}

func (c *scheduler) forgetUsers() {
	c.pending.users = true
	c.interrupt()
}

// busy reports whether the last check does not reflect every edit.
func (c *scheduler) busy() bool { return !c.pending.none() }

func (c *scheduler) interrupt() {
	if c.cancel != nil {
		c.cancel()
		c.stale = true
	}
}

// startCheck starts a check if one is due and none is running.
func (s *server) startCheck() {
	c := &s.checks
	if c.cancel != nil {
		return
	}
	for _, file := range c.onDisk {
		c.touch(file)
	}
	c.onDisk = nil
	if c.pending.none() {
		return
	}
	snap := s.snapshot()
	ctx, cancel := context.WithCancel(c.ctx)
	c.cancel, c.stale = cancel, false
	go func() {
		defer cancel()
		c.done <- snap.check(ctx)
	}()
}

func (s *server) finishCheck(result checked) {
	c := &s.checks
	c.cancel = nil
	if !c.stale && c.ctx.Err() == nil {
		c.last, c.pending = result, changes{}
		s.outdateComparison()
		maps.DeleteFunc(s.migrations, func(_ target, m *migration) bool { return m.done })
		s.publish()
	}
}

// settle returns once the published diagnostics reflect every change.
func (s *server) settle() {
	for s.startCheck(); s.checks.cancel != nil && s.checks.ctx.Err() == nil; s.startCheck() {
		s.finishCheck(<-s.checks.done)
	}
}
