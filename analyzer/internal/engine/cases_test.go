package engine_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const casesDir = "../../../testdata/cases"

// Each line of a case's want file is "RULE ADDRESS". A leading "?" allows a
// finding without requiring it.
func TestCases(t *testing.T) {
	wants, err := filepath.Glob(filepath.Join(casesDir, "*", "want"))
	if err != nil || len(wants) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range wants {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			result := checkAll(t, rootName(t, filepath.Dir(file)))
			got := verdicts(result)
			var want []string
			for line := range strings.Lines(string(text)) {
				line, optional := strings.CutPrefix(strings.TrimSpace(line), "? ")
				if line != "" && line[0] != '#' && (!optional || slices.Contains(got, line)) {
					want = append(want, line)
				}
			}
			slices.Sort(want)
			if !slices.Equal(got, want) {
				t.Errorf("got  %q\nwant %q", got, want)
			}
			for _, f := range result.Findings {
				if f.Hint == "" {
					t.Errorf("%s gives no hint", f.Rule)
				}
			}
		})
	}
}

var fence = regexp.MustCompile("(?ms)^```(\\w*)(?: file=(\\S+))?\n(.*?)^```")

// pageModule returns the module that one section of a rule's page shows: its first
// hcl block, and every block that names a file.
func pageModule(t *testing.T, page, heading string) map[string]string {
	t.Helper()
	_, section, _ := strings.Cut(page, "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	files := map[string]string{}
	for _, m := range fence.FindAllStringSubmatch(section, -1) {
		if m[2] != "" {
			files[m[2]] = m[3]
		} else if m[1] == "hcl" && files["main.tf"] == "" {
			files["main.tf"] = m[3]
		}
	}
	if len(files) == 0 {
		t.Fatalf("the section %q shows no module", heading)
	}
	return files
}

func TestRulePages(t *testing.T) {
	for _, rule := range builtinRules() {
		t.Run(rule.Name, func(t *testing.T) {
			for _, heading := range []string{"Why", "Example", "Instead", "Fix safety", "Limits"} {
				if !strings.Contains(rule.Doc, "\n## "+heading+"\n") {
					t.Errorf("no section %q", heading)
				}
			}
			bad := verdicts(checkAll(t, treeOf(t, pageModule(t, rule.Doc, "Example"))))
			if !slices.ContainsFunc(bad, func(v string) bool { return strings.HasPrefix(v, rule.Name+" ") }) {
				t.Errorf("the example gives %q", bad)
			}
			if good := verdicts(checkAll(t, treeOf(t, pageModule(t, rule.Doc, "Instead")))); len(good) > 0 {
				t.Errorf("the replacement gives %q", good)
			}
		})
	}
}
