package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// BenchmarkEdit compares the time from sending an edit of a module's largest file
// to receiving its diagnostics with the time that HCL's parser alone takes for the
// module. The two take turns, so a busy machine slows both. The module is the
// directory in TFSTEADY_BENCH_MODULE, or else a generated one.
func BenchmarkEdit(b *testing.B) {
	dir, sources := benchModule(b)
	var largest string
	for name, text := range sources {
		if len(text) > len(sources[largest]) {
			largest = name
		}
	}
	c := connect(b, dir)
	c.initialize(nil)
	c.open(largest)
	c.settle()

	var editing, parsing time.Duration
	for b.Loop() {
		began := time.Now()
		for name, text := range sources {
			_, _ = hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos)
		}
		parsed := time.Now()
		c.edit(largest, fmt.Sprintf("locals {\n  edit = %d\n}\n%s", c.serial, sources[largest]))
		for *c.latest[largest].Version != c.serial {
			c.next()
		}
		parsing, editing = parsing+parsed.Sub(began), editing+time.Since(parsed)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(editing.Seconds()*1000/float64(b.N), "ms/edit")
	b.ReportMetric(parsing.Seconds()*1000/float64(b.N), "ms/parse")
	b.ReportMetric(editing.Seconds()/parsing.Seconds(), "edit/parse")
}

func benchModule(b *testing.B) (dir string, sources files) {
	b.Helper()
	if dir = os.Getenv("TFSTEADY_BENCH_MODULE"); dir == "" {
		dir, sources = b.TempDir(), generatedModule()
		writeFiles(b, dir, sources)
		return dir, sources
	}
	names, _ := filepath.Glob(filepath.Join(dir, "*.tf"))
	if len(names) == 0 || !filepath.IsAbs(dir) {
		b.Fatalf("TFSTEADY_BENCH_MODULE must be the absolute path of a module, not %q", dir)
	}
	sources = files{}
	for _, name := range names {
		src, err := os.ReadFile(name)
		if err != nil {
			b.Fatal(err)
		}
		sources[filepath.Base(name)] = string(src)
	}
	return dir, sources
}

// generatedModule has the shape of a large public module: counted resources, a
// finding in one of five, and as much again in variables and outputs.
func generatedModule() files {
	sources := files{}
	for i := range 100 {
		pick := "var.zone_N"
		if i%5 == 0 {
			pick = "element(var.subnets_N, count.index)"
		}
		for name, text := range (files{
			"main.tf": `resource "aws_subnet" "tier_N" {
  count      = var.create ? length(var.subnets_N) : 0
  vpc_id     = try(aws_vpc.this[0].id, "")
  cidr_block = ` + pick + `
  tags       = merge({ Name = format("%s-tier-N", var.name) }, var.tags)
}
`,
			"variables.tf": `variable "subnets_N" {
  description = "The address ranges of the subnets in tier N"
  type        = list(string)
  default     = []
}
`,
			"outputs.tf": `output "tier_N" {
  description = "The ids of the subnets in tier N"
  value       = aws_subnet.tier_N[*].id
}
`,
		}) {
			sources[name] += strings.ReplaceAll(text, "_N", fmt.Sprint("_", i)) + "\n"
		}
	}
	return sources
}
