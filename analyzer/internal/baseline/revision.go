package baseline

import (
	"maps"
	"path"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// Earlier returns the fingerprints of those stamped findings that an earlier
// revision had too, at the same or a greater severity. It calls check once, to
// check there only the modules that have findings now. renames maps today's file
// names to the revision's.
func (id Identity) Earlier(now *engine.Result, renames map[string]string, check func(dirs []string) *engine.Result) map[string]bool {
	was := withDirectories(renames)
	dirs := map[string]bool{}
	for _, f := range now.Findings {
		dirs[f.Module] = true
		if old, ok := was[f.Module]; ok {
			dirs[old] = true
		}
	}
	before := check(slices.Sorted(maps.Keys(dirs)))
	severities := map[string]analyzer.Severity{}
	for i, fingerprint := range id.fingerprints(before, nil) {
		severities[fingerprint] = before.Findings[i].Severity
	}

	// Each earlier finding hides one of today's. Names that stayed go first, so
	// that a block which was moved out and written again counts as new once.
	known := map[string]bool{}
	for _, names := range []map[string]string{nil, was} {
		for i, fingerprint := range id.fingerprints(now, names) {
			if f := now.Findings[i]; !known[f.Fingerprint] && severities[fingerprint] >= f.Severity {
				known[f.Fingerprint] = true
				delete(severities, fingerprint)
			}
		}
	}
	return known
}

// withDirectories adds, for each module that files were moved into, the directory
// that most of them came from.
func withDirectories(renames map[string]string) map[string]string {
	was, votes := maps.Clone(renames), map[[2]string]int{}
	for _, name := range slices.Sorted(maps.Keys(renames)) {
		dir, old := path.Dir(name), path.Dir(renames[name])
		if dir == old || !scope.IsConfig(path.Base(name)) {
			continue
		}
		votes[[2]string{dir, old}]++
		if votes[[2]string{dir, old}] > votes[[2]string{dir, was[dir]}] {
			was[dir] = old
		}
	}
	return was
}
