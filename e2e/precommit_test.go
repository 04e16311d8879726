//go:build tools

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// hooks follows docs/pre-commit.md, with a local repository in place of the public one.
type hooks struct {
	url string
	env []string
}

func (h hooks) repo(t *testing.T, id string, history files) *workspace {
	t.Helper()
	local := strings.NewReplacer("https://github.com/tfsteady/tfsteady", h.url, "id: tfsteady-changes", "id: "+id)
	w := newRepo(t, history)
	w.env = append(w.env, h.env...)
	w.write(files{".pre-commit-config.yaml": local.Replace(snippets(t, "pre-commit.md", "yaml")[0])})
	w.must("sh", "-ec", local.Replace(snippets(t, "pre-commit.md", "sh")[0]))
	return w
}

// tryCommit writes files and commits everything, unless a hook objects.
func (w *workspace) tryCommit(content files) result {
	w.t.Helper()
	w.write(content)
	w.git("add", "--all")
	return w.run("git", "commit", "--quiet", "--message", "change")
}

func TestPreCommit(t *testing.T) {
	t.Parallel()
	published := publishedCopy(t)
	h := hooks{url: "file://" + filepath.ToSlash(published.dir), env: []string{
		"PRE_COMMIT_HOME=" + t.TempDir(),
		// pre-commit sets a GOPATH of its own, and would download every module again.
		"GOMODCACHE=" + strings.TrimSpace(published.must("go", "env", "GOMODCACHE")),
	}}

	t.Run("blocks a bad commit and passes a good one", func(t *testing.T) {
		t.Parallel()
		w := h.repo(t, "tfsteady", nil)
		wantRun(t, w.tryCommit(files{"my dns/main.tofu": churningModule}), 1, "count-over-keys", "my dns/main.tofu:7")
		wantRun(t, w.tryCommit(files{"my dns/main.tofu": steadyModule}), 0, "Passed")
	})

	t.Run("is quiet about unrelated files", func(t *testing.T) {
		t.Parallel()
		w := h.repo(t, "tfsteady", files{"main.tf": churningModule})
		w.commit("the config")
		for _, name := range []string{"README.md", "app/main.go", "rules", "--version"} {
			if r := w.tryCommit(files{name: "${text}\n"}); r.code != 0 || strings.Count(r.stdout+r.stderr, "\n") != 1 {
				t.Errorf("%s: %s", name, r)
			}
		}
		wantRun(t, w.tryCommit(files{"lsp": "text\n", "main.tf": churningModule + "\n"}), 1, "count-over-keys")
	})

	t.Run("checks the module that uses a template", func(t *testing.T) {
		t.Parallel()
		w := h.repo(t, "tfsteady", files{
			"scripts/boot": "echo ${name}\n",
			"web/main.tf":  "output \"boot\" {\n  value = templatefile(\"${path.module}/../scripts/boot\", { name = \"web\" })\n}\n",
		})
		wantRun(t, w.tryCommit(files{"scripts/boot": "echo ${name} ${HOME}\n"}), 1, "unescaped-template", "scripts/boot:1")
		wantRun(t, w.tryCommit(files{"scripts/boot": "echo ${name} $${HOME}\n"}), 0, "Passed")
	})

	t.Run("checks the module of a tfvars file", func(t *testing.T) {
		t.Parallel()
		w := h.repo(t, "tfsteady", files{
			"terraform.tfvars": "names = { a = \"a\" }\n",
			"main.tf":          "variable \"names\" {}\nresource \"terraform_data\" \"x\" {\n  for_each = { for k, v in var.names : k => v }\n  input = each.value\n}\n",
		})
		wantRun(t, w.tryCommit(files{"terraform.tfvars": "names = [\"a\"]\n"}), 1, "for-each-index")
	})

	t.Run("checks the module of a link, and minds no other link", func(t *testing.T) {
		t.Parallel()
		w := h.repo(t, "tfsteady", files{"shared/main.txt": churningModule, "app/empty.tf": ""})
		w.must("ln", "-s", "nowhere", "dangling")
		w.must("ln", "-s", t.TempDir(), "outside")
		wantRun(t, w.tryCommit(nil), 0, "Passed")
		w.must("ln", "-s", "../shared/main.txt", "app/main.tf")
		wantRun(t, w.tryCommit(nil), 1, "count-over-keys", "app/main.tf:7")
	})

	t.Run("fixes", func(t *testing.T) {
		t.Parallel()
		w := h.repo(t, "tfsteady-fix", nil)
		wantRun(t, w.tryCommit(files{"main.tf": fixableModule}), 1, "files were modified by this hook")
		if got := w.read("main.tf"); !strings.Contains(got, "nat_gateway_id") {
			t.Fatalf("the file holds\n%s", got)
		}
		wantRun(t, w.tryCommit(nil), 0, "Passed")
	})

	t.Run("changes, on a first commit", func(t *testing.T) {
		t.Parallel()
		w := h.repo(t, "tfsteady-changes", nil)
		wantRun(t, w.tryCommit(files{"main.tf": churningModule}), 1, "count-over-keys")
		wantRun(t, w.tryCommit(files{"main.tf": steadyModule}), 0, "Passed")
	})

	t.Run("changes, in a commit that only deletes", func(t *testing.T) {
		t.Parallel()
		w := h.repo(t, "tfsteady-changes", files{"users/a": "", "users/b": "", "main.tf": `
locals {
  users = sort(fileset("${path.module}/users", "*"))
}
resource "terraform_data" "user" {
  count = length(local.users)
  input = local.users[count.index]
}
`})
		w.commit("the config")
		w.git("rm", "--quiet", "users/a")
		wantRun(t, w.tryCommit(nil), 1, "instance-shift")
	})

	t.Run("changes, among old findings", func(t *testing.T) {
		t.Parallel()
		w := h.repo(t, "tfsteady-changes", files{"main.tf": churningModule, "terraform.tfvars": "hosts = { b = 1 }\n"})
		wantRun(t, w.tryCommit(files{"main.tf": "# moved down\n" + churningModule}), 0, "Passed")
		wantRun(t, w.tryCommit(files{"terraform.tfvars": "hosts = { a = 1, b = 1 }\n"}), 1, "instance-shift")
		wantRun(t, w.tryCommit(files{"terraform.tfvars": "hosts = { b = 1, c = 1 }\n"}), 0, "Passed")
		wantRun(t, w.tryCommit(files{"main.tf": churningModule + fixableModule}), 1, "route-target-mismatch")
	})
}
