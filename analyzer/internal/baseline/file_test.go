package baseline

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const (
	head   = "{\n  \"version\": 1,\n  \"findings\": [\n"
	first  = `    {"fingerprint":"a"}`
	second = `    {"fingerprint":"b"}`
	foot   = "\n  ]\n}\n"
)

func write(t *testing.T, base, content string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), base)
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return vfs.Name(name)
}

func TestRead(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{head + first + ",\n" + second + foot, "map[a:true b:true]"},
		{head + first + "," + foot, "map[a:true]"},
		{head + foot, "map[]"},
		{`{"findings": [{"fingerprint": "a"},], "version": 1}`, "map[a:true]"},
		{head + first + "\n" + second + foot, "line 4: a comma is missing"},
		{head + first + ",\n,\n" + second + foot, "line 4: there is a comma too many"},
		{head + ",\n" + second + foot, "line 4: there is a comma too many"},
		{head + "# why\n" + first + foot, "line 4: JSON has no comments"},
		{head + first + ",\n<<<<<<< HEAD\n" + second + "\n=======\n>>>>>>> x" + foot, "line 5: a merge conflict is not resolved; keep the entries of both sides"},
		{head + first + "\n", "line 4: the file ends before its brackets are closed"},
		{head + `{"fingerprint": 1}` + foot, "line 4: a value has the wrong type"},
		{`{"version": 2, "findings": {}}`, "it has version 2, and this tfsteady reads version 1; upgrade tfsteady"},
		{"", "it is empty"},
		{`{"version": 4, "lineage": "x"}`, "it is not a baseline"},
		{`password = "x"`, "it is not a baseline"},
	} {
		for _, content := range []string{c.content, "\ufeff" + strings.ReplaceAll(c.content, "\n", "\r\n")} {
			known, err := Read(vfs.Disk{}, write(t, "b.json", content))
			got := fmt.Sprint(known)
			if err != nil {
				got = err.Error()
			}
			if got != c.want {
				t.Errorf("%q gives %s, want %s", content, got, c.want)
			}
		}
	}
}

func TestWriteReplacesOnlyABaseline(t *testing.T) {
	for _, c := range []struct {
		base, content string
		replaced      bool
	}{
		{"b.json", head + first + foot, true},
		{"known", head + first + "\n" + second, true},
		{"b.json", "", true},
		{"main.tf", "", false},
		{"main.tf.json", head + foot, false},
		{"terraform.tfstate", "", false},
		{"backup.json", `{"version": 4, "serial": 1}`, false},
		{"package.json", `{"version": 1}`, false},
		{"report.json", `{"version": 1, "findings": [], "notices": []}`, false},
		{"README.md", "# Notes", false},
	} {
		name := write(t, c.base, c.content)
		err := Identity{}.Write(vfs.Disk{}, name, nil)
		after, _ := vfs.ReadFile(vfs.Disk{}, name)
		if (err == nil) != c.replaced || (string(after) != c.content) != c.replaced {
			t.Errorf("%s with %q: error %v, and it now holds %q", c.base, c.content, err, after)
		}
	}
}
