package funcs

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

const globMarks = `*?[{\`

// maxLinkDepth is how deep a link to a directory may lie before it is taken for a loop.
const maxLinkDepth = 30

// fileset is unknown wherever Terraform and OpenTofu, whose matchers differ, may
// list different files.
func fileset(host Host, args values) *value.Value {
	if !args[0].IsPrimitive() || !args[1].IsPrimitive() {
		return invalid()
	}
	// The pattern is appended to the directory, so a leading slash means nothing.
	dir, pattern := args[0].Text(), path.Join(".", args[1].Text())
	switch {
	case strings.ContainsAny(dir, `*?[{`) || !isPortable(pattern):
		return unsure("fileset() with a pattern that Terraform and OpenTofu read differently")
	case !doublestar.ValidatePattern(pattern):
		return unsure("fileset() with a malformed pattern") // an error only if a file is tried against it
	}
	found := glob(host, args[0], pattern)
	// To Terraform, the ! in [!a] is one more character of the class.
	if literal := strings.ReplaceAll(pattern, "[!", `[\!`); literal != pattern && found.Known() {
		if same, _ := value.Equal(found, glob(host, args[0], literal)); !same {
			return unsure("fileset() with [!...], which Terraform and OpenTofu read differently")
		}
	}
	return found
}

// isPortable reports whether a pattern has no escape, and no slash or brace between braces.
func isPortable(pattern string) bool {
	for _, rest := range strings.Split(pattern, "{")[1:] {
		if choices, _, closed := strings.Cut(rest, "}"); !closed || strings.Contains(choices, "/") {
			return false
		}
	}
	return !strings.Contains(pattern, `\`)
}

// glob returns the set of the files below dir that match a pattern.
func glob(host Host, dir *value.Value, pattern string) *value.Value {
	steps, base := strings.Split(pattern, "/"), "."
	for len(steps) > 1 && !strings.ContainsAny(steps[0], globMarks) {
		base, steps = path.Join(base, steps[0]), steps[1:]
	}
	if steps[len(steps)-1] == "**" {
		steps = append(steps, "*")
	}
	w := fileWalk{host: host, root: dir.Text()}
	host.Consult(path.Join(w.root, base))
	if err := w.visit(base, steps); err != nil {
		return unreadable(dir, err)
	}
	return value.Convert(value.NewTuple(w.found), cty.Set(cty.String))
}

// A fileWalk follows links to files and to directories, as Terraform does.
type fileWalk struct {
	host  Host
	root  string
	found values
}

// visit matches what remains of a pattern against the entries of a directory.
func (w *fileWalk) visit(dir string, steps []string) error {
	entries, err := w.host.ReadDir(path.Join(w.root, dir))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	if err != nil {
		return err
	}
	return w.match(dir, entries, steps)
}

func (w *fileWalk) match(dir string, entries []fs.DirEntry, steps []string) error {
	step, rest := steps[0], steps[1:]
	if step == "**" {
		for rest[0] == "**" {
			rest = rest[1:]
		}
		if err := w.match(dir, entries, rest); err != nil {
			return err
		}
		step, rest = "*", slices.Concat([]string{"**"}, rest)
	}
	// The matcher tries each combination of alternatives.
	if !w.host.Charge(product(len(entries), 1<<min(28, strings.Count(step, ",")), 4)) {
		return nil
	}
	for _, entry := range entries {
		if entry.Name() == ".git" || !doublestar.MatchUnvalidated(step, entry.Name()) {
			continue
		}
		if err := w.enter(path.Join(dir, entry.Name()), entry.Type(), rest); err != nil {
			return err
		}
	}
	return nil
}

// enter takes an entry that matches a step of the pattern, after which rest remains.
func (w *fileWalk) enter(name string, mode fs.FileMode, rest []string) error {
	if mode&fs.ModeSymlink != 0 {
		info, err := w.host.Stat(path.Join(w.root, name))
		if len(rest) > 0 && errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		mode = info.Mode()
		if mode.IsDir() && len(rest) > 0 {
			if strings.Count(name, "/") > maxLinkDepth {
				return syscall.ELOOP
			}
			w.host.Consult(path.Join(w.root, name))
		}
	}
	switch {
	case len(rest) > 0 && mode.IsDir():
		return w.visit(name, rest)
	case len(rest) == 0 && mode.IsRegular():
		w.host.Consult(path.Join(w.root, name))
		w.found = append(w.found, value.Str(name))
	}
	return nil
}
