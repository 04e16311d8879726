//go:build tools && unix

package e2e

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// identityRules overlap, so a block that is labelled with one counts as found by any.
var identityRules = []string{"count-over-keys", "count-over-list", "for-each-index", "setproduct-index"}

// A label says what must be reported for one block of the corpus. Its verdict is a
// rule, not:RULE, or none for no identity rule.
type label struct{ repo, file, address, verdict string }

type corpusFinding struct {
	Rule, File, Address string
	Trail               []struct{ File string }
}

func (l label) positive() bool { return l.verdict != "none" && !strings.HasPrefix(l.verdict, "not:") }

// matches reports whether a finding of the label's rules is about its block, in the
// block's own module or through a caller.
func (l label) matches(f corpusFinding) bool {
	rules := []string{strings.TrimPrefix(l.verdict, "not:")}
	if l.verdict == "none" || slices.Contains(identityRules, l.verdict) {
		rules = identityRules
	}
	here := func(at struct{ File string }) bool { return path.Dir(at.File) == path.Dir(l.file) }
	direct := f.Address == l.address && path.Dir(f.File) == path.Dir(l.file)
	called := strings.HasSuffix(f.Address, "."+l.address) && slices.ContainsFunc(f.Trail, here)
	return slices.Contains(rules, f.Rule) && (direct || called)
}

// BenchmarkAccuracy scores the findings on the corpus in $TFSTEADY_BENCH_DIR
// against the labels. It is no test, since the corpus has to be downloaded.
func BenchmarkAccuracy(b *testing.B) {
	found, tally := map[string][]corpusFinding{}, map[string]float64{"missed": 0, "false-alarms": 0}
	for _, row := range strings.Split(strings.TrimSpace(source(b, "e2e/corpus/labels.tsv")), "\n")[1:] {
		cells := strings.Split(row, "\t")
		l := label{cells[0], cells[1], cells[2], cells[3]}
		if _, checked := found[l.repo]; !checked {
			found[l.repo] = corpusFindings(b, l.repo)
		}
		kind, fault := "negatives", "false-alarms"
		if l.positive() {
			kind, fault = "positives", "missed"
		}
		tally[kind]++
		if slices.ContainsFunc(found[l.repo], l.matches) != l.positive() {
			tally[fault]++
			b.Errorf("%s: %s", fault, row)
		}
	}
	b.ReportMetric(0, "ns/op")
	for unit, n := range tally {
		b.ReportMetric(n, unit)
	}
}

func corpusFindings(b *testing.B, repo string) []corpusFinding {
	b.Helper()
	w := &workspace{t: b, dir: filepath.Join(benchDir(b), strings.ReplaceAll(repo, "/", "+"))}
	var report struct{ Findings []corpusFinding }
	if err := json.Unmarshal([]byte(w.must(binary(b), "--format", "json", "--fail-on", "never", ".")), &report); err != nil {
		b.Fatal(err)
	}
	return report.Findings
}
