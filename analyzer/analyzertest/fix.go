package analyzertest

import (
	"bytes"
	"maps"
	"path"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// fix applies the fixes, in as many passes as their overlaps need, and returns the
// changed files.
func (c *fixture) fix(result *engine.Result, safeOnly bool) map[string][]byte {
	c.t.Helper()
	fixed := map[string][]byte{}
	for waiting := len(result.Findings); ; {
		fixes, count := offered(result, safeOnly)
		if count == 0 {
			return fixed
		}
		changes, applied := edit.Apply(vfs.Disk{}, result.Sources, fixes)
		switch {
		case count > waiting:
			c.t.Errorf("%s: a second run has more to fix", c.dir)
			return fixed
		case len(changes) == 0:
			c.t.Errorf("%s: a fix changes nothing, overlaps itself or lies outside its file", c.dir)
			return fixed
		}
		for _, change := range changes {
			fixed[change.Name] = change.New
			if err := change.Check(); err != nil {
				c.t.Errorf("%s: %v\n%s", c.path(change.Name), err, change.Diff(c.path(change.Name)))
				return fixed
			}
		}
		after := c.check(fixed)
		waiting = count - c.wantGone(result, applied, after)
		result = after
	}
}

// offered returns the fix of each finding, or nil, and how many there are.
func offered(result *engine.Result, safeOnly bool) (fixes []*analyzer.Fix, count int) {
	fixes = make([]*analyzer.Fix, len(result.Findings))
	for i, f := range result.Findings {
		if f.Fix != nil && (f.Fix.Safe || !safeOnly) {
			fixes[i] = f.Fix
			count++
		}
	}
	return fixes, count
}

// wantGone checks that every finding of after is one of before that was not fixed,
// and returns how many were.
func (c *fixture) wantGone(before *engine.Result, applied []bool, after *engine.Result) (gone int) {
	c.t.Helper()
	key := func(f engine.Finding) [3]string { return [3]string{f.Range.Filename, f.Address, f.Rule} }
	left := map[[3]string]int{}
	for i, f := range before.Findings {
		if applied[i] {
			gone++
		} else {
			left[key(f)]++
		}
	}
	for _, f := range after.Findings {
		left[key(f)]--
		if left[key(f)] < 0 {
			c.t.Errorf("%s: the fixes leave or cause %s", c.placeOf(after, f), describe(f))
		}
	}
	return gone
}

// compareGolden compares the fixed files with those that have the suffix. If it
// is required, every changed file must have one.
func (c *fixture) compareGolden(suffix string, fixed map[string][]byte, required bool) {
	c.t.Helper()
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		golden, exists := c.files[name+suffix]
		got, changed := fixed[name]
		if !changed {
			got = c.files[name]
		}
		switch base := path.Base(name); {
		case !exists && changed && required:
			c.t.Errorf("%s: the fixes change it, but it has no %s file\n%s", c.path(name), suffix, edit.Change{Old: c.files[name], New: got}.Diff(base))
		case exists && !bytes.Equal(got, golden):
			c.t.Errorf("%s: the fixes give something else\n%s", c.path(name+suffix), edit.Change{Old: golden, New: got}.Diff(base))
		}
	}
}
