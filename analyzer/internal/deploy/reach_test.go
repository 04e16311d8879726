package deploy_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

func runGit(t testing.TB, dir string, commands ...string) {
	t.Helper()
	for _, args := range commands {
		cmd := exec.CommandContext(t.Context(), "git", strings.Fields("-c user.name=t -c user.email=t@example.com -c maintenance.auto=false "+args)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
}

// repository commits the old side of some files, and leaves the new one in the work tree.
func repository(t testing.TB, content files) (dir string) {
	t.Helper()
	dir = tempDir(t)
	write(t, dir, content, "$1")
	runGit(t, dir, "init -q --template=", "add -A", "commit -q -m old")
	write(t, dir, content, "$2")
	return dir
}

// atHead returns HEAD as the earlier snapshot of the work tree, which fsys reads.
func atHead(t *testing.T, fsys vfs.FS, dir string) *deploy.Snapshot {
	t.Helper()
	repo := &git.Repo{Root: vfs.Name(dir)}
	head, err := repo.Resolve(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	tree, err := repo.Open(t.Context(), head)
	if err != nil {
		t.Fatal(err)
	}
	old := snapshot(t, fsys, dir, "").At(tree, tree.Changed(), nil)
	t.Cleanup(func() {
		old.Close()
		tree.Close()
	})
	return old
}

func unit(source, inputs string) string {
	return "terraform {\n  source = \"" + source + "\"\n}\ninputs = { " + inputs + " }\n"
}

func TestReached(t *testing.T) {
	const edited = "resource \"r\" \"«x¦y»\" {}\n"
	declare := func(body string) string { return "deployment \"live\" {\n  dir = \".\"\n  " + body + "\n}\n" }
	reader := local(`[for f in fileset(path.module, "*.json") : file("${path.module}/${f}")]`)
	for _, c := range []struct {
		name    string
		content files
		want    string
	}{
		{"every caller", files{"a/main.tf": call("../m"), "b/main.tf": call("../m"), "c/main.tf": resource, "m/main.tf": edited}, "a b"},
		{"one var file", files{"main.tf": optional, "dev.tfvars": "a = 1", "prod.tfvars": "a = «1¦2»"}, "prod.tfvars"},
		{
			"a layer", files{"main.tf": required, "common.tfvars": "a = «1¦2»", "dev.tfvars": "b = 1", "prod.tfvars": "b = 2"},
			"dev.tfvars(common+dev) prod.tfvars(common+prod)",
		},
		{"a layer that is new", files{"main.tf": optional, "common.tfvars": "«¦a = 1»", "prod.tfvars": "b = 2"}, "prod.tfvars(common+prod)"},
		{"a layer that is gone", files{"main.tf": optional, "common.tfvars": "«a = 1¦»", "prod.tfvars": "b = 2"}, "prod.tfvars"},
		{"auto-loaded values that are gone", files{"main.tf": optional, "terraform.tfvars": "«a = 1¦»"}, "."},
		{"a data file", files{"main.tf": reader, "a.json": "«1¦2»"}, "."},
		{"a README", files{"main.tf": reader, "README.md": "«1¦2»"}, ""},
		{"a README among all files", files{"main.tf": strings.Replace(reader, "*.json", "**", 1), "README.md": "«1¦2»"}, "."},
		{"a policy in HCL", files{"main.tf": local(`file("p.hcl")`), "p.hcl": "«1¦2»"}, "."},
		{"a var file that is decoded", files{"main.tf": local(`provider::terraform::decode_tfvars(file("x.tfvars"))`), "x.tfvars": "z = «1¦2»"}, "."},
		{
			"a file that a unit's input names", files{
				"m/main.tf": required + local("file(var.a)"), "a/terragrunt.hcl": unit("../m", `a = "${get_terragrunt_dir()}/s.sh"`), "a/s.sh": "«1¦2»",
				"b/terragrunt.hcl": unit("../m", ""),
			}, "a",
		},
		{"a README that is read", files{"main.tf": local(`file("README.md")`), "README.md": "«1¦2»"}, "."},
		{"a file that an input names", files{"app/main.tf": required + local("file(var.a)"), "app/terraform.tfvars": `a = "../x/s.sh"`, "x/s.sh": "«1¦2»"}, "app"},
		{"a new root", files{"a/main.tf": "«¦" + resource + "»", "b/main.tf": resource}, "+a"},
		{"a root that is gone", files{"a/main.tf": "«" + resource + "¦»", "b/main.tf": resource}, "-a"},
		{"a module that is gone with its call", files{"a/main.tf": resource + "«" + call("../m") + "¦»", "m/main.tf": "«" + resource + "¦»"}, "a"},
		{"stages come and go", files{"main.tf": required, "a.tfvars": "a = 1", "b.tfvars": "«a = 2¦»", "c.tfvars": "«¦a = 3»"}, "+c.tfvars -b.tfvars"},
		{"the only one gains a var file", files{"main.tf": "variable \"a\" {«default = 1¦»}", "prod.tfvars": "«¦a = 1»"}, "prod.tfvars"},
		{"workspaces come and go", files{"main.tf": local("{ a = 1, «b¦c» = 2 }[terraform.workspace]")}, "a +c -b"},
		{"workspaces come to light", files{"main.tf": local("«1¦{ a = 1, b = 2 }[terraform.workspace]»")}, "a b"},
		{"a workspace falls back", files{"main.tf": local("lookup({ a = 1«, b = 2¦» }, terraform.workspace, 0)")}, "a default b"},
		{"a workspace is singled out", files{"main.tf": local(`contains(["a"«¦, "b"»], terraform.workspace)`)}, "a b default"},
		{"a comment in a remote unit", files{"a/terragrunt.hcl": unit("git::file:///m.git?ref=v1", "a = 1") + "«¦# a»"}, ""},
		{"a remote unit's input", files{"a/terragrunt.hcl": unit("git::file:///m.git?ref=v1", "a = «1¦2»")}, "a"},
		{"a remote unit's source", files{"a/terragrunt.hcl": unit("git::file:///m.git?ref=v«1¦2»", "")}, "a"},
		{"a file that a remote unit copies", files{"a/terragrunt.hcl": unit("git::file:///m.git?ref=v1", ""), "a/policy.hcl": "a = «1¦2»"}, "a"},
		{"a library", files{"main.tf": edited, "examples/a/main.tf": call("../..")}, "examples/a(sample) .(library)"},
		{"declared values", files{"main.tf": optional, ".tfsteady.hcl": declare("vars = { a = «1¦2» }")}, "live"},
		{"other settings", files{"main.tf": optional, ".tfsteady.hcl": "fail_on = \"«note¦error»\"\n" + declare("")}, ""},
		{"a declaration that is new", files{"main.tf": optional, "x.tfvars": "a = «1¦2»", ".tfsteady.hcl": "«¦" + declare(`var_files = ["x.tfvars"]`) + "»"}, "live"},
		{"a var file that is not declared", files{"main.tf": optional, "x.tfvars": "a = «1¦2»", ".tfsteady.hcl": declare("")}, ""},
		{"a unit", files{"m/main.tf": optional, "a/terragrunt.hcl": unit("../m", "a = «1¦2»"), "b/terragrunt.hcl": unit("../m", "")}, "a"},
		{"a unit's module", files{"m/main.tf": edited, "n/main.tf": resource, "a/terragrunt.hcl": unit("../m", ""), "b/terragrunt.hcl": unit("../n", "")}, "a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			pairs, _ := atHead(t, vfs.Disk{}, repository(t, c.content)).Reached()
			var got []string
			for _, p := range pairs {
				sign := map[*deploy.Deployment]string{p.Old: "-", p.New: "+"}[p.Deployment()]
				if p.Old != nil && p.New != nil {
					sign = ""
				}
				got = append(got, sign+describe(p.Deployment()))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// counting is the disk, and counts how often each file is opened.
type counting struct {
	vfs.Disk
	mu    sync.Mutex
	opens map[string]int
}

func (c *counting) Open(name string) (fs.File, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.opens[filepath.Base(name)]++
	return c.Disk.Open(name)
}

func TestAnEditOfOneUnitDoesNotEvaluateTheOthers(t *testing.T) {
	reading := func(name string) string { return unit("../m", `b = file("`+name+`"), a = «1¦2»`) }
	dir := repository(t, files{
		"m/main.tf": optional, "a/terragrunt.hcl": reading("a.txt"), "a/a.txt": "1",
		"b/terragrunt.hcl": edits.ReplaceAllString(reading("b.txt"), "1"), "b/b.txt": "1",
	})
	disk := &counting{opens: map[string]int{}}
	if pairs, _ := atHead(t, disk, dir).Reached(); len(pairs) != 1 || disk.opens["b.txt"] > 0 {
		t.Errorf("%d deployments are reached, and these files were opened: %v", len(pairs), disk.opens)
	}
}

func TestOldVersionOfARemoteModule(t *testing.T) {
	const address = "git::https://example.test/lib.git"
	registry := func(version string) string {
		return "module \"m\" {\n  source  = \"acme/lib/aws\"\n  version = \"" + version + "\"\n}\n"
	}
	for _, c := range []struct {
		name, call, source string
		want               string
		err                error
	}{
		{"a tag", call(address + "?ref=v«1¦2».0.0"), address + "?ref=v2.0.0", "r.one", nil},
		{"another folder", call(address + "«//sub¦»?ref=v«1¦2».0.0"), address + "?ref=v2.0.0", "r.sub", nil},
		{"a registry", registry("«1¦2».0.0"), "registry.terraform.io/acme/lib/aws", "r.one", nil},
		{"no change", registry("~> 2.0") + "«¦ »", "registry.terraform.io/acme/lib/aws", "r.two", nil},
		{"a range of versions", registry("~> «1¦2».0"), "registry.terraform.io/acme/lib/aws", "", deploy.ErrUpgraded},
		{"a branch", call(address + "?ref=«trunk¦v2.0.0»"), address + "?ref=v2.0.0", "", deploy.ErrUpgraded},
		{"a tag that the clone lacks", call(address + "?ref=v«0¦2».0.0"), address + "?ref=v2.0.0", "", deploy.ErrUpgraded},
		{"another repository", call("git::https://example.test/«old¦lib».git?ref=v«1¦2».0.0"), address + "?ref=v2.0.0", "", deploy.ErrUpgraded},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := repository(t, files{
				"main.tf": c.call, ".gitignore": ".terraform",
				".terraform/modules/modules.json": `{"Modules": [{"Key": "m", "Source": "` + c.source + `", "Version": "2.0.0", "Dir": ".terraform/modules/m"}]}`,
			})
			clone, versions := filepath.Join(dir, ".terraform/modules/m"), files{"main.tf": `resource "r" "«one¦two»" {}`, "sub/main.tf": `«resource "r" "sub" {}¦»`}
			write(t, clone, versions, "$1")
			runGit(t, clone, "init -q --template= -b trunk", "add -A", "commit -q -m 1", "tag v1.0.0")
			write(t, clone, versions, "$2")
			runGit(t, clone, "commit -q -a -m 2", "tag v2.0.0")

			pairs, _ := atHead(t, vfs.Disk{}, dir).Reached()
			old, now, err := pairs[0].Load(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			for tree, want := range map[*deploy.Tree]string{old: c.want, now: "r.two"} {
				child, err := tree.Frames[0].Child(tree.Frames[0].Module.Calls["m"])
				if !errors.Is(err, c.err) || (err == nil && child.Module.Blocks[0].Address() != want) {
					t.Errorf("got %v and %v, want %s and %v", child, err, want, c.err)
				}
			}
		})
	}
}
