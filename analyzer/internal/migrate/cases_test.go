package migrate_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfsteady/tfsteady/internal/migratetest"
)

var update = flag.Bool("update", false, "rewrite the want section of each case")

// What OpenTofu makes of the same cases is tested in e2e.
func TestCases(t *testing.T) {
	dir, err := filepath.Abs("../../../testdata/migrate")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range migratetest.Load(t, dir) {
		if c.Get("only") == "state" {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			p := newProject(t, c.Deployed)
			p.wary = true
			p.write(c.Edit)
			t.Chdir(filepath.Join(p.dir, c.Get("dir")))
			got := p.run("", c.Args("--base", "HEAD", "--diff")...)
			got.want(c.Outcome("base"))
			if *update {
				setWant(t, c.Path, got.output)
			} else if got.output != c.Want {
				t.Errorf("got:\n%s\nwant:\n%s", got.output, c.Want)
			}
		})
	}
}

func setWant(t *testing.T, name, want string) {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == "want" })
	archive.Files = append(archive.Files, txtar.File{Name: "want", Data: []byte(want)})
	if err := os.WriteFile(name, txtar.Format(archive), 0o600); err != nil {
		t.Fatal(err)
	}
}
