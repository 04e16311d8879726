package scope

import (
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// A Generated file is one that a tool writes beside the code before it runs Terraform.
type Generated struct {
	File *syntax.File
	// Replaces is set if it is written over a file of the same base name.
	Replaces bool
}

// LoadOverlaid returns the module in dir as a tool assembles it in a working directory: with
// the files of the directory over copied on top, and then the generated ones. Each file
// keeps its own name.
func (l *Loader) LoadOverlaid(dir, over string, generated []Generated) (*Module, error) {
	base, err := l.Load(dir)
	if err != nil || (over == base.Dir && len(generated) == 0) {
		return base, err
	}
	m := l.Empty(base.Dir)
	m.add(base)
	if over != base.Dir {
		top, err := l.Load(over)
		if err != nil {
			return nil, err
		}
		m.add(top)
	}
	for _, g := range generated {
		files := &m.Files
		if IsAutoValues(path.Base(g.File.Name)) {
			files = &m.ValueFiles
		}
		if g.Replaces || !slices.ContainsFunc(*files, namedLike(g.File)) {
			*files = overlay(*files, g.File)
		}
	}
	slices.SortStableFunc(m.ValueFiles, func(a, b *syntax.File) int { return strings.Compare(path.Base(a.Name), path.Base(b.Name)) })
	slices.SortStableFunc(m.ValueFiles, func(a, b *syntax.File) int { return valuesRank(a) - valuesRank(b) })
	m.declare()
	m.settleDialect()
	return m, nil
}

func (m *Module) add(other *Module) {
	m.Files, m.ValueFiles = overlay(m.Files, other.Files...), overlay(m.ValueFiles, other.ValueFiles...)
	m.Notices, m.Errors = slices.Concat(m.Notices, other.Notices), slices.Concat(m.Errors, other.Errors)
	m.Partial = m.Partial || other.Partial
	if other.Lock != nil {
		m.Lock = other.Lock
	}
}

func overlay(files []*syntax.File, over ...*syntax.File) []*syntax.File {
	for _, f := range over {
		files = slices.DeleteFunc(files, namedLike(f))
	}
	return append(files, over...)
}

func namedLike(f *syntax.File) func(*syntax.File) bool {
	return func(other *syntax.File) bool { return path.Base(other.Name) == path.Base(f.Name) }
}
