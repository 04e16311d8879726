package migrate_test

import (
	"slices"
	"testing"

	"github.com/tfsteady/tfsteady/internal/migratetest"
)

// What OpenTofu makes of the same samples is tested in e2e, and so are those that need a state.
func TestFormsMigrate(t *testing.T) {
	for _, f := range migratetest.Families(16) {
		t.Run(f.Name, func(t *testing.T) {
			p := newProject(t, f.Files)
			p.wary = true
			t.Chdir(f.Dirs[0])
			if !f.Base {
				p.wantUntouched(1, "--state", slices.Concat(f.Args, []string{"--base", "main"})...)
				return
			}
			p.run("", slices.Concat([]string{"migrate", "--base", "main"}, f.Args)...).want(0, "Wrote")
			p.wantUntouched(0, "nothing to migrate", "--base", "main")
		})
	}
}
