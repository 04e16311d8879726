//go:build tools

package e2e

import (
	"strings"
	"testing"
)

// deployedForEditors returns an applied repository with a resource to rename and one to migrate.
func deployedForEditors(t *testing.T) *workspace {
	t.Helper()
	w := newRepo(t, files{
		".gitignore": "*.tfstate*\n.terraform/\n",
		"database.tf": `resource "terraform_data" "main" {
  input = {
    identifier = "orders"
    engine     = "postgres"
  }
}
`,
		"hosts.tf": `locals {
  hosts = ["api", "web"]
}

resource "terraform_data" "host" {
  count            = length(local.hosts)
  triggers_replace = local.hosts[count.index]
}
`,
	})
	w.apply()
	return w
}

// wantRepaired fails the test unless an editor has made both changes, and they plan as moves alone.
func wantRepaired(t *testing.T, w *workspace) {
	t.Helper()
	if text := w.read("database.tf") + w.read("hosts.tf"); !strings.Contains(text, `"main_db"`) || strings.Contains(text, "count") {
		t.Fatalf("the files hold\n%s", text)
	}
	w.wantChanges()
}
