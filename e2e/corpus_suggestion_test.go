//go:build tools && unix

package e2e

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"
)

// BenchmarkSuggestions applies each suggestion to a copy of the corpus in $TFSTEADY_BENCH_DIR,
// and checks that the result parses and loses the finding. A block that took its order from the
// rewritten one may now be reported by itself, and counts as uncovered.
func BenchmarkSuggestions(b *testing.B) {
	repos, err := os.ReadDir(benchDir(b))
	if err != nil {
		b.Fatal(err)
	}
	tally := map[string]float64{"wrong": 0}
	for _, repo := range repos {
		w := &workspace{t: b, dir: filepath.Join(benchDir(b), repo.Name())}
		before := w.positionFindings(".")
		copied := false
		for _, f := range before {
			if !slices.Contains(identityRules, f.Rule) {
				continue
			}
			tally["findings"]++
			if f.Suggestion == nil {
				continue
			}
			tally["suggestions"]++
			if !copied {
				own := filepath.Join(b.TempDir(), repo.Name())
				w.must("sh", "-c", `cp -RP . "$0" && chmod -R u+w "$0" && git init -q "$0"`, own)
				w.dir, copied = own, true
			}
			old := w.suggest(f)
			for _, g := range w.positionFindings(path.Dir(f.File)) {
				same := func(f positionFinding) bool { return path.Dir(f.File) == path.Dir(g.File) && f.Address == g.Address }
				switch isNew := !slices.ContainsFunc(before, same); {
				case isNew && slices.Contains(identityRules, g.Rule):
					tally["uncovered"]++
				case isNew || same(f):
					tally["wrong"]++
					b.Errorf("%s: the suggestion for %s in %s leaves %s for %s", repo.Name(), f.Address, f.File, g.Rule, g.Address)
				}
			}
			w.write(old)
		}
	}
	b.ReportMetric(0, "ns/op")
	for unit, n := range tally {
		b.ReportMetric(n, unit)
	}
}
