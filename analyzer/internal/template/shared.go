package template

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// This file asks who else in the module would see an edit. When in doubt, someone
// would. Other modules are asked when fixes are applied.

type referencesKey struct{}

// readElsewhere reports whether a local value on the way to the leaf has another
// use. A string that is given to several renderers has.
func (x *index) readElsewhere(l leaf) bool {
	if len(l.locals) == 0 {
		return false
	}
	references := scope.Cached(x.module, referencesKey{}, func() map[string][]hclsyntax.Expression {
		all := map[string][]hclsyntax.Expression{}
		for _, b := range x.module.Blocks {
			b.Inspect(func(e hclsyntax.Expression) bool {
				if bound := x.module.Bind(e); bound.Target == scope.Local {
					all[bound.Name] = append(all[bound.Name], e)
				}
				return true
			})
		}
		return all
	})
	return slices.ContainsFunc(l.locals, func(name string) bool {
		return !l.isPath && len(references[name]) > 1 ||
			slices.ContainsFunc(references[name], func(e hclsyntax.Expression) bool { return !x.followed[e] })
	})
}

// markShared sets the risk of the sequences of a file that has other readers.
func (f *finder) markShared(realName string) {
	all := f.renderings[realName]
	// A sequence may be toggled if every renderer has the same use for it.
	type use struct {
		offset, bound, unbound int
		risk                   string
	}
	useOf := func(seq analyzer.Sequence) use { return use{seq.Offset, len(seq.Bound), len(seq.Unbound), seq.Risk} }
	agreeing, faulty := map[use]int{}, false
	for _, r := range all {
		for _, seq := range r.Sequences {
			agreeing[useOf(seq)]++
			faulty = faulty || mayBeFaulty(seq)
		}
	}
	if !faulty {
		return
	}
	risk := f.otherReader(realName)
	for _, r := range all {
		for i, seq := range r.Sequences {
			switch {
			case seq.Risk != "":
			case agreeing[useOf(seq)] < len(all):
				r.Sequences[i].Risk = "another block renders the same file in another way"
			default:
				r.Sequences[i].Risk = risk
			}
		}
	}
}

// mayBeFaulty spares the search for other readers where no rule would ask for it.
func mayBeFaulty(seq analyzer.Sequence) bool {
	switch seq.Kind {
	case analyzer.Evaluated:
		return len(seq.Unbound) > 0 || len(seq.Bound) == 0 && seq.Text[0] == '$'
	case analyzer.Escaped:
		return len(seq.Bound) > 0
	default:
		return true
	}
}

// otherReader says what may read a template file besides its renderers, or "".
func (f *finder) otherReader(realName string) string {
	const risk = "something else in the module may read the same file"
	own := f.renderings[realName]
	if slices.ContainsFunc(own, func(r *rendering) bool { return f.readElsewhere(r.leaf) }) {
		return risk
	}
	for _, t := range f.Templates {
		if slices.ContainsFunc(t.Sequences, func(seq analyzer.Sequence) bool {
			return t.Argument == "" && strings.Contains(seq.Text, path.Base(realName))
		}) {
			return risk
		}
	}
	for _, p := range f.paths() {
		if !slices.ContainsFunc(own, func(r *rendering) bool { return r.leaf.expr == p.expr }) && p.matches(realName) {
			return risk
		}
	}
	return ""
}

// A pathPattern is a word in some string, as the vfs name of a file.
type pathPattern struct {
	expr hclsyntax.Expression
	// name holds a holeByte for each part that is not known.
	name string
	// dir is set if it may also name a directory whose files are read.
	dir bool
}

func (p pathPattern) matches(realName string) bool {
	first, last := strings.IndexByte(p.name, holeByte), strings.LastIndexByte(p.name, holeByte)
	if first < 0 {
		return p.name == realName || p.dir && vfs.Within(realName, p.name)
	}
	return strings.HasPrefix(realName, p.name[:first]) && strings.HasSuffix(realName, p.name[last+1:])
}

// paths returns everything in the module that could be a path.
func (f *finder) paths() []pathPattern {
	if f.patterns != nil {
		return f.patterns
	}
	for _, b := range f.module.Blocks {
		eachArgument(b, func(arg argument) {
			// A bare word is a path only where one is expected.
			switch {
			case b.Type == "variable" && arg.name == "default":
				f.addPaths(arg.expr, true, false)
			case strings.HasPrefix(arg.name, "source") != (b.Type == "module"):
				f.addPaths(arg.expr, true, true)
			}
			analyzer.Inspect(arg.expr, func(e hclsyntax.Expression) bool {
				switch e := e.(type) {
				case *hclsyntax.FunctionCallExpr:
					if strings.Contains(e.Name, "file") && e.Name != "fileexists" && e.Name != "fileset" && len(e.Args) > 0 && !f.leadsToLeaves(e.Args[0]) {
						f.addPaths(unwrap(e.Args[0]), true, false)
					}
				case *hclsyntax.TemplateExpr:
					f.addPaths(e, false, false)
				}
				return true
			})
		})
	}
	return f.patterns
}

// leadsToLeaves reports whether a path is one that the search for leaves went past.
func (f *finder) leadsToLeaves(expr hclsyntax.Expression) bool {
	_, conditional := unwrap(expr).(*hclsyntax.ConditionalExpr)
	return conditional || f.followed[unwrap(expr)]
}

func (f *finder) addPaths(expr hclsyntax.Expression, expected, dir bool) {
	parts := []hclsyntax.Expression{expr}
	if t, ok := expr.(*hclsyntax.TemplateExpr); ok {
		parts = t.Parts
	}
	var whole strings.Builder
	for _, part := range parts {
		if known, ok := f.knownString(part); ok {
			whole.WriteString(known)
		} else {
			whole.WriteByte(holeByte)
		}
	}
	words := []string{whole.String()}
	if !expected {
		words = strings.FieldsFunc(words[0], func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'=;@", r) })
	}
	for _, word := range words {
		known, _, partial := strings.Cut(word, string(rune(holeByte)))
		if !strings.Contains(known, "/") && (!expected || known == "") {
			continue
		}
		name := f.resolve(word)
		if realName, err := f.module.RealPath(name); !partial && err == nil {
			name = realName
		}
		f.patterns = append(f.patterns, pathPattern{expr, name, dir})
	}
}
