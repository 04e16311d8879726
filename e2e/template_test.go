//go:build tools

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// The same version as in .ci/run.
const templateProvider = "terraform-provider-template_v2.2.0"

func newTemplateWorkspace(t *testing.T, content files) *workspace {
	t.Helper()
	w := newWorkspace(t, content)
	w.useProviders(map[string]string{"hashicorp/template": filepath.Dir(tool(t, templateProvider))})
	return w
}

// rendered applies the module and returns its output "text".
func (w *workspace) rendered() string {
	w.t.Helper()
	w.apply()
	return w.must("tofu", "output", "-raw", "text")
}

func textOutput(value string) string { return "output \"text\" {\n  value = " + value + "\n}\n" }

func templateFileData(template string) string {
	return "data \"template_file\" \"t\" {\n  template = " + template + "\n  vars = { port = 80 }\n}\n" + textOutput("data.template_file.t.rendered")
}

func TestTemplateFixRendersWhatWasMeant(t *testing.T) {
	t.Parallel()
	const (
		script = "N=1\necho ${N} ${port} ${DIR:-/srv} ${#a[@]} ${f##*/} ${g//a/b}\ncurl -w '%{http_code}'\n"
		plain  = "${aws:username}/${AWS::Region} ${@} ${{ github.sha }} %{http_code}"
	)
	filled := strings.Replace(script, "${port}", "80", 1)
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	byFunction := textOutput(`templatefile("${path.module}/t.sh", { port = 80 })`)
	for name, tt := range map[string]struct {
		content files
		want    string
	}{
		"string":              {files{"main.tf": textOutput(`"` + plain + `"`)}, plain},
		"heredoc":             {files{"main.tf": textOutput("<<EOT\n" + filled + "EOT")}, filled},
		"templatefile":        {files{"main.tf": byFunction, "t.sh": script}, filled},
		"templatefile CRLF":   {files{"main.tf": crlf(byFunction), "t.sh": crlf(script)}, crlf(filled)},
		"templatestring":      {files{"main.tf": "locals {\n  t = <<EOT\n" + script + "EOT\n}\n" + textOutput("templatestring(local.t, { port = 80 })")}, filled},
		"template_file":       {files{"main.tf": templateFileData(`file("${path.module}/t.sh")`), "t.sh": script}, filled},
		"inline":              {files{"main.tf": templateFileData("<<EOT\n" + script + "EOT")}, filled},
		"inline four dollars": {files{"main.tf": templateFileData(`"N=1; $$$${N} $${port}"`)}, "N=1; ${N} 80"},
		"nested":              {files{"main.tf": textOutput(`templatefile("outer", { dir = path.module })`), "outer": `${templatefile("${dir}/t.sh", { port = 80 })}`, "t.sh": script}, filled},
		"inline escaped once": {files{"main.tf": templateFileData(`"N=1; $${N} $${port} $${D:-x} %%{x}"`)}, "N=1; ${N} 80 ${D:-x} %{x}"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newTemplateWorkspace(t, tt.content)
			if r := w.tofu("plan"); r.code == 0 || !strings.Contains(r.stderr, "Error: ") || strings.Contains(r.stderr, "plugin") {
				t.Fatalf("OpenTofu does not reject the template:\n%v", r)
			}
			if r := w.tfsteady(); r.code != 1 || !strings.Contains(r.stdout, "unescaped-template") || strings.Contains(r.stdout, "invalid-file") {
				t.Fatalf("not flagged:\n%v", r)
			}
			if r := w.tfsteady("--fix"); r.code != 0 {
				t.Fatalf("not all fixed:\n%v", r)
			}
			if got := w.rendered(); got != tt.want {
				t.Errorf("rendered %q, want %q", got, tt.want)
			}
		})
	}
}

// These plans work, so --fix must leave them alone. The hint gives what was meant.
func TestTemplateHintRendersWhatWasMeant(t *testing.T) {
	t.Parallel()
	const shebang = "#!/bin/sh\n"
	byFunction := textOutput(`templatefile("${path.module}/t.sh", { port = 80 })`)
	byString := "variable \"n\" {\n  default = 5\n}\n" + textOutput(`"TEXT"`)
	for _, tt := range []struct{ main, flagged, wrong, hinted, want string }{
		{byFunction, "${1}", "1", "$${1}", "${1}"},
		{byFunction, "$${port}", "${port}", "${port}", "80"},
		{byFunction, "$port", "$port", "${port}", "80"},
		{byFunction, "$$USER", "$$USER", "$USER", "$USER"},
		{byString, "$${var.n}", "${var.n}", "${var.n}", "5"},
		{byString, "$$${var.n}", "$${var.n}", `${"$"}${var.n}`, "$5"},
		{templateFileData(`"TEXT"`), "$$${port}", "${port}", "$${port}", "80"},
	} {
		t.Run(tt.flagged, func(t *testing.T) {
			t.Parallel()
			module := func(text string) files {
				return files{"main.tf": strings.Replace(tt.main, "TEXT", text, 1), "t.sh": shebang + text}
			}
			w := newTemplateWorkspace(t, module(tt.flagged))
			if r := w.tfsteady("--fix"); r.code != 1 || !strings.Contains(r.stdout, "  "+tt.hinted+"\n") {
				t.Fatalf("no finding that hints at %s:\n%v", tt.hinted, r)
			}
			if got := strings.TrimPrefix(w.rendered(), shebang); got != tt.wrong {
				t.Errorf("the flagged module renders %q, want %q", got, tt.wrong)
			}
			w.write(module(tt.hinted))
			if got := strings.TrimPrefix(w.rendered(), shebang); got != tt.want {
				t.Errorf("the hinted module renders %q, want %q", got, tt.want)
			}
		})
	}
}
