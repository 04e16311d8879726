package analyzer_test

import (
	"fmt"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

func TestIgnoredChanges(t *testing.T) {
	for entries, want := range map[string]string{
		`[]`:                             `[]`,
		`all`:                            `[[]]`,
		`[ami, "*"]`:                     `[[]]`,
		`[ami, disk[0].size]`:            `[["ami"] ["disk" "0" "size"]]`,
		`[tags["a.b"], "tags[\"c.d\"]"]`: `[["tags" "a.b"] ["tags" "c.d"]]`,
		`["disk.0.size", "tags.%"]`:      `[["disk" "0" "size"] ["tags" "%"]]`,
		`[lower("x"), ""]`:               `[]`,
	} {
		file := syntax.Parse("main.tf", []byte("resource \"a\" \"b\" {\n  lifecycle {\n    ignore_changes = "+entries+"\n  }\n}\n"))
		if got := fmt.Sprintf("%q", file.Blocks[0].IgnoredChanges()); got != want {
			t.Errorf("ignore_changes = %s gives %s, want %s", entries, got, want)
		}
	}
}
