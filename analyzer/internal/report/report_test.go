package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// sample returns a report with one finding on the word "bad" in a file.
func sample(file, src, message string) Report {
	name, start := "repo/infra/"+file, strings.Index(src, "bad")
	at := hcl.Range{Filename: name, Start: hcl.Pos{Byte: start}, End: hcl.Pos{Byte: start + len("bad")}}
	return Report{
		WorkDir: "repo/infra", Root: "repo", Version: "1.0.0",
		Rules: []*analyzer.Rule{{Name: "some-rule", Doc: "Summary.\n\n## Why\n\nBecause.\n", Severity: analyzer.Error}},
		Result: engine.Result{Modules: 1, Files: 1, Sources: map[string][]byte{name: []byte(src)}, Findings: []engine.Finding{{
			Rule: "some-rule", Severity: analyzer.Error, Address: "a.b", Range: at, Label: "here", Fingerprint: "f00d",
			Message: message, Hint: "write this\n  " + message,
			Trail: []analyzer.Step{{Range: hcl.Range{Filename: name}, Note: message}},
			Fix:   &analyzer.Fix{Title: "Replace it", Safe: true, Edits: []analyzer.Edit{{Range: at, Text: "good\n"}}},
		}}},
	}
}

func render(t *testing.T, format string, r Report) string {
	t.Helper()
	for _, f := range Formats() {
		if f.Name == format {
			var out strings.Builder
			if err := f.Write(&out, r); err != nil {
				t.Fatal(err)
			}
			return out.String()
		}
	}
	t.Fatalf("no format %s", format)
	return ""
}

func TestText(t *testing.T) {
	got := render(t, "text", sample("main.tf", "\ufeff# x\r\n\ta = \"日本\" + bad\r\n", "it is wrong"))
	want := `error[some-rule]: it is wrong
  --> main.tf:2:13
   |
 2 |     a = "日本" + bad
   |                  ^^^ here
   = trail: main.tf:1:1  it is wrong
   = hint: write this
             it is wrong
   = fix: --fix will replace it

1 error in 1 module (1 file)
1 finding can be fixed with --fix; --diff shows how
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTextCutsHugeLinesAndHidesSecrets(t *testing.T) {
	filler := strings.Repeat("é", 1<<20)
	r := sample("main.tf", filler+"bad"+filler, filler)
	if got := render(t, "text", r); len(got) > 10_000 || !strings.Contains(got, "ébadé") || strings.Contains(got, `\x`) {
		t.Errorf("got %d bytes: %.500s", len(got), got)
	}
	r = sample("x.tfvars", `password = "bad hunter2"`, "m")
	r.Findings[0].HideSource = true
	if got := render(t, "text", r); strings.Contains(got, "hunter2") {
		t.Errorf("the source is shown:\n%s", got)
	}
}

const hostile = "::error::a \x1b[2J\u009b\u202e\r##[group]x ###[a] ##vso[task.x] \xff <&\"> [l](http://x)\n ::stop-commands::t %0A"

func TestNoFormatPassesEscapesOrCommands(t *testing.T) {
	dangerous := regexp.MustCompile(`(?m)[\x00-\x08\x0b-\x1f\x7f\x{9b}\x{202e}]|##\w*\[|^\s*::`)
	for _, format := range Formats() {
		r := sample(hostile, strings.ReplaceAll(hostile, "\n", "")+" ##[bad]", hostile)
		r.Notices = []scope.Notice{{File: "repo/" + hostile, Message: hostile}}
		got := render(t, format.Name, r)
		if format.Name == "github" {
			got = regexp.MustCompile(`(?m)^::(error file|notice title)=`).ReplaceAllString(got, "")
		}
		if found := dangerous.FindString(got); found != "" {
			t.Errorf("%s lets %q through:\n%s", format.Name, found, got)
		}
	}
	if got := escapeDiff(" " + hostile + "\n"); dangerous.MatchString(got) {
		t.Errorf("patch: %q", got)
	}
	if ordinary := "-# caf\xe9\r\n+\tb::c\r\n"; escapeDiff(ordinary) != ordinary {
		t.Errorf("an ordinary patch became %q", escapeDiff(ordinary))
	}
}

func TestJSONKeepsTextAndCountsCodePoints(t *testing.T) {
	message := strings.ToValidUTF8(hostile, "")
	r := sample("main.tf", "a\r\n\"é😀\" bad\r\n", message)
	var got struct{ Findings []jsonFinding }
	if err := json.Unmarshal([]byte(render(t, "json", r)), &got); err != nil {
		t.Fatal(err)
	}
	f := got.Findings[0]
	if f.Message != message || f.Range != (span{point{2, 6}, point{2, 9}}) || f.Fix.Edits[0].Text != "good\r\n" {
		t.Errorf("got %+v with %+v", f, f.Fix)
	}
	r.Findings[0].Fix.Safe = false
	if out := render(t, "json", r) + render(t, "sarif", r); strings.Contains(out, `"fix`) {
		t.Errorf("an unsafe fix is offered:\n%s", out)
	}
}

func TestGitHub(t *testing.T) {
	r := sample("a,b:c.tf", "x bad\ny", "100% wrong")
	r.Findings[0].Trail = nil
	note := r.Findings[0]
	note.Severity, note.Range.Start.Byte, note.Range.End.Byte = analyzer.Note, 0, 7
	r.Findings = append(r.Findings, note)
	want := `::error file=infra/a%2Cb%3Ac.tf,line=1,endLine=1,col=3,endColumn=6,title=some-rule::infra/a,b:c.tf:1:3: 100%25 wrong%0Ahint: write this%0A  100%25 wrong
::notice file=infra/a%2Cb%3Ac.tf,line=1,endLine=2,title=some-rule::infra/a,b:c.tf:1:1: 100%25 wrong%0Ahint: write this%0A  100%25 wrong
1 error, 1 note in 1 module (1 file)
`
	if got := render(t, "github", r); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestGitLab(t *testing.T) {
	var got bytes.Buffer
	if err := json.Compact(&got, []byte(render(t, "gitlab", sample("main.tf", "\nbad", "m")))); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"check_name":"some-rule"`, `"description":"m"`, `"fingerprint":"f00d"`, `"severity":"critical"`, `"begin":2`, `"path":"infra/main.tf"`} {
		if !strings.Contains(got.String(), want) {
			t.Errorf("no %s in %s", want, &got)
		}
	}
	if empty := render(t, "gitlab", Report{}); empty != "[]\n" {
		t.Errorf("with no findings: %q", empty)
	}
}

func TestXMLFormats(t *testing.T) {
	r := sample("a<&\">##[b].tf", "bad", hostile)
	r.Findings = append(r.Findings, r.Findings[0])
	var style checkstyleReport
	if err := xml.Unmarshal([]byte(render(t, "checkstyle", r)), &style); err != nil {
		t.Fatal(err)
	}
	if len(style.Files) != 1 || style.Files[0].Name != "a<&\">##[b].tf" || len(style.Files[0].Errors) != 2 {
		t.Errorf("checkstyle: %+v", style)
	}
	var tests junitReport
	if err := xml.Unmarshal([]byte(render(t, "junit", r)), &tests); err != nil {
		t.Fatal(err)
	}
	if cases := tests.Suite.Cases; tests.Failures != 2 || cases[0].Name == cases[1].Name || !strings.Contains(cases[0].Failure.Detail, "hint: ") {
		t.Errorf("junit: %+v", tests)
	}
}

func TestReportsOfAnIncompleteRunDoNotPass(t *testing.T) {
	r := Report{WorkDir: "repo", Root: "repo"}
	r.Uncompared = []engine.Uncompared{{File: "repo/live", Cause: errors.New("it is past a limit")}}
	for format, want := range map[string]string{"junit": `failures="1"`, "sarif": `"executionSuccessful": false`} {
		if got := render(t, format, r); !strings.Contains(got, want) || !strings.Contains(got, "live: not compared") {
			t.Errorf("%s lacks %s or the cause:\n%s", format, want, got)
		}
	}
}
