//go:build tools

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var walkFence = regexp.MustCompile("(?s)```(?:hcl file=(\\S+)|console)\n(.*?)```")

// The walk is the page's fenced blocks in order: a file is written, a command is run,
// and the lines below it must be in its output. An ellipsis stands for what is left out.
func TestMigrateWalk(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/migrate.md")
	if err != nil {
		t.Fatal(err)
	}
	w := newWorkspace(t, nil)
	tool(t, "tofu")
	w.env = append(w.env, "TF_CLI_ARGS=-no-color", "PATH="+filepath.Dir(binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))

	var plans []string
	for _, fence := range walkFence.FindAllStringSubmatch(string(page), -1) {
		if fence[1] != "" {
			w.write(files{fence[1]: fence[2]})
			continue
		}
		rest := ""
		for line := range strings.Lines(fence[2]) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				rest = w.must("sh", "-c", command)
				continue
			}
			want := strings.TrimSuffix(line, "...\n")
			_, after, found := strings.Cut(rest, want)
			if !found {
				t.Fatalf("the output lacks %q:\n%s", want, rest)
			}
			if rest = after; strings.HasPrefix(want, "Plan: ") {
				plans = append(plans, want)
			}
		}
	}
	const want = "Plan: 46 to add, 0 to change, 38 to destroy.\nPlan: 8 to add, 0 to change, 0 to destroy.\n"
	if got := strings.Join(plans, ""); got != want {
		t.Errorf("the walk's plans are:\n%swant:\n%s", got, want)
	}
}
