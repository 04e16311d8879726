package moves

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

func TestFormat(t *testing.T) {
	from, _ := addrs.Parse(`t.x[0]`)
	to, _ := addrs.Parse(`module.a.t.x["$${k}"]`)
	text := Format(from, to)
	if want := "moved {\n  from = t.x[0]\n  to   = module.a.t.x[\"$${k}\"]\n}\n"; text != want {
		t.Errorf("got\n%swant\n%s", text, want)
	}
	if got := read(t, text, "").Apply(from); !got.Equal(to) {
		t.Errorf("the block moves %s to %s, want %s", from, got, to)
	}
}

func TestApply(t *testing.T) {
	mv := func(from, to string) string { return fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}\n", from, to) }
	const counted = "resource \"t\" \"x\" { count = 1 }\n"
	const call = "module \"a\" { source = \"./child\" }\n"
	for _, c := range []struct{ name, root, child, from, want string }{
		{"one instance", mv(`t.x[0]`, `t.x["a"]`), "", `t.x[0]`, `t.x["a"]`},
		{"a string is no number", mv(`t.x[0]`, `t.x["a"]`), "", `t.x["0"]`, `t.x["0"]`},
		{"chain", mv(`t.x[0]`, `t.x["a"]`) + mv(`t.old`, `t.x`), "", `t.old[0]`, `t.x["a"]`},
		{"whole resource", mv(`t.old`, `t.x`), "", `t.old["k"]`, `t.x["k"]`},
		{"no key is an instance", mv(`t.x`, `t.x[0]`), "", `t.x[1]`, `t.x[1]`},
		{"explicit first index", mv(`t.x`, `t.x[0]`) + mv(`t.x[0]`, `t.x["a"]`), "", `t.x`, `t.x["a"]`},
		{"instance before whole", mv(`t.x`, `t.y`) + mv(`t.x[0]`, `t.z`), "", `t.x[0]`, `t.z`},
		{"whole module", mv(`module.old`, `module.a`), "", `module.old[1].t.x`, `module.a[1].t.x`},
		{"old module key", mv(`module.a[0]`, `module.a["p"]`) + mv(`module.a[0].t.x[0]`, `module.a[0].t.x["k"]`), "", `module.a[0].t.x[0]`, `module.a["p"].t.x["k"]`},
		{"new module key", mv(`module.a[0]`, `module.a["p"]`) + mv(`module.a["p"].t.x[0]`, `module.a["p"].t.x["k"]`), "", `module.a[0].t.x[0]`, `module.a["p"].t.x["k"]`},
		{"module key is required", mv(`module.a.t.x[0]`, `module.a.t.x["k"]`), "", `module.a["p"].t.x[0]`, `module.a["p"].t.x[0]`},
		{"declared in a child", call, mv(`t.x[0]`, `t.x["k"]`), `module.a["p"].t.x[0]`, `module.a["p"].t.x["k"]`},
		{"a child's move stays there", call, mv(`t.x[0]`, `t.x["k"]`), `t.x[0]`, `t.x[0]`},
		{"count added", counted, "", `t.x`, `t.x[0]`},
		{"count removed", call, `resource "t" "x" {}`, `module.a[3].t.x[0]`, `module.a[3].t.x`},
		{"count removed from a call", call, `resource "t" "x" {}`, `module.a[0].t.x`, `module.a.t.x`},
		{"a move in the module stops that", call, mv(`t.old`, `t.y`), `module.a[0].t.x`, `module.a[0].t.x`},
		{"a written move stops the implied one", counted + mv(`t.y`, `t.x[1]`), "", `t.x`, `t.x`},
		{"cycle", mv(`t.x`, `t.y`) + mv(`t.y`, `t.x`), "", `t.x`, `t.x`},
	} {
		t.Run(c.name, func(t *testing.T) {
			from, _ := addrs.Parse(c.from)
			if got := read(t, c.root, c.child).Apply(from).String(); got != c.want {
				t.Errorf("%s moves to %s, want %s", c.from, got, c.want)
			}
		})
	}
}

func read(t *testing.T, root, child string) *Set {
	t.Helper()
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "child"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, src := range map[string]string{"main.tf": root, "child/main.tf": child} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(src), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	m, err := (&scope.Loader{FS: vfs.Disk{}, Fence: vfs.Fence{Calls: true}}).Load(vfs.Name(dir))
	if err != nil {
		t.Fatal(err)
	}
	return Read(scope.NewFrames(m, nil, nil), true)
}
