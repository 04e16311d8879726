package rekey

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// checkVarFiles fails if one of the top module's var files has elements that the key does not suit.
func (s *suggestion) checkVarFiles() error {
	frame := s.frame
	if s.Reader().Form == repeat.Map || s.lists != nil {
		return nil
	}
	for _, file := range varFiles(frame.Top().Module) {
		top := scope.Replaced(frame.Top(), s.original)[0]
		top.Inputs = append([]scope.Input{{File: file}}, top.Inputs...)
		instances, _ := repeat.InstancesAt(eval.NewRoot(top), moves.Path(frame)) // what is not known shows no fault
		for _, m := range instances {
			for _, rep := range s.Group {
				_, err := s.KeysIn(rep, m)
				if obstacle.Is(err, obstacle.KeyRepeats, obstacle.KeyNull, obstacle.KeyMissing) && len(m.Expand(rep.Block).Instances) > 0 {
					return fmt.Errorf("with %s, %w", strings.TrimPrefix(file.Name, top.Module.Dir+"/"), err)
				}
			}
		}
	}
	return nil
}

// varFiles returns the files that set a variable of a module only when a flag names them.
// They lie in its directory, or in one directly below that is no module.
func varFiles(m *scope.Module) []*syntax.File {
	return scope.Cached(m, "var files", func() []*syntax.File {
		var files []*syntax.File
		read := func(name string) {
			if !scope.IsValues(path.Base(name)) || m.File(name) != nil {
				return
			}
			if src, err := m.ReadFile(name); err == nil {
				if file := syntax.ParseValues(name, src); file.Err == nil && m.Declares(file) > 0 {
					files = append(files, file)
				}
			}
		}
		entries, _ := m.FS().ReadDir(m.Dir) // the module was loaded from it
		for _, entry := range entries {
			name := path.Join(m.Dir, entry.Name())
			if !entry.IsDir() {
				read(name)
				continue
			}
			below, _ := m.FS().ReadDir(name) // one that cannot be read has no file to offer
			if strings.HasPrefix(entry.Name(), ".") || slices.ContainsFunc(below, func(e fs.DirEntry) bool { return scope.IsConfig(e.Name()) }) {
				continue
			}
			for _, inner := range below {
				read(path.Join(name, inner.Name()))
			}
		}
		return files
	})
}
