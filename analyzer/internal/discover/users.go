package discover

import (
	"bytes"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// The searches here read text and parse nothing, so they cost about a hundredth
// of a check. They may name a module too many, as for a path in a comment.

// Users returns, for each of the real file names, the modules at or below the
// roots that hold it, link to it or name it in a string.
func Users(ctx context.Context, fsys vfs.FS, roots, files []string) map[string][]string {
	wanted, byBase := map[string]bool{}, map[string][]string{}
	for _, file := range files {
		wanted[file] = true
		if !scope.IsConfig(path.Base(file)) {
			byBase[path.Base(file)] = append(byBase[path.Base(file)], file)
		}
	}
	users := map[string][]string{}
	add := func(file, dir string) {
		if !slices.Contains(users[file], dir) {
			users[file] = append(users[file], dir)
		}
	}
	found := walker{fsys: fsys}
	found.search(ctx, roots...)
	eachConfigFile(fsys, found.modules, func(dir, realName string, src []byte) {
		if wanted[realName] {
			add(realName, dir)
		}
		for _, file := range named(fsys, src, dir, byBase) {
			add(file, dir)
		}
	})
	return users
}

// maxPathText bounds how far a path is followed back to its opening quote.
const maxPathText = 512

// named returns the files whose path may be a string in src, a file of the module
// in dir. It reads src once however many there are: a hook passes thousands.
func named(fsys vfs.FS, src []byte, dir string, byBase map[string][]string) []string {
	var found []string
	for text := range bytes.SplitSeq(src, []byte(`"`)) {
		text = bytes.TrimSuffix(text[max(0, len(text)-maxPathText):], []byte(`\`))
		base := text[bytes.LastIndexByte(text, '/')+1:]
		candidates := byBase[string(base)]
		if candidates == nil {
			candidates = byBase[string(base[bytes.LastIndexByte(base, '}')+1:])]
		}
		for _, file := range candidates {
			if mayBe(fsys, string(text), dir, file) {
				found = append(found, file)
			}
		}
	}
	return found
}

func mayBe(fsys vfs.FS, written, dir, file string) bool {
	if rest, ok := strings.CutPrefix(written, "${path.module}/"); ok && !strings.Contains(rest, "}") {
		return vfs.Resolve(fsys, path.Join(dir, rest)) == file
	}
	if !strings.ContainsAny(written, "}%") {
		return vfs.Resolve(fsys, path.Join(dir, written)) == file
	}
	// The start is computed, so only what follows it can be compared.
	_, tail, _ := strings.Cut(written[strings.LastIndexAny(written, "}%"):], "/")
	tail = path.Clean("/" + tail)
	return tail == "/" || strings.HasSuffix(file, tail)
}

func eachConfigFile(fsys vfs.FS, dirs []string, visit func(dir, realName string, src []byte)) {
	for _, dir := range dirs {
		entries, _ := fsys.ReadDir(dir) // checking the module reports what cannot be read
		for _, entry := range entries {
			if !scope.IsConfig(entry.Name()) {
				continue
			}
			name := path.Join(dir, entry.Name())
			if entry.Type()&fs.ModeSymlink != 0 {
				name = vfs.Resolve(fsys, name)
			}
			if src, err := vfs.ReadFile(fsys, name); err == nil {
				visit(dir, name, src)
			}
		}
	}
}
