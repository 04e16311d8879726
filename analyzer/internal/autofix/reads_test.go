package autofix

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

func TestUsersOfAScript(t *testing.T) {
	type files = map[string]string
	in := func(expr string) string { return "locals { x = " + expr + " }\n" }
	const variable = "variable \"v\" {}\n"
	for name, c := range map[string]struct {
		tree files
		want string
	}{
		"fileset":           {files{"b/main.tf": in(`fileset("${path.module}/../scripts", "*.sh")`)}, "b"},
		"fileset at depth":  {files{"b/main.tf": in(`fileset("..", "**/*.{sh,py}")`)}, "b"},
		"a computed name":   {files{"b/main.tf": variable + in(`file("${path.module}/../scripts/${var.v}.sh")`)}, "b"},
		"format":            {files{"b/main.tf": variable + in(`filemd5(format("%s/../scripts/%s", path.root, var.v))`)}, "b"},
		"a local directory": {files{"b/main.tf": variable + "locals { d = abspath(\"../scripts\") }\n" + in(`file(join("/", [local.d, var.v]))`)}, "b"},
		"a tfvars file":     {files{"b/main.tf": variable + in(`file(var.v)`), "b/env/prod.tfvars": `v = "../scripts/boot.sh"`}, "b"},
		"a called module": {files{
			"b/main.tf": "module \"m\" {\n source = \"../m\"\n v = \"${path.module}/../scripts\"\n}",
			"m/main.tf": variable + in(`fileset(var.v, "*")`),
		}, "m"},
		"an archive":    {files{"b/main.tf": `data "archive_file" "z" { source_dir = "${path.module}/../scripts/" }`}, "b"},
		"a remote call": {files{"b/main.tf": "module \"m\" {\n source = \"a/b/c\"\n source_path = \"../scripts\"\n}"}, "b"},
		"a command":     {files{"b/main.tf": "resource \"t\" \"r\" {\n provisioner \"local-exec\" { command = \"sh ../scripts/boot.sh now\" }\n}"}, "b"},
		"Terragrunt":    {files{"u/terragrunt.hcl": `inputs = { s = file("${get_repo_root()}/scripts/boot.sh") }`}, "u/terragrunt.hcl"},

		"another ending":      {files{"b/main.tf": variable + in(`[fileset("../scripts", "*.py"), file("../scripts/${var.v}.yml")]`)}, ""},
		"another directory":   {files{"b/main.tf": variable + in(`file("${path.module}/scripts/${var.v}")`)}, ""},
		"a path from nowhere": {files{"b/main.tf": variable + in(`file(var.v)`)}, ""},
		"a path in the cloud": {files{"b/main.tf": variable + `resource "t" "r" { path = "/${var.v}" }`}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			top := vfs.Resolve(vfs.Disk{}, vfs.Name(t.TempDir()))
			c.tree["scripts/boot.sh"] = "echo"
			for file, src := range c.tree {
				file = vfs.OSPath(path.Join(top, file))
				if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(file, []byte(src), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			p := Planner{Options: engine.Options{Loader: &scope.Loader{FS: vfs.Disk{}, Fence: vfs.Fence{Roots: []string{top}}}}}
			script := path.Join(top, "scripts/boot.sh")
			var got []string
			for _, u := range p.users(t.Context(), []string{script})[script] {
				got = append(got, vfs.Rel(top, u.name))
			}
			if text := strings.Join(slices.Compact(got), " "); text != c.want {
				t.Errorf("its users are %q, want %q", text, c.want)
			}
		})
	}
}
