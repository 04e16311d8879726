// Package migratetest holds the inputs that the plain tests of migrate share with
// those that run OpenTofu: a table of cases, and a generator of ordinary modules.
package migratetest

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Files maps paths with forward slashes to their content.
type Files = map[string]string

// A Case is one txtar file. Its comment is a line that starts with # and says what
// the case shows, then lines of the form "setting: value":
//
//	args            more arguments for migrate
//	defaults        "unknown" to leave out --assume-defaults
//	var-file        the tfvars file that is deployed
//	dir             where migrate runs, if not in the root
//	declined        migrate exits 1 with this text; also declined-base and declined-state
//	error           migrate exits 2 with this text
//	plan            a change that the plan must have; without any it must have none
//	refresh         the state is refreshed after the edit
//	only            "state" if git is wrong about what is deployed
//	tofu            "cannot" if OpenTofu refuses the module
type Case struct {
	Name, Path string
	// Deployed is what is committed and applied. Earlier is laid over it for an apply
	// before that one, and Edit for the change that migrate is part of.
	Deployed, Earlier, Edit Files
	// Other is laid over the result for a plan from an empty state. Later inserts an
	// element, which must only create.
	Other, Later Files
	// Want is the output of migrate --base HEAD --diff.
	Want string

	settings map[string][]string
}

// Load reads the cases in a directory.
func Load(t testing.TB, dir string) []Case {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases in %s: %v", dir, err)
	}
	cases := make([]Case, len(paths))
	for i, name := range paths {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		cases[i] = parse(name, archive)
	}
	return cases
}

func parse(name string, archive *txtar.Archive) Case {
	c := Case{
		Name: strings.TrimSuffix(filepath.Base(name), ".txtar"), Path: name, settings: map[string][]string{},
		Deployed: Files{}, Earlier: Files{}, Edit: Files{}, Other: Files{}, Later: Files{},
	}
	for line := range strings.Lines(string(archive.Comment)) {
		if setting, text, ok := strings.Cut(strings.TrimSpace(line), ": "); ok && !strings.HasPrefix(line, "#") {
			c.settings[setting] = append(c.settings[setting], text)
		}
	}
	stages := map[string]Files{"earlier": c.Earlier, "edit": c.Edit, "other": c.Other, "later": c.Later}
	for _, file := range archive.Files {
		switch stage, rest, _ := strings.Cut(file.Name, "/"); {
		case file.Name == "want":
			c.Want = string(file.Data)
		case stages[stage] != nil:
			stages[stage][rest] = string(file.Data)
		default:
			c.Deployed[file.Name] = string(file.Data)
		}
	}
	return c
}

// Get returns a setting, or "".
func (c Case) Get(setting string) string { return strings.Join(c.settings[setting], " ") }

// Plan returns the changes that the user means the plan to have, sorted.
func (c Case) Plan() []string { return slices.Sorted(slices.Values(c.settings["plan"])) }

// Args returns the arguments of the command, ending in extra.
func (c Case) Args(extra ...string) []string {
	args := append([]string{"migrate"}, strings.Fields(c.Get("args"))...)
	if c.Get("defaults") != "unknown" {
		args = append(args, "--assume-defaults")
	}
	if file := c.Get("var-file"); file != "" {
		args = append(args, "--var-file", file)
	}
	return append(args, extra...)
}

// Outcome returns the exit code for a mode, "base" or "state", and a text that the
// output must hold.
func (c Case) Outcome(mode string) (code int, text string) {
	switch reason := cmp.Or(c.Get("declined"), c.Get("declined-"+mode)); {
	case c.Get("error") != "":
		return 2, c.Get("error")
	case reason != "":
		return 1, reason
	default:
		return 0, "Run a plan"
	}
}
