//go:build tools

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Modules for the tests of hooks, editors and CI jobs.
const (
	// steadyModule has no finding, and churningModule one of count-over-keys.
	steadyModule = `variable "hosts" {
  type = map(string)
}

resource "terraform_data" "host" {
  for_each = var.hosts
  input    = each.key
}
`
	churningModule = `variable "hosts" {
  type = map(string)
}

resource "terraform_data" "host" {
  count = length(var.hosts)
  input = ["é😀", keys(var.hosts)[count.index]]
}
`
	// fixableModule has a finding with a safe fix, which writes nat_gateway_id.
	fixableModule = `data "aws_nat_gateway" "egress" {}

resource "aws_route" "out" {
  route_table_id         = "rtb-1"
  destination_cidr_block = "0.0.0.0/0"
  /* é😀 */ gateway_id = data.aws_nat_gateway.egress.id
}
`
)

// source returns a file of the repository under test.
func source(t testing.TB, name string) string {
	t.Helper()
	return (&workspace{t: t, dir: checkout(t)}).read(name)
}

// snippets returns the code blocks in one language on a page of the manual.
func snippets(t testing.TB, page, language string) []string {
	t.Helper()
	var blocks []string
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(source(t, "docs/"+page), -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s block", page, language)
	}
	return blocks
}

// decodeYAML decodes into a value with json tags.
func decodeYAML(t testing.TB, text string, into any) {
	t.Helper()
	typ, err := ctyyaml.ImpliedType([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	value, err := ctyyaml.Unmarshal([]byte(text), typ)
	if err != nil {
		t.Fatal(err)
	}
	data, err := ctyjson.Marshal(value, typ)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// publishedCopy returns a new repository with the checkout's files as they are now,
// committed or not, less the test data.
func publishedCopy(t testing.TB) *workspace {
	t.Helper()
	own := &workspace{t: t, dir: checkout(t), env: os.Environ()}
	content := files{}
	for name := range strings.SplitSeq(own.git("ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if data, err := os.ReadFile(own.path(name)); err == nil && !strings.Contains(name, "testdata/") {
			content[name] = string(data)
		}
	}
	return newRepo(t, content)
}

// install puts tfsteady on the workspace's PATH.
func (w *workspace) install() {
	w.t.Helper()
	w.env = append(w.env, "PATH="+filepath.Dir(binary(w.t))+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

// wantRun fails the test unless a command ended with code and printed each text.
func wantRun(t testing.TB, r result, code int, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.stdout+r.stderr, text) {
			t.Fatalf("want %q in the output; got %s", text, r)
		}
	}
	if r.code != code {
		t.Fatalf("want exit %d; got %s", code, r)
	}
}
