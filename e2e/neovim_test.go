//go:build tools

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// neovim runs a script of testdata/neovim with one block of docs/editors.md as
// the whole of the user's configuration.
func neovim(t *testing.T, language, script string, w *workspace) {
	t.Helper()
	home := newWorkspace(t, files{"init." + language: snippets(t, "editors.md", language)[0]})
	w.install()
	for _, kind := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		w.env = append(w.env, "XDG_"+kind+"_HOME="+home.path(kind))
	}
	script = filepath.Join(checkout(t), "e2e", "testdata", "neovim", script)
	wantRun(t, w.run("nvim", "--headless", "-n", "-i", "NONE", "-u", home.path("init."+language), "-l", script), 0, "all steps passed")
}

func TestNeovimLanguageServer(t *testing.T) {
	t.Parallel()
	neovim(t, "lua", "server.lua", newRepo(t, files{
		"my dns/main.tf":  churningModule,
		"net/routes.tofu": strings.ReplaceAll(fixableModule, "\n", "\r\n"),
		"web/main.tf":     "output \"boot\" {\n  value = templatefile(\"${path.module}/boot.tftpl\", { name = \"web\" })\n}\n",
		"web/boot.tftpl":  "echo ${name}\n",
	}))
}

func TestNeovimRepairs(t *testing.T) {
	t.Parallel()
	w := deployedForEditors(t)
	neovim(t, "lua", "repair.lua", w)
	wantRepaired(t, w)
}

func TestNeovimCommandOnSave(t *testing.T) {
	t.Parallel()
	neovim(t, "vim", "on_save.lua", newRepo(t, files{"my dns/main.tf": churningModule}))
}
