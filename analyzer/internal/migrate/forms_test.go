package migrate_test

import (
	"testing"

	"github.com/tfsteady/tfsteady/internal/migratetest"
)

// What OpenTofu makes of the same samples is tested in e2e.
func TestFormsMigrate(t *testing.T) {
	const size = 15
	p := newProject(t, migratetest.Forms(0, size))
	p.run("", append([]string{"migrate", "--base", "main"}, migratetest.Addresses(0, size)...)...).want(0, "Wrote")
	p.wantUntouched(0, "nothing to migrate", "--base", "main")
}
