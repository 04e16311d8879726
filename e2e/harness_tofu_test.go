//go:build tools

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
)

// useProviders tells OpenTofu to run each provider from its directory, and to
// install none: with an empty mirror as its only source it asks no registry.
func (w *workspace) useProviders(dirs map[string]string) {
	w.t.Helper()
	var overrides strings.Builder
	for source, dir := range dirs {
		fmt.Fprintf(&overrides, "  dev_overrides {\n    %q = %q\n  }\n", source, dir)
	}
	home := w.t.TempDir()
	path := filepath.Join(home, "cli.tfrc")
	config := fmt.Sprintf("provider_installation {\n%s  filesystem_mirror {\n    path = %q\n  }\n}\n", &overrides, home)
	if err := os.WriteFile(path, []byte(config), 0o644); err != nil {
		w.t.Fatal(err)
	}
	w.env = append(w.env, "TF_CLI_CONFIG_FILE="+path)
}

// tofu runs an OpenTofu command that may fail.
func (w *workspace) tofu(command string, args ...string) result {
	w.t.Helper()
	return w.run("tofu", append([]string{command, "-no-color"}, args...)...)
}

// apply installs the local modules and applies, which has to succeed.
func (w *workspace) apply(args ...string) {
	w.t.Helper()
	w.must("tofu", "get", "-no-color")
	w.must("tofu", append([]string{"apply", "-no-color", "-auto-approve"}, args...)...)
}

// plan installs the local modules and plans, which has to succeed.
func (w *workspace) plan(args ...string) *tfjson.Plan {
	w.t.Helper()
	out := filepath.Join(w.t.TempDir(), "plan")
	w.must("tofu", "get", "-no-color")
	w.must("tofu", append([]string{"plan", "-no-color", "-out=" + out}, args...)...)
	var plan tfjson.Plan
	if err := json.Unmarshal([]byte(w.must("tofu", "show", "-json", out)), &plan); err != nil {
		w.t.Fatalf("decoding the plan: %v", err)
	}
	return &plan
}

// changes lists what a plan does to resources, sorted, as "ACTION ADDRESS" with
// the action create, update, delete or replace. Moves and imports change nothing.
func changes(plan *tfjson.Plan) []string {
	var list []string
	for _, c := range plan.ResourceChanges {
		switch actions := c.Change.Actions; {
		case actions.NoOp(), actions.Read():
		case actions.Replace():
			list = append(list, "replace "+c.Address)
		default:
			list = append(list, string(actions[0])+" "+c.Address)
		}
	}
	slices.Sort(list)
	return list
}

// wantChanges fails the test unless the changes of the next plan are exactly these.
func (w *workspace) wantChanges(want ...string) {
	w.t.Helper()
	if got := changes(w.plan()); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		w.t.Fatalf("the plan has %q, want %q", got, want)
	}
}

// Many tests pass on an empty list of changes, so the list must be seen to fill.
func TestChangesListsEachAction(t *testing.T) {
	t.Parallel()
	w := newRepo(t, files{"main.tf": `
resource "terraform_data" "kept" {}
resource "terraform_data" "gone" {}
resource "terraform_data" "edited" { input = 1 }
resource "terraform_data" "forced" { triggers_replace = 1 }
`})
	w.apply()
	w.wantChanges()
	w.write(files{"main.tf": `
resource "terraform_data" "kept" {}
resource "terraform_data" "new" {}
resource "terraform_data" "edited" { input = 2 }
resource "terraform_data" "forced" { triggers_replace = 2 }
`})
	w.wantChanges("create terraform_data.new", "delete terraform_data.gone",
		"replace terraform_data.forced", "update terraform_data.edited")
}
