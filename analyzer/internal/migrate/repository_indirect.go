package migrate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

var (
	terragruntSource = regexp.MustCompile(`(?m)^\s*source\s*=\s*(".*"|[\w.]+)\s*(#.*|//.*)?$`)
	terragruntInputs = regexp.MustCompile(`\b(inputs|include|extra_arguments)\b`)
	// indirectSource spares most files the parser.
	indirectSource = regexp.MustCompile(`source\s*=\s*([^"\s]|"[^"\n]*(\$\{|//))`)
)

// indirectUsers returns the files that may lead to one of dirs by another way than a
// plain local source: Terragrunt, a source that OpenTofu computes, or the address of
// this very repository.
func (j *job) indirectUsers(dirs []string) []user {
	names := slices.Clone(j.repository.files())
	for name := range j.before.parsed() { // outside git they are all there is
		names = append(names, name)
	}
	slices.Sort(names)
	var found []user
	for _, name := range slices.Compact(names) {
		sources := j.indirectSources(name)
		if slices.ContainsFunc(dirs, func(dir string) bool {
			return slices.ContainsFunc(sources, func(source string) bool { return j.mayName(source, name, dir) })
		}) {
			found = append(found, user{name: name})
		}
	}
	return found
}

// indirectSources returns the text of a file's sources that the call graph lacks.
func (j *job) indirectSources(name string) (sources []string) {
	base := path.Base(name)
	terragrunt := path.Ext(name) == ".hcl" && base != scope.LockFile && !strings.HasSuffix(name, "test.hcl")
	if !terragrunt && !scope.IsConfig(base) {
		return nil
	}
	src, _ := j.module.ReadFile(name) // what cannot be read calls nothing
	switch {
	case terragrunt:
		for _, match := range terragruntSource.FindAllSubmatch(src, -1) {
			sources = append(sources, string(match[1]))
		}
		if base == "terragrunt.hcl" && terragruntInputs.Match(src) {
			sources = append(sources, `"."`)
		}
	case indirectSource.Match(src):
		for _, b := range syntax.Parse(name, src).Blocks {
			if text := callSource(b, src); indirectSource.MatchString("source=" + text) {
				sources = append(sources, text)
			}
		}
	}
	return sources
}

func callSource(b *analyzer.Block, src []byte) string {
	if a := b.Attr("source"); b.Type == "module" && a != nil {
		return string(a.Expr.Range().SliceBytes(src))
	}
	return ""
}

// mayName reports whether the text of a source in a file may stand for a directory.
func (j *job) mayName(source, file, dir string) bool {
	written, quoted := strings.CutPrefix(source, `"`)
	written, _, _ = strings.Cut(strings.TrimSuffix(written, `"`), "?")
	computed := strings.Contains(written, "${") // cleaning may take it out
	written = path.Clean(written)
	last := path.Base(written)
	inRepository := "/" + vfs.Rel(j.repository.top, dir)
	switch {
	case !quoted || computed && (strings.Contains(last, "}") || last == "." || last == ".."):
		// Nothing is known of it. A call is hardly meant for a root, though Terragrunt's is.
		return path.Ext(file) == ".hcl" || dir != j.Dir && dir != path.Dir(file)
	case computed:
		return last == path.Base(dir)
	case path.Ext(file) == ".hcl":
		return path.Join(path.Dir(file), written) == dir || strings.HasSuffix(written, inRepository)
	default:
		return strings.HasSuffix(strings.Replace(written, ".git/", "/", 1), "/"+path.Base(j.repository.top)+inRepository)
	}
}
