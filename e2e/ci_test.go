//go:build tools

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// An action is the part of action.yml that a runner acts on.
type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			Run string
			Dir string `json:"working-directory"`
			Env map[string]string
		}
	}
}

var expression = regexp.MustCompile(`\$\{\{ *(.*?) *\}\}`)

// run does what a runner does with the steps that are scripts, up to the first
// that fails. The runner's temporary directory is temp.
func (a action) run(w *workspace, temp string, with map[string]string) (last result) {
	w.t.Helper()
	context := map[string]string{"github.action_path": checkout(w.t)}
	for name, input := range a.Inputs {
		context["inputs."+name] = input.Default
	}
	for name, value := range with {
		context["inputs."+name] = value
	}
	expand := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(match string) string {
			value, ok := context[expression.FindStringSubmatch(match)[1]]
			if !ok {
				w.t.Fatalf("%s is not defined", match)
			}
			return value
		})
	}
	for _, step := range a.Runs.Steps {
		if step.Run == "" || last.code != 0 {
			continue
		}
		runner := w.in(expand(step.Dir))
		if dir := expand(step.Dir); filepath.IsAbs(dir) {
			runner.dir = dir
		}
		runner.env = append(runner.env, "RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary.md"))
		for name, value := range step.Env {
			runner.env = append(runner.env, name+"="+expand(value))
		}
		last = runner.run("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
	}
	return last
}

// pullRequest returns a repository whose branch adds a finding to one that main has.
func pullRequest(t *testing.T) *workspace {
	t.Helper()
	w := newRepo(t, files{"old/main.tf": churningModule, "my dns/main.tf": steadyModule})
	w.git("switch", "--quiet", "--create", "topic")
	w.write(files{"new/main.tf": fixableModule})
	w.commit("add a route")
	return w
}

func TestAction(t *testing.T) {
	t.Parallel()
	var a action
	decodeYAML(t, source(t, "action.yml"), &a)
	w, temp := pullRequest(t), t.TempDir()
	for i, step := range a.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("step %d has an expression in its script", i+1)
		}
		scripts := newWorkspace(t, files{"step": step.Run})
		scripts.must("shellcheck", "--shell=bash", "--exclude=SC2153", "step")
	}

	type with = map[string]string
	wantRun(t, a.run(w, temp, nil), 1, "::warning file=old/main.tf,line=7", "::error file=new/main.tf")
	if summary, err := os.ReadFile(filepath.Join(temp, "summary.md")); err != nil || !strings.Contains(string(summary), "at `new/main.tf:") {
		t.Errorf("the job summary lacks the finding: %v\n%s", err, summary)
	}
	wantRun(t, a.run(w, temp, with{"paths": "my dns\n\nold\n", "fail-on": "error"}), 0, "file=old/main.tf")
	wantRun(t, a.run(w, temp, with{"args": "--disable=count-over-keys\n--fail-on\nnote", "working-directory": "old"}), 0)

	r := a.run(w, temp, with{"base": "main", "sarif-file": "out dir/a.sarif"})
	wantRun(t, r, 1, "file=new/main.tf")
	if sarif := w.read("out dir/a.sarif"); !strings.Contains(sarif, "new/main.tf") || strings.Contains(sarif+r.stdout, "old/main.tf") {
		t.Errorf("want only the new finding; got %s and %s", r, sarif)
	}

	for _, input := range []string{"base", "paths", "fail-on", "args"} {
		wantRun(t, a.run(w, temp, with{input: `"$(touch ran)"; touch ran`}), 2)
		if _, err := os.Stat(w.path("ran")); err == nil {
			t.Fatalf("the shell ran the text of %s", input)
		}
	}
}

func TestGitHubJobsInTheManual(t *testing.T) {
	t.Parallel()
	// As a local action, ours has its inputs checked too.
	content := files{"action.yml": source(t, "action.yml")}
	for i, job := range snippets(t, "ci.md", "yaml") {
		if strings.Contains(job, "runs-on:") {
			content[fmt.Sprintf(".github/workflows/%d.yml", i)] = job
			content[fmt.Sprintf(".github/workflows/%d-local.yml", i)] = strings.ReplaceAll(job, "tfsteady/tfsteady@main", "./")
		}
	}
	w := newRepo(t, content)
	w.must("actionlint")

	w.write(files{".github/workflows/0-local.yml": strings.Replace(w.read(".github/workflows/0-local.yml"), " base:", " bsae:", 1)})
	wantRun(t, w.run("actionlint"), 1, `"bsae" is not defined`)
}

func TestGitLabJobInTheManual(t *testing.T) {
	t.Parallel()
	jobs := snippets(t, "ci.md", "yaml")
	var pipeline map[string]struct {
		Script    []string
		Artifacts struct{ Reports struct{ CodeQuality string } }
	}
	decodeYAML(t, jobs[len(jobs)-1], &pipeline)
	job, w := pipeline["tfsteady"], pullRequest(t)
	w.install()
	script := strings.Join(job.Script, "\n")

	wantRun(t, w.run("sh", "-ec", script), 0)
	w.env = append(w.env, "CI_MERGE_REQUEST_DIFF_BASE_SHA="+w.git("rev-parse", "main"))
	wantRun(t, w.run("sh", "-ec", script), 1, "route-target-mismatch")
	if got := w.read(job.Artifacts.Reports.CodeQuality); strings.Count(got, `"check_name"`) != 2 {
		t.Errorf("want both findings in the report; got %s", got)
	}

	// A merged results pipeline of another request, after main has taken this one.
	w.git("switch", "--quiet", "--create", "other", "main")
	w.commit("nothing")
	w.git("switch", "--quiet", "--detach", "topic")
	w.git("merge", "--quiet", "--no-edit", "other")
	w.env = append(w.env, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA="+w.git("rev-parse", "topic"))
	wantRun(t, w.run("sh", "-ec", script), 0)
}

func TestReleaseConfiguration(t *testing.T) {
	t.Parallel()
	w := newRepo(t, files{".goreleaser.yaml": source(t, ".goreleaser.yaml")})
	w.git("remote", "add", "origin", "https://github.com/tfsteady/tfsteady.git") // only its name is read
	w.must("goreleaser", "check")
}
