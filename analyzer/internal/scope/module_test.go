package scope

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

type tree = map[string]string

// loadTree loads the top of some files, in which "; " stands for a line break.
func loadTree(t *testing.T, files tree) *Module {
	t.Helper()
	dir, contents := vfs.Resolve(vfs.Disk{}, vfs.Name(t.TempDir())), map[string][]byte{}
	for name, text := range files {
		contents[path.Join(dir, name)] = []byte(strings.ReplaceAll(text, "; ", "\n"))
	}
	m, err := (&Loader{FS: vfs.NewOverlay(vfs.Disk{}, contents), Fence: vfs.Fence{Roots: []string{dir}}}).Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestRealPathFollowsALinkAtAnyLevel(t *testing.T) {
	top := t.TempDir()
	if err := os.CopyFS(top, fstest.MapFS{"real/sub/a.tf": {}}); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(os.Symlink("real", filepath.Join(top, "dir")), os.Symlink("a.tf", filepath.Join(top, "real/sub/b.tf"))); err != nil {
		t.Skip(err)
	}
	root := vfs.Resolve(vfs.Disk{}, vfs.Name(top))
	m := (&Loader{FS: vfs.Disk{}, Fence: vfs.Fence{Roots: []string{root}}}).Empty(root)
	for _, name := range []string{"real/sub/a.tf", "dir/sub/a.tf", "dir/sub/b.tf"} {
		if got, err := m.RealPath(path.Join(root, name)); err != nil || got != root+"/real/sub/a.tf" {
			t.Errorf("%s is %q, %v", name, got, err)
		}
	}
	if got, err := m.RealPath(root + "/dir/none.tf"); err == nil {
		t.Errorf("a missing file is %q", got)
	}
}

func TestWhichFilesMakeAModule(t *testing.T) {
	const a, b = `locals { x = "a" }`, `locals { x = "b" }`
	for name, c := range map[string]struct {
		files   tree
		want    string
		partial bool
	}{
		"JSON":                      {files: tree{"a.tf.json": `{"locals": {"x": "a"}}`}, want: "a"},
		"a .tofu twin hides .tf":    {files: tree{"m.tofu": b, "m.tf": a + "\n("}, want: "b"},
		"an override sorted first":  {files: tree{"z.tf": a, "a_override.tf": b}, want: "b"},
		"hidden and other files":    {files: tree{"a.tf": a, ".b.tf": b, "b.tf.bak": b, "sub/b.tf": b}, want: "a"},
		"a byte order mark":         {files: tree{"a.tf": "\ufeff" + a + "\r\n"}, want: "a"},
		"a file that is not parsed": {files: tree{"a.tf": a, "b.tf": "locals {"}, want: "a", partial: true},
	} {
		m := loadTree(t, c.files)
		if got, _ := analyzer.KeyName(m.Locals["x"].Expr); got != c.want || m.Partial != c.partial || len(m.Blocks) != 1 {
			t.Errorf("%s: x is %q in %d blocks, partial %v", name, got, len(m.Blocks), m.Partial)
		}
	}
}

func TestBind(t *testing.T) {
	const declared = `variable "v" {}; locals { l = 1 }; data "t" "d" {}; module "m" { source = "./m" }; `
	for body, want := range map[string]struct {
		target Target
		rest   int
	}{
		`a = var.v.x[0]`:                   {Var, 2},
		`a = var.missing`:                  {Unbound, 0},
		`a = local["l"]`:                   {Local, 0},
		`a = data.t.d.id`:                  {Resource, 1},
		`a = t.d.id`:                       {Unbound, 0},
		`a = resource.t.r.id`:              {Resource, 1},
		`a = module.m.out`:                 {Call, 1},
		`a = tofu.workspace`:               {Terraform, 0},
		`a = count.index`:                  {CountIndex, 0},
		`a = each.value.x`:                 {EachValue, 1},
		`a = [for k, v in [] : k]`:         {ForKey, 0},
		`a = [for var in [] : var.v]`:      {ForValue, 1},
		`a = [for each in [] : each.key]`:  {ForValue, 1},
		`a = [for local in local.l : 1]`:   {Local, 0},
		`a = [[for var in [] : 1], var.v]`: {Var, 0},
		`dynamic "b" {; for_each = []; content { a = b.value }; }`:               {Iterator, 1},
		`dynamic "b" {; for_each = []; iterator = i; content { a = b.value }; }`: {Unbound, 0},
	} {
		m := loadTree(t, tree{"main.tf": declared + `resource "t" "r" {; ` + body + "; }"})
		var last Binding
		m.Resource("resource", "t", "r").Inspect(func(e hclsyntax.Expression) bool {
			if _, isReference := e.(*hclsyntax.ScopeTraversalExpr); isReference {
				last = m.Bind(e)
			}
			return true
		})
		if last.Target != want.target || len(last.Rest) != want.rest {
			t.Errorf("%s: target %d with %d more steps, want %v", body, last.Target, len(last.Rest), want)
		}
	}
}

func TestFrames(t *testing.T) {
	call := func(name, source string) string { return fmt.Sprintf("module %q { source = %q }\n", name, source) }
	for name, c := range map[string]struct {
		files       tree
		want, fault string
	}{
		"depth first":    {tree{"main.tf": call("z", "./a") + call("b", "./b"), "a/main.tf": call("b", "../b"), "b/main.tf": ""}, "|module.z.|module.z.module.b.|module.b.", ""},
		"backslashes":    {tree{"main.tf": call("z", `.\a`), "a/main.tf": ""}, "|module.z.", ""},
		"a remote call":  {tree{"main.tf": call("z", "a/b/c")}, "", ErrRemote.Error()},
		"a missing call": {tree{"main.tf": call("z", "./a")}, "", "cannot be read"},
		"no code":        {tree{"main.tf": call("z", "./a"), "a/README": ""}, "", "holds no Terraform file"},
		"a cycle":        {tree{"main.tf": call("z", "./")}, "", "it calls itself"},
		"past the fence": {tree{"main.tf": call("z", "../")}, "", vfs.ErrOutside.Error()},
	} {
		m := loadTree(t, c.files)
		frames := NewFrames(m, nil, nil)
		var prefixes []string
		for _, f := range frames {
			prefixes = append(prefixes, f.Prefix())
		}
		_, err := frames[0].Child(m.Calls["z"])
		if got := strings.Join(prefixes, "|"); got != c.want || (err == nil) != (c.fault == "") || !strings.Contains(fmt.Sprint(err), c.fault) {
			t.Errorf("%s: frames %q, error %v", name, got, err)
		}
	}
}

func TestInputPrecedence(t *testing.T) {
	m := loadTree(t, tree{
		"main.tf": `variable "v" {}`, "terraform.tfvars": `v = "first"`,
		"a.auto.tfvars": `v = "second"`, "b.auto.tfvars.json": `{"v": "last"}`, "c.tfvars": `v = "unloaded"`,
	})
	v := m.Variables["v"]
	file, flag := Input{File: syntax.ParseValues("f.tfvars", []byte(`v = "file"`))}, Input{Name: "v", Value: "[flag]"}
	for want, expr := range map[string]hclsyntax.Expression{
		"last":   m.AutoValue(v),
		"file":   Given([]Input{flag, file, {Name: "other"}}, v),
		"[flag]": Given([]Input{file, flag, {Name: "v", Value: "env", Env: true}}, v),
	} {
		if got, _ := analyzer.KeyName(expr); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
