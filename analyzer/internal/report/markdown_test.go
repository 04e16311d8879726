package report

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

func TestMarkdown(t *testing.T) {
	r := sample("main.tf", "a = bad", "a.b is wrong")
	r.Compared = true
	r.Changes = []engine.Change{
		{Deployment: "prod", Address: "t.db", Action: "replace", Rule: "forced-replacement", Forces: []string{"name"}},
		{Deployment: "prod", Address: `t.q["a"]`, Action: "delete", Rule: "resource-destroyed"},
	}
	r.Findings[0].Hint = "write this\n  x = {\n    y = \"```\"\n  }\nthen plan"
	r.Uncompared = []engine.Uncompared{{File: "repo/big", Cause: errors.New("it is past a limit")}}
	want := strings.ReplaceAll(`## tfsteady

**Part of this change was not checked. The rest destroys 1 object and replaces 1.**

1 error in 1 module that the change reaches (1 file; 1 not checked against the base).

### Destroyed and replaced

- In 'prod', it destroys 1 object and replaces 1:
  - **replace** 't.db': forced by 'name'
  - **destroy** 't.q["a"]': the configuration no longer has it

### Findings

- **error** 'some-rule' at 'infra/main.tf:1:5': 'a.b' is wrong
  - hint: write this
    ''''hcl
    x = {
      y = "'''"
    }
    ''''
  - then plan
  - 'tfsteady --fix' will replace it

### Not checked

- **error** big: not compared with the base: it is past a limit
`, "'", "`")
	if got := render(t, "markdown", r); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	r.Changes = nil
	if got := render(t, "markdown", r); !strings.Contains(got, "Part of this change was not checked") {
		t.Errorf("it passes what was not checked:\n%s", got)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"the block's key (a name), as is": "the block's key (a name), as is",
		`adding "a b" to var.x, (in a.b)`: "adding `\"a b\"` to `var.x`, (in `a.b`)",
		"ask @team about #12 :tada:":      "ask `@team` about `#12 :tada`:",
		"see www.example.com or [a](b)":   "see `www.example.com` or `[a](b)`",
		"<img src=x> and **b** | $x$":     "`<img src=x>` and `**b** | $x$`",
		"a ` and `` end":                  "a `` ` `` and ``` `` ``` end",
		"1. one\n# two":                   "`1.` one `#` two",
		`c:\ &amp;`:                       "`c:\\ &amp`;",
	} {
		if got := prose(text); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	r := sample("main.tf", "bad", strings.Repeat("long ", 200))
	r.Compared = true
	for i := range 5000 {
		f, name := r.Findings[0], fmt.Sprint("n", i)
		f.Rule = name
		r.Findings, r.Notices = append(r.Findings, f), append(r.Notices, scope.Notice{Message: name})
		r.Changes = append(r.Changes, engine.Change{Deployment: fmt.Sprint(i % 70), Address: name, Action: "delete"})
	}
	got := render(t, "markdown", r)
	if len(got) > 65_536 || strings.Count(got, "lists everything") != 3 || !strings.Contains(got, "destroys 5000 objects") {
		t.Errorf("got %d bytes, ending in\n%s", len(got), got[len(got)-500:])
	}
}

func TestGitHubAnnotatesWhatWasNotChecked(t *testing.T) {
	r := sample("main.tf", "bad", "m")
	r.Uncompared = []engine.Uncompared{{File: "repo/big", Cause: errors.New("it is past a limit")}}
	r.Notices = []scope.Notice{{File: "repo/a.sh", Message: "not read"}}
	want := "::error title=not checked::big: not compared with the base: it is past a limit\n::notice title=not checked::a.sh: not read\n::error file="
	if got := render(t, "github", r); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestNoticesOfOneKindTakeOneLine(t *testing.T) {
	got := fmt.Sprint(Digest([]scope.Notice{
		{File: "a", Message: "x failed", Kind: scope.CallNotFollowed}, {File: "a", Message: "gone"}, {File: "a", Message: "odd"},
		{File: "b", Message: "y failed", Kind: scope.CallNotFollowed}, {File: "b", Message: "gone"}, {File: "b", Message: "idle", Kind: scope.NoRemedy},
	}))
	if strings.Count(got, "and 1 more like it") != 2 || !strings.Contains(got, "odd") || strings.Contains(got, "y failed") || strings.Contains(got, "idle") {
		t.Errorf("got %s", got)
	}
}

func TestALongHintIsShownOnce(t *testing.T) {
	r := sample("main.tf", "bad", "m")
	r.Findings[0].Hint = "write" + strings.Repeat("\n  code", 10)
	other := r.Findings[0]
	other.Rule, other.Severity = "then", analyzer.Warning
	r.Findings = append(r.Findings, other)
	if got := render(t, "text", r); strings.Count(got, "code") != 10 || !strings.Contains(got, "hint: as for main.tf:1:1 above") {
		t.Errorf("got\n%s", got)
	}
}
