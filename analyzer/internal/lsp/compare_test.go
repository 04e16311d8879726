package lsp

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tfsteady/tfsteady/analyzer/internal/shift"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
	"github.com/tfsteady/tfsteady/rules"
)

const (
	database   = "resource \"terraform_data\" \"main\" {\n  input = \"orders\"\n}\n"
	byPosition = "resource \"terraform_data\" \"host\" {\n  count = length(var.hosts)\n  input = var.hosts[count.index]\n}\n" +
		"variable \"hosts\" {\n  type = list(string)\n}\n"
)

// startInRepository returns a client whose files are the first commit of main.
func startInRepository(t *testing.T, content files, params object) *client {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir := vfs.OSPath(vfs.Resolve(disk, vfs.Name(t.TempDir())))
	writeFiles(t, dir, content)
	c := connect(t, dir, shift.Rules()...)
	c.git("init", "-q", "-b", "main")
	c.commit()
	params["rootUri"] = c.uri(".")
	c.call("initialize", params, nil)
	return c
}

func (c *client) git(args ...string) {
	c.t.Helper()
	cmd := exec.CommandContext(c.t.Context(), "git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Dir = vfs.OSPath(c.root)
	if out, err := cmd.CombinedOutput(); err != nil {
		c.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (c *client) commit() {
	c.git("add", "-A")
	c.git("commit", "-q", "-m", "change")
}

// await reads until a file shows exactly the findings of these rules.
func (c *client) await(name string, rules ...string) {
	c.t.Helper()
	hung := time.AfterFunc(time.Minute, func() { _ = c.in.Close() })
	defer hung.Stop()
	c.settle()
	for !slices.EqualFunc(c.latest[name].Diagnostics, rules, func(d diagnostic, rule string) bool { return d.Code == rule }) {
		c.t.Logf("%s shows %+v", name, c.latest[name].Diagnostics)
		c.next()
	}
}

// finish waits for the comparison too, as shutting down does.
func (c *client) finish() []diagnostic {
	c.call("shutdown", nil, nil)
	var all []diagnostic
	for _, p := range c.latest {
		all = append(all, p.Diagnostics...)
	}
	return all
}

func (c *client) titled(actions []codeAction, prefix string) codeAction {
	c.t.Helper()
	i := slices.IndexFunc(actions, func(a codeAction) bool { return strings.HasPrefix(a.Title, prefix) })
	if i < 0 {
		c.t.Fatalf("no action %q among %+v", prefix, actions)
	}
	return actions[i]
}

func TestRenameIsOfferedItsMove(t *testing.T) {
	c := startInRepository(t, files{"main.tf": database}, object{})
	c.replace("main.tf", `"main"`, `"db"`)
	c.await("main.tf", "missing-move")
	if all := c.actions("main.tf", `"db"`, kindFixAll); len(all) > 0 {
		t.Errorf("saving would write %+v", all)
	}

	// The finding stays through typing, and its fix is that for the text as it is.
	c.edit("main.tf", "# a comment\n"+c.text("main.tf"))
	c.await("main.tf", "missing-move")
	c.edit("main.tf", c.text("main.tf")+"locals {")
	c.await("main.tf", "missing-move", "invalid-file")
	c.replace("main.tf", "locals {", "")
	c.apply(c.titled(c.actions("main.tf", `"db"`), "Add moved block"))
	if text := c.text("main.tf"); !strings.Contains(text, "from = terraform_data.main\n  to   = terraform_data.db\n") {
		t.Errorf("the buffer holds\n%s", text)
	}
	if left := c.finish(); len(left) > 0 {
		t.Errorf("left: %+v", left)
	}
}

func TestBaseOfTheComparison(t *testing.T) {
	for name, tt := range map[string]struct {
		options any
		want    string
	}{
		"the default branch": {[]string{}, "terraform_data.db"},
		"a setting":          {object{"base": "HEAD"}, ""},
		"a wrong setting":    {object{"base": "mian"}, `not compared with the base: unknown git revision "mian"`},
		"not trusted":        {object{"untrusted": true}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			c := startInRepository(t, files{"main.tf": database}, object{"initializationOptions": tt.options})
			c.git("checkout", "-q", "-b", "topic")
			c.write(files{"main.tf": strings.Replace(database, "main", "db", 1)})
			c.commit()
			c.open("main.tf")
			got := c.finish()
			if (len(got) == 0) != (tt.want == "") || (len(got) > 0 && !strings.Contains(got[0].Message, tt.want)) {
				t.Errorf("got %+v, want %q", got, tt.want)
			}
		})
	}
}

func TestBaseCanBeSetLater(t *testing.T) {
	c := startInRepository(t, files{"main.tf": database}, object{"initializationOptions": object{"base": "mian"}})
	c.replace("main.tf", `"main"`, `"db"`)
	c.await("main.tf", "")
	c.notify("workspace/didChangeConfiguration", object{"settings": object{"tfsteady": object{"base": "main"}}})
	c.await("main.tf", "missing-move")
}

func resolving() object {
	return object{"capabilities": object{"textDocument": object{"codeAction": object{
		"resolveSupport": object{"properties": []string{"edit"}}, "disabledSupport": true,
	}}}}
}

func TestMigrationIsOneEdit(t *testing.T) {
	for name, params := range map[string]object{"resolved": resolving(), "at once": {}} {
		t.Run(name, func(t *testing.T) {
			c := startInRepository(t, files{
				"lib/main.tf":  byPosition,
				"live/main.tf": "module \"lib\" {\n  source = \"../lib\"\n  hosts  = [\"api\", \"web\"]\n}\n",
			}, params)
			c.edit("lib/main.tf", "# not saved\n"+byPosition)
			action := c.titled(c.actions("lib/main.tf", "count.index"), "Migrate terraform_data.host")
			if (action.Edit == nil) != (name == "resolved") {
				t.Fatalf("the action is %+v", action)
			}
			if action.Edit == nil {
				c.edit("lib/main.tf", "# nor this\n"+c.text("lib/main.tf"))
				c.call("codeAction/resolve", action, &action)
			}
			c.apply(action)
			text := c.text("lib/main.tf") + c.text("live/main.tf")
			if !strings.Contains(text, "# not saved\n") || !strings.Contains(text, "for_each") || !strings.Contains(text, `terraform_data.host["web"]`) {
				t.Errorf("the buffers hold\n%s", text)
			}
			if left := c.finish(); len(left) > 0 {
				t.Errorf("left: %+v", left)
			}
		})
	}
}

func TestSuggestionWhereMigrateDeclines(t *testing.T) {
	c := startInRepository(t, files{"main.tf": byPosition}, resolving())
	c.open("main.tf")
	actions := c.actions("main.tf", "count.index")
	if migration := c.titled(actions, "Migrate"); migration.Disabled == nil || !strings.Contains(migration.Disabled.Reason, "var.hosts") {
		t.Errorf("the migration is %+v", migration)
	}
	rewrite := c.titled(actions, "Rewrite terraform_data.host without moved blocks")
	c.apply(rewrite)
	if rewrite.IsPreferred || !strings.Contains(c.text("main.tf"), "for_each") {
		t.Errorf("%+v gives\n%s", rewrite, c.text("main.tf"))
	}
}

func TestBaselineOfTheConfig(t *testing.T) {
	c := start(t, files{"app/main.tf": byPosition})
	job := (&snapshot{rules: rules.All(), parses: &parseCache{}, folders: []string{c.root}, last: checked{git: newGitAnswers(t.Context())}}).job(disk, c.root, []string{c.root + "/app"})
	c.must(job.Identity("").Write(disk, c.root+"/known.json", job.Run(t.Context(), disk).Findings))
	c.open("app/main.tf")
	c.want("app/main.tf: count-over-list")
	c.edit(".tfsteady.hcl", `baseline = "known.json"`)
	c.want()
}

func TestOpeningABrokenFileDoesNotStopTheComparison(t *testing.T) {
	c := startInRepository(t, files{"main.tf": database, "other/main.tf": "locals {"}, object{})
	c.replace("main.tf", `"main"`, `"db"`)
	c.open("other/main.tf")
	c.await("main.tf", "missing-move")
	c.titled(c.actions("main.tf", `"db"`), "Add moved block")
}

func TestMigrationSaysThatNothingIsDeployed(t *testing.T) {
	c := startInRepository(t, files{"main.tf": database, "terraform.tfvars": `hosts = ["a"]`}, object{})
	c.edit("main.tf", database+byPosition)
	c.await("main.tf", "count-over-list")
	c.titled(c.actions("main.tf", "count.index"), "Migrate terraform_data.host to stable keys, without moved blocks")
}
