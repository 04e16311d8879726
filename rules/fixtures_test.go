package rules_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/analyzertest"
	"github.com/tfsteady/tfsteady/rules"
)

// TestFixtures runs each testdata/rules/RULE/CASE with its rule alone.
func TestFixtures(t *testing.T) {
	t.Parallel()
	dirs, err := filepath.Glob("../testdata/rules/*/*")
	if err != nil || len(dirs) == 0 {
		t.Fatalf("no fixtures found: %v", err)
	}
	all := rules.All()
	for _, dir := range dirs {
		name := filepath.Base(filepath.Dir(dir))
		t.Run(name+"/"+filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			i := slices.IndexFunc(all, func(r *analyzer.Rule) bool { return r.Name == name })
			if i < 0 {
				t.Fatalf("there is no rule %s", name)
			}
			analyzertest.Run(t, dir, all[i])
		})
	}
}
