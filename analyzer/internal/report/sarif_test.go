package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	_ "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif" // for the schema in its source
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// oasisSchema cuts the 2.1.0 schema out of go-sarif, which does not export it. That
// library's own validation sees a re-encoded struct, not the bytes we wrote.
func oasisSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	dir := must(exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output())
	src := must(os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go")))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource(sarifSchema, must(jsonschema.UnmarshalJSON(strings.NewReader(strings.Split(string(src), "`")[1])))); err != nil {
		t.Fatal(err)
	}
	return must(compiler.Compile(sarifSchema))
}

func lookUp(doc any, path string) any {
	for step := range strings.SplitSeq(path, ".") {
		if list, ok := doc.([]any); ok {
			doc = list[must(strconv.Atoi(step))]
		} else if fields, ok := doc.(map[string]any); ok {
			doc = fields[step]
		}
	}
	return doc
}

func TestSARIF(t *testing.T) {
	schema := oasisSchema(t)
	decode := func(text string) any { return must(jsonschema.UnmarshalJSON(strings.NewReader(text))) }
	r := sample("é a:#%.tf", "bad", hostile)
	r.Notices = []scope.Notice{{Message: "n"}}
	text := render(t, "sarif", r)
	for _, valid := range []string{text, render(t, "sarif", Report{})} {
		if err := schema.Validate(decode(valid)); err != nil {
			t.Error(err)
		}
	}
	if schema.Validate(decode(strings.Replace(text, `"startLine": 1`, `"startLine": 0`, 1))) == nil {
		t.Error("the schema accepts line 0")
	}

	// GitHub requires more than the schema does.
	run := lookUp(decode(text), "runs.0")
	const rule, place = "tool.driver.rules.0.", "results.0.locations.0.physicalLocation."
	for _, path := range []string{
		"tool.driver.name", "columnKind", rule + "id", rule + "shortDescription.text", rule + "fullDescription.text", rule + "help.text",
		"results.0.message.text", "results.0.partialFingerprints.tfsteady/v1", "results.0.relatedLocations.0.id", "results.0.fixes.0.artifactChanges",
		place + "region.startLine", place + "region.startColumn", place + "region.endLine", place + "region.endColumn",
	} {
		if got := lookUp(run, path); got == nil || got == "" {
			t.Errorf("%s is missing", path)
		}
	}
	if got, want := lookUp(run, place+"artifactLocation.uri"), "infra/%C3%A9%20a%3A%23%25.tf"; got != want {
		t.Errorf("uri = %v, want %v", got, want)
	}
	if strings.Contains(text, "[l](http") {
		t.Error("source text became a link")
	}
}
