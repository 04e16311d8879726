//go:build tools

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var wide = flag.Bool("wide", false, "check the replacement table on some 80 AWS types, which takes minutes")

// A verdict is what tfsteady --base says that a change does.
type verdict struct {
	Changes  []struct{ Address, Action string }
	Findings []struct {
		Rule, Address, Message, File string
		Details                      []string
	}
}

func (w *workspace) verdict() verdict {
	w.t.Helper()
	r := w.tfsteady("--base", "HEAD", "--format", "json")
	var v verdict
	if err := json.Unmarshal([]byte(r.stdout), &v); err != nil || r.code > 1 {
		w.t.Fatalf("no verdict (%v): %s", err, r)
	}
	return v
}

// destroyed lists the changes as [changes] does.
func (v verdict) destroyed() []string {
	var list []string
	for _, c := range v.Changes {
		list = append(list, c.Action+" "+c.Address)
	}
	slices.Sort(list)
	return list
}

// doubts reports whether an unchecked-change names an address.
func (v verdict) doubts(address string) bool {
	named := regexp.MustCompile(regexp.QuoteMeta(address) + `\b`)
	for _, f := range v.Findings {
		if f.Rule == "unchecked-change" && named.MatchString(fmt.Sprintln(f.Address, f.Message, f.Details)) {
			return true
		}
	}
	return false
}

// doubtsIn reports whether there is an unchecked-change in a folder.
func (v verdict) doubtsIn(dir string) bool {
	for _, f := range v.Findings {
		if f.Rule == "unchecked-change" && strings.HasPrefix(f.File, dir) {
			return true
		}
	}
	return false
}

// replacements returns the replaces of a plan, as [changes] does. It starts the
// provider less often than [workspace.plan], and reads no object again.
func (w *workspace) replacements() []string {
	w.t.Helper()
	var list []string
	r := w.run("tofu", "plan", "-json", "-refresh=false")
	for line := range strings.Lines(r.stdout) {
		var message struct {
			Diagnostic struct{ Severity, Summary, Address string }
			Change     struct {
				Action   string
				Resource struct{ Addr string }
			}
		}
		if err := json.Unmarshal([]byte(line), &message); err != nil {
			w.t.Fatal(err)
		}
		if d := message.Diagnostic; d.Severity == "error" {
			w.t.Errorf("the plan fails at %s: %s", d.Address, d.Summary)
		}
		if message.Change.Action == "replace" {
			list = append(list, "replace "+message.Change.Resource.Addr)
		}
	}
	return list
}

// editMark starts a comment with the text that takes the place of its line.
const editMark = "#=>"

// nthEdits makes the nth edit of each resource that has so many, counting from 0. It
// returns the new text, and the edits by address.
func nthEdits(text string, n int) (string, map[string]string) {
	lines, edits := strings.Split(text, "\n"), map[string]string{}
	address, seen := "", 0
	for i, line := range lines {
		var typ, name string
		if _, err := fmt.Sscanf(line, "resource %q %q", &typ, &name); err == nil {
			address, seen = typ+"."+name, 0
		}
		versions := strings.Split(line, editMark)
		if nth := n - seen + 1; nth > 0 && nth < len(versions) {
			lines[i] = versions[nth]
			edits[address] = fmt.Sprintf("from {%s} to {%s}", strings.TrimSpace(versions[0]), strings.TrimSpace(versions[nth]))
		}
		seen += len(versions) - 1
	}
	return strings.Join(lines, "\n"), edits
}

// Real objects are edited, a few in each plan, and tfsteady must name exactly those
// that the provider replaces. The table was made from plans of made-up objects.
func TestReplacementTable(t *testing.T) {
	t.Parallel()
	read := func(name string) string {
		text, err := os.ReadFile("testdata/replacement/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	sample := read("quick.tf")
	if *wide {
		sample = read("wide.tf")
	}
	w := newAWSWorkspace(t, newAWS, files{"common.tf": read("common.tf"), "main.tf": sample, ".gitignore": "*.tfstate*\n"})
	w.git("init", "--quiet")
	w.commit("deploy")
	w.apply("-parallelism=40")
	replaced, doubted, total := 0, 0, 0
	for n := 0; ; n++ {
		text, edits := nthEdits(sample, n)
		if len(edits) == 0 {
			break
		}
		w.write(files{"main.tf": text})
		want, said := w.replacements(), w.verdict()
		got := said.destroyed()
		for _, change := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(want, got)))) {
			switch _, address, _ := strings.Cut(change, " "); {
			case !slices.Contains(want, change):
				t.Errorf("invented: %s %s", change, edits[address])
			case !slices.Contains(got, change) && !said.doubts(address):
				t.Errorf("missed: %s %s", change, edits[address])
			}
		}
		for address, edit := range edits {
			if said.doubts(address) {
				doubted++
				t.Logf("left open: %s %s, replaced: %t", address, edit, slices.Contains(want, "replace "+address))
			}
		}
		replaced, total = replaced+len(want), total+len(edits)
	}
	t.Logf("%d edits, %d replacements, %d left open", total, replaced, doubted)
	if replaced == 0 || doubted*10 > total {
		t.Error("too few edits were decided")
	}
}

// An update in place replaces what is made from a data source that waits for it, or triggered by it.
func TestUpdatesThatReplace(t *testing.T) {
	t.Parallel()
	const module = `resource "aws_vpc" "edited" {
  cidr_block = "10.1.0.0/16"
  tags       = { Name = "a" } #=> tags = { Name = "b" }
}
resource "aws_vpc" "overriding" {
  cidr_block = "10.2.0.0/16"
  tags       = { Team = "own" }
}
data "aws_vpc" "referring" {
  id = aws_vpc.edited.id
}
data "aws_partition" "depending" {
  depends_on = [aws_vpc.edited]
}
resource "terraform_data" "referring" {
  triggers_replace = data.aws_vpc.referring.cidr_block
}
resource "terraform_data" "depending" {
  triggers_replace = data.aws_partition.depending.partition
}
resource "terraform_data" "triggered" {
  lifecycle { replace_triggered_by = [aws_vpc.edited] }
}
resource "terraform_data" "spared" {
  lifecycle { replace_triggered_by = [aws_vpc.overriding] }
}
`
	w := newAWSWorkspace(t, newAWS, files{"main.tf": module, ".gitignore": "*.tfstate*\n"})
	w.git("init", "--quiet")
	w.commit("deploy")
	w.apply()
	retagged, _ := nthEdits(module, 0)
	withDefaults := strings.Replace(w.read("provider.tf"), "  endpoints {", "  default_tags { tags = { Team = \"a\" } }\n  endpoints {", 1)
	want := []string{"replace terraform_data.depending", "replace terraform_data.referring", "replace terraform_data.triggered"}
	for _, edit := range []files{{"main.tf": retagged}, {"main.tf": module, "provider.tf": withDefaults}} {
		w.write(edit)
		if planned, said := slices.Sorted(slices.Values(w.replacements())), w.verdict().destroyed(); !slices.Equal(planned, want) || !slices.Equal(said, want) {
			t.Errorf("the plan has %q and tfsteady %q, want %q", planned, said, want)
		}
	}
}
