//go:build tools

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// causes holds the words that must explain an input that cannot be checked.
var causes = map[string]string{
	"parens": "limit", "quotes": "limit", "blocks": "limit", "json-arrays": "limit", "json-string-parens": "limit",
	"tpl-parens": "limit", "heredoc-rare": "limit", "number-digits": "limit", "module-fanout": "limit",
	"save-utf16": "UTF-16", "save-lone-cr": "carriage return", "save-lone-cr-comment": "carriage return",
	"save-curly-quotes": "curly quote", "save-nbsp": "U+00A0", "save-merge-conflict": "merge-conflict marker",
	"save-fifo": "not a regular file",
}

// Every oversized, pathological or oddly saved input must end in a report, under
// caps on address space and processor time that a runaway would exceed.
func TestStressInputs(t *testing.T) {
	w := newWorkspace(t, nil)
	w.must("python", filepath.Join(checkout(t), "e2e/testdata/stress_inputs.py"), "inputs")
	inputs, err := os.ReadDir(w.path("inputs"))
	if err != nil || len(inputs) < len(causes) {
		t.Fatalf("%d inputs: %v", len(inputs), err)
	}
	for _, input := range inputs {
		got := w.in("inputs/"+input.Name()).run("sh", "-c", `ulimit -v 4000000; ulimit -t 60; exec "$0"`, binary(t))
		output := got.stdout + got.stderr
		if got.code < 0 || got.code > 2 || strings.Contains(output, "goroutine ") || strings.Contains(output, "failed on the module") {
			t.Errorf("%s: %.500s", input.Name(), got)
		}
		if cause := causes[input.Name()]; !strings.Contains(output, cause) {
			t.Errorf("%s: the output does not say %q: %.500s", input.Name(), cause, got)
		}
	}
}
