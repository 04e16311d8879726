package engine_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func oneOf[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

// randomModule has a few blocks of every verdict, and calls the given modules with
// arguments in various orders.
func randomModule(r *rand.Rand, calls ...string) string {
	var b strings.Builder
	b.WriteString(inputs)
	for i := range 1 + r.IntN(4) {
		meta, snippets := "count", countSnippets
		if r.IntN(2) == 0 {
			meta, snippets = "for_each", forEachSnippets
		}
		s := oneOf(r, snippets)
		fmt.Fprintf(&b, "resource \"terraform_data\" \"x%d\" {\n  %s = %s\n  input = %s\n}\n", i, meta, s.repeat, s.argument)
	}
	lists := []string{`var.list`, `keys(var.map)`, `sort(var.other)`, `["a", "b"]`, `var.set`}
	for i, source := range calls {
		fmt.Fprintf(&b, "module \"m%d\" {\n  source = %q\n  list = %s\n  any = %s\n}\n", i, source, oneOf(r, lists), oneOf(r, lists))
	}
	return b.String()
}

func randomTree(r *rand.Rand) map[string]string {
	return map[string]string{
		"a/main.tf":    randomModule(r, "../mid", "../leaf"),
		"b/main.tf":    randomModule(r, "../mid", "../mid"),
		"mid/main.tf":  randomModule(r, "../leaf"),
		"leaf/main.tf": randomModule(r),
	}
}

func where(findings []engine.Finding, keep func(engine.Finding) bool) []engine.Finding {
	var kept []engine.Finding
	for _, f := range findings {
		if keep(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

func TestFindingsDependOnlyOnTheModule(t *testing.T) {
	throughCalls := 0
	for seed := range uint64(25) {
		r := seeded(seed)
		root := treeOf(t, randomTree(r))
		dirs := dirsBelow(t, root)
		whole := checkAll(t, root).Findings
		throughCalls += len(where(whole, func(f engine.Finding) bool { return strings.HasPrefix(f.Address, "module.") }))

		// Other paths, other rules, another order, another number of workers, and
		// whatever init left behind.
		dir := oneOf(r, dirs[1:])
		cached := vfs.OSPath(path.Join(dir, ".terraform/modules/m0"))
		if err := os.MkdirAll(cached, 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(cached+"/main.tf", []byte(randomModule(r)), 0o600); err != nil {
			t.Fatal(err)
		}
		opts := optionsFor(root)
		r.Shuffle(len(opts.Rules), func(i, j int) { opts.Rules[i], opts.Rules[j] = opts.Rules[j], opts.Rules[i] })
		opts.Rules, opts.Jobs = opts.Rules[:len(opts.Rules)*2/3], 1+r.IntN(4)
		enabled := map[string]bool{}
		for _, rule := range opts.Rules {
			enabled[rule.Name] = true
		}
		got := mustCheck(t, opts, []string{dir}).Findings
		want := where(whole, func(f engine.Finding) bool { return f.Module == dir && enabled[f.Rule] })
		if len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d, %s:\n got %+v\nwant %+v", seed, path.Base(dir), got, want)
		}
	}
	if throughCalls == 0 {
		t.Error("no generated tree had a finding that only a caller brings about")
	}
}

// Without a type, nothing proves that the first symbol of a for is a position,
// however the collection is passed along and whatever the symbol is called.
func TestAGuessGivesNoFinding(t *testing.T) {
	wrappers := []string{
		`%s.items`, `try(%s, [])`, `(var.on ? %s : [])`, `lookup(%s, "k", [])`, `coalesce(%s, [])`,
		`yamldecode(%s)`, `%s[0]`, `provider::x::f(%s)`, `one(%s)`, `nonsensitive(%s)`,
	}
	for seed := range uint64(60) {
		r := seeded(seed)
		coll := oneOf(r, []string{"var.any", "module.remote.out", "aws_acm_certificate.site[0].things"})
		for range r.IntN(4) {
			coll = fmt.Sprintf(oneOf(r, wrappers), coll)
		}
		symbol := oneOf(r, []string{"i", "idx", "index", "k"})
		module := func(over string) map[string]string {
			s := snippet{repeat: fmt.Sprintf("{ for %[1]s, v in %s : %[1]s => v }", symbol, over), argument: "each.value"}
			return map[string]string{"main.tf": s.module("for_each") + `module "remote" { source = "org/name/aws" }`}
		}
		if got := verdicts(checkAll(t, treeOf(t, module(coll)))); len(got) > 0 {
			t.Errorf("over %s: got %q", coll, got)
		}
		if got := verdicts(checkAll(t, treeOf(t, module("concat("+coll+", var.list)")))); len(got) != 1 {
			t.Errorf("over a concat of %s: got %q", coll, got)
		}
	}
}

func TestWhatIsSkippedIsReported(t *testing.T) {
	for seed := range uint64(20) {
		r := seeded(seed)
		files := randomTree(r)
		victim := oneOf(r, []string{"mid", "leaf"})
		if r.IntN(2) == 0 {
			delete(files, victim+"/main.tf")
		} else {
			files[victim+"/main.tf"] += oneOf(r, []string{"}", `x = "`, "/*", "resource {{"})
		}
		root := treeOf(t, files)
		result := mustCheck(t, optionsFor(root), []string{root + "/a"})
		if !slices.ContainsFunc(result.Notices, func(n scope.Notice) bool { return strings.Contains(n.Message, "followed") }) {
			t.Errorf("seed %d: nothing says that %s was skipped: %v", seed, victim, result.Notices)
		}
	}
}

type memoryFS struct{ fstest.MapFS }

func (m memoryFS) RealPath(name string) (string, error) {
	_, err := fs.Stat(m.MapFS, name)
	return name, err
}

// A tree that exists only in memory gives what the same tree gives on disk.
func TestCheckingReadsOnlyItsFileSystem(t *testing.T) {
	for seed := range uint64(10) {
		files := randomTree(seeded(seed))
		files["a/boot.tf"] = `resource "terraform_data" "boot" { input = templatefile("${path.module}/boot.sh", {}) }`
		files["a/boot.sh"] = "echo ${HOME}\n"
		root := treeOf(t, files)
		dirs, want := dirsBelow(t, root), checkAll(t, root)

		memory := memoryFS{fstest.MapFS{}}
		for name, text := range files {
			memory.MapFS[path.Join(root, name)] = &fstest.MapFile{Data: []byte(text)}
		}
		if err := os.RemoveAll(vfs.OSPath(root)); err != nil {
			t.Fatal(err)
		}
		opts := optionsFor(root)
		opts.Loader.FS = memory
		if got := mustCheck(t, opts, dirs); len(want.Findings) == 0 || !reflect.DeepEqual(got.Findings, want.Findings) ||
			!reflect.DeepEqual(got.Notices, want.Notices) || !reflect.DeepEqual(got.Sources, want.Sources) {
			t.Errorf("seed %d:\n got %+v\nwant %+v", seed, got, want)
		}
	}
}

// However a file is saved, a finding's range holds the same text.
func TestRangesAreOffsetsIntoTheOriginalBytes(t *testing.T) {
	underlined := func(text string) []string {
		result := checkAll(t, treeOf(t, map[string]string{"main.tf": text}))
		var all []string
		for _, f := range where(result.Findings, func(f engine.Finding) bool { return f.Address != "local.foreign" }) {
			all = append(all, string(f.Range.SliceBytes([]byte(text))))
			for _, step := range f.Trail {
				all = append(all, string(step.Range.SliceBytes([]byte(text))))
			}
		}
		return all
	}
	prefixes := []string{"# é😀\n", "# caf\xe9\n", "\t\n", "locals { foreign = \"${aws:username}\" }\n", "/* 日本\n */"}
	seen := 0
	for seed := range uint64(30) {
		r := seeded(seed)
		plain := randomModule(r)
		saved := oneOf(r, []string{"", "\ufeff"}) + oneOf(r, prefixes) + plain
		if r.IntN(2) == 0 {
			saved = strings.ReplaceAll(saved, "\n", "\r\n")
		}
		want := underlined(plain)
		seen += len(want)
		if got := underlined(saved); !slices.Equal(got, want) {
			t.Errorf("seed %d:\n got %q\nwant %q", seed, got, want)
		}
	}
	if seen == 0 {
		t.Error("no generated module had a finding")
	}
}

func TestMovingAnExpressionIntoLocalsKeepsItsFinding(t *testing.T) {
	for meta, snippets := range map[string][]snippet{"count": countSnippets, "for_each": forEachSnippets} {
		r := seeded(1)
		for _, s := range snippets {
			locals := ""
			for i := range 1 + r.IntN(3) {
				wrap := oneOf(r, [][2]string{{"%s", ""}, {"{ inner = %s }", ".inner"}, {"[%s]", "[0]"}})
				locals += fmt.Sprintf("  l%d = %s\n", i, fmt.Sprintf(wrap[0], s.repeat))
				s.repeat = fmt.Sprintf("local.l%d%s", i, wrap[1])
			}
			got := verdicts(checkAll(t, treeOf(t, map[string]string{"main.tf": s.module(meta) + "locals {\n" + locals + "}\n"})))
			if !slices.Equal(got, s.verdicts()) {
				t.Errorf("through\n%sgot %q, want %q", locals, got, s.want)
			}
		}
	}
}
