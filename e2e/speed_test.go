//go:build tools && unix

package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Each benchmark runs two commands in turn and reports the ratio of their median
// wall times, so that the speed of the machine cancels out.

// BenchmarkAgainstParsing compares a check of $TFSTEADY_BENCH_DIR with a program
// that only parses it.
func BenchmarkAgainstParsing(b *testing.B) {
	dir := benchDir(b)
	parseonly := filepath.Join(b.TempDir(), "parseonly")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", parseonly, "./testdata/parseonly").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	compare(b, "x-parsing", timed{dir, []string{binary(b), "."}}, timed{dir, []string{parseonly, "."}})
}

// BenchmarkAgainstTFLint reports how many times longer tflint takes.
func BenchmarkAgainstTFLint(b *testing.B) {
	dir := benchDir(b)
	b.Setenv("TFLINT_DISABLE_VERSION_CHECK", "1")
	compare(b, "x-faster", timed{dir, []string{tool(b, "tflint"), "--recursive"}}, timed{dir, []string{binary(b), "."}})
}

// BenchmarkTenCopies compares ten copies of the directory with one.
func BenchmarkTenCopies(b *testing.B) {
	dir, copies := benchDir(b), b.TempDir()
	for _, name := range "0123456789" {
		if out, err := exec.CommandContext(b.Context(), "cp", "-RP", dir, filepath.Join(copies, string(name))).CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
	}
	check := []string{binary(b), "."}
	compare(b, "x-one-copy", timed{copies, check}, timed{filepath.Join(copies, "0"), check})
}

// BenchmarkManyFindings compares a JSON file that has 50,000 findings with one that has 5,000.
func BenchmarkManyFindings(b *testing.B) {
	module := func(findings int, value string) string {
		resources := map[string]any{}
		for i := range findings {
			resources["r"+strconv.Itoa(i)] = map[string]string{"input": value}
		}
		dir := b.TempDir()
		src, err := json.Marshal(map[string]any{"resource": map[string]any{"terraform_data": resources}})
		if err = cmp.Or(err, os.WriteFile(filepath.Join(dir, "main.tf.json"), src, 0o600)); err != nil {
			b.Fatal(err)
		}
		return dir
	}
	for _, fault := range [][2]string{{"template", "home/${aws:username}"}, {"volatile", "${timestamp()}"}} {
		many, few := module(50_000, fault[1]), module(5_000, fault[1])
		for format := range strings.FieldsSeq("text compact json markdown sarif github gitlab checkstyle junit") {
			b.Run(fault[0]+"/"+format, func(b *testing.B) {
				check := []string{binary(b), "--format", format}
				compare(b, "x-a-tenth", timed{many, check}, timed{few, check})
			})
		}
	}
}

// BenchmarkBase compares --base with a plain check of a repository, whose uncommitted
// edits are the change.
func BenchmarkBase(b *testing.B) {
	dir := benchDir(b)
	compare(b, "x-check", timed{dir, []string{binary(b), "--base", "HEAD"}}, timed{dir, []string{binary(b)}})
}

func benchDir(b *testing.B) string {
	b.Helper()
	dir := os.Getenv("TFSTEADY_BENCH_DIR")
	if !filepath.IsAbs(dir) {
		b.Fatal("set TFSTEADY_BENCH_DIR to the absolute path of the Terraform code to measure on")
	}
	return dir
}

type timed struct {
	dir  string
	args []string
}

// run returns the command's wall time and its peak memory in MB.
func (c timed) run(b *testing.B) (time.Duration, float64) {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), c.args[0], c.args[1:]...)
	cmd.Dir = c.dir
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() < 0) {
		b.Fatalf("%s: %v", c.args[0], err)
	}
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return wall, float64(usage.Maxrss) / (1 << 20)
	}
	return wall, float64(usage.Maxrss) / (1 << 10)
}

func compare(b *testing.B, unit string, first, second timed) {
	b.Helper()
	var firsts, seconds []time.Duration
	peak := 0.0
	for b.Loop() {
		wall, memory := first.run(b)
		firsts, peak = append(firsts, wall), max(peak, memory)
		wall, _ = second.run(b)
		seconds = append(seconds, wall)
	}
	median := func(all []time.Duration) float64 {
		slices.Sort(all)
		return all[len(all)/2].Seconds()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(firsts)/median(seconds), unit)
	b.ReportMetric(median(firsts), "first-s")
	b.ReportMetric(median(seconds), "second-s")
	b.ReportMetric(peak, "first-MB")
}
