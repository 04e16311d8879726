package terragrunt

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// An unnamed is a file that a unit reads, and whose name is known only in part.
type unnamed struct {
	pattern string
	cause   value.Cause
}

// MayRead reports whether a file fits a name that the unit reads and that is not wholly known, and why it is not.
func (u *Unit) MayRead(name string) (value.Cause, bool) {
	for _, file := range u.unnamed {
		if doublestar.MatchUnvalidated(file.pattern, name) {
			return file.cause, true
		}
	}
	return value.Cause{}, false
}

// Opens reports whether the unit is seen to use a file, and does not just copy it.
func (u *Unit) Opens(name string) bool {
	return slices.Contains(u.Reads, name) && !slices.Contains(u.Copied, name) && !slices.Contains(u.spare, name)
}

// readsFile reports whether a function's first argument names a file.
func readsFile(function string) bool {
	return (funcs.ReadsFile(function) && function != "fileset") ||
		slices.Contains([]string{"read_terragrunt_config", "read_tfvars_file", "sops_decrypt_file"}, function)
}

// toPattern leaves a [hole] as the only character that is special in a pattern.
var toPattern = strings.NewReplacer("[", "?", "{", "?", `\`, "?")

// addUnnamed notes a name that starts at dir, if some of it is known and some is not.
func (e *evaluation) addUnnamed(dir string, name *value.Value) {
	text := strings.TrimPrefix(outline(name, maxNesting), "-var-file=")
	if name.Known() || strings.Trim(text, hole+"/.") == "" {
		return
	}
	pattern := toPattern.Replace(vfs.Locate(dir, text))
	if rest, anywhere := strings.CutPrefix(text, hole+"/"); anywhere {
		pattern = "**" + toPattern.Replace(path.Clean("/"+rest))
	}
	e.result.unnamed = append(e.result.unnamed, unnamed{pattern, name.Causes()[0]})
}
