package deploy_test

import (
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/tfsteady/tfsteady/analyzer/internal/cli"
)

// BenchmarkEstate runs --base on an edit of a module that every deployment uses, for each source
// of deployments. It reports the time for 500 as a multiple of that for 50, so 10 is linear.
func BenchmarkEstate(b *testing.B) {
	const module = "variable \"names\" {}\nresource \"terraform_data\" \"x\" {\n  count = length(var.names)\n  triggers_replace = \"«a¦b»-${var.names[count.index]}\"\n}\n"
	list := func(n int) string { return fmt.Sprintf(`["web-%d", "api", "db"]`, n) }
	for _, source := range []struct {
		name string
		add  func(content files, n int)
	}{
		{"roots", func(content files, n int) {
			content[fmt.Sprintf("live/r%d/main.tf", n)] = "module \"m\" {\n  source = \"../../m\"\n  names = " + list(n) + "\n}\n"
		}},
		{"var-files", func(content files, n int) { content[fmt.Sprintf("m/envs/e%d.tfvars", n)] = "names = " + list(n) }},
		{"workspaces", func(content files, n int) {
			content["app/main.tf"] = "module \"m\" {\n  source = \"../m\"\n  names = jsondecode(file(\"${terraform.workspace}.json\"))\n}\n"
			content[fmt.Sprintf("app/w%d.json", n)] = list(n)
		}},
		{"declared", func(content files, n int) {
			content[".tfsteady.hcl"] += fmt.Sprintf("deployment \"d%d\" {\n  dir = \"m\"\n  vars = { names = %s }\n}\n", n, list(n))
		}},
		{"units", func(content files, n int) {
			content[fmt.Sprintf("live/u%d/terragrunt.hcl", n)] = unit("../../m", "names = "+list(n))
		}},
	} {
		b.Run(source.name, func(b *testing.B) {
			var dirs [2]string
			for i, size := range []int{50, 500} {
				content := files{"m/main.tf": module}
				for n := range size {
					source.add(content, n)
				}
				dirs[i] = repository(b, content)
			}
			var spent [2]time.Duration
			for b.Loop() {
				for i, dir := range dirs {
					start := time.Now()
					if code := cli.Run(b.Context(), cli.Streams{Stdout: io.Discard, Stderr: io.Discard}, nil, []string{"--base", "HEAD", "--fail-on", "note", dir}); code != 1 {
						b.Fatalf("exit %d, want the replacements", code)
					}
					spent[i] += time.Since(start)
				}
			}
			b.ReportMetric(spent[1].Seconds()/spent[0].Seconds(), "x-of-50")
		})
	}
}
