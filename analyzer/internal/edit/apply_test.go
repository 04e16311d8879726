package edit

import (
	"bytes"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const unsaved = "no/such/file"

func at(start, end int, text string) analyzer.Edit {
	return analyzer.Edit{Range: hcl.Range{Filename: unsaved, Start: hcl.Pos{Byte: start}, End: hcl.Pos{Byte: end}}, Text: text}
}

func fix(edits ...analyzer.Edit) *analyzer.Fix { return &analyzer.Fix{Edits: edits} }

func applyTo(src string, fixes ...*analyzer.Fix) (string, []bool) {
	changes, applied := Apply(vfs.Disk{}, map[string][]byte{unsaved: []byte(src)}, fixes)
	if len(changes) == 0 {
		return src, applied
	}
	return string(changes[0].New), applied
}

func TestApply(t *testing.T) {
	type fixes = []*analyzer.Fix
	for _, tt := range []struct {
		name, src string
		fixes     fixes
		want      string
		applied   []bool
	}{
		{"any order", "abcd", fixes{fix(at(3, 4, "D"), at(0, 1, "A")), fix(at(1, 2, ""))}, "AcD", []bool{true, true}},
		{"an overlap drops the whole fix", "abcd", fixes{fix(at(0, 2, "X")), fix(at(3, 4, "D"), at(1, 3, "Y"))}, "Xcd", []bool{true, false}},
		{"a shared edit is made once", "${a}", fixes{fix(at(0, 0, "$")), fix(at(0, 0, "$"))}, "$${a}", []bool{true, true}},
		{"rival insertions", "a", fixes{fix(at(0, 0, "x")), fix(at(0, 0, "y"))}, "xa", []bool{true, false}},
		{"insertions of one fix keep their order", "a", fixes{fix(at(0, 0, "y"), at(0, 0, "x"))}, "yxa", []bool{true}},
		{"an insertion inside a replacement", "abc", fixes{fix(at(1, 1, "x")), fix(at(0, 2, ""))}, "axbc", []bool{true, false}},
		{"unusable fixes", "ab", fixes{nil, fix(at(1, 3, "")), fix(at(0, 2, ""), at(1, 2, ""))}, "ab", []bool{false, false, false}},
		{"CRLF", "a\r\nb", fixes{fix(at(0, 0, "x\n"), at(4, 4, "\ny\r\n"))}, "x\r\na\r\nb\r\ny\r\n", []bool{true}},
	} {
		if got, applied := applyTo(tt.src, tt.fixes...); got != tt.want || !slices.Equal(applied, tt.applied) {
			t.Errorf("%s: got %q, %v; want %q, %v", tt.name, got, applied, tt.want, tt.applied)
		}
	}
}

func TestDiff(t *testing.T) {
	got := Change{Old: []byte("a\r\n\xe9\nb"), New: []byte("a\r\n\xe9\nc")}.Diff("x.tf")
	const noEOL = "\n\\ No newline at end of file\n"
	if want := "--- a/x.tf\n+++ b/x.tf\n@@ -1,3 +1,3 @@\n a\r\n \xe9\n-b" + noEOL + "+c" + noEOL; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// FuzzApply checks two fixes against making the applied edits one at a time, last first.
func FuzzApply(f *testing.F) {
	f.Add("\ufeffa = \"é\"\r\nb\r\n", 3, 4, "x\ny", 8, 10, "")
	f.Add("abc", 1, 1, "x", 1, 2, "y")
	f.Add("abc", 0, 2, "x", 1, 9, "y")
	f.Fuzz(func(t *testing.T, src string, s1, e1 int, t1 string, s2, e2 int, t2 string) {
		edits := []analyzer.Edit{at(s1, e1, t1), at(s2, e2, t2)}
		got, applied := applyTo(src, fix(edits[0]), fix(edits[1]))
		if valid := 0 <= s1 && s1 <= e1 && e1 <= len(src); applied[0] != valid {
			t.Fatalf("applied = %v for a first edit whose validity is %v", applied, valid)
		}
		order := []int{1, 0}
		if edits[0] == edits[1] {
			order = []int{0}
		} else if s1 > s2 || s1 == s2 && e1 > e2 {
			order = []int{0, 1}
		}
		want := []byte(src)
		for _, i := range order {
			if r := edits[i].Range; applied[i] {
				text := MatchLineEndings([]byte(src), r.Start.Byte, edits[i].Text)
				want = slices.Concat(want[:r.Start.Byte], []byte(text), want[r.End.Byte:])
			}
		}
		if !bytes.Equal([]byte(got), want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
