package plan

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// opEdited marks a value that cannot be evaluated, and whose sources have changed.
const opEdited = "edited"

// blur makes unknown each argument that cannot be evaluated and whose sources have
// changed. Otherwise two errors, or two files that cannot be named, look the same.
func (c *comparison) blur(change *Change, was, is provider.Arguments) {
	for path, v := range is {
		if was[path] == nil || v.Known() || !c.isBlind(v) {
			continue
		}
		argument, _, _ := strings.Cut(path, ".")
		if c.mayDiffer(change.Old.Argument(argument), change.New.Argument(argument)) {
			is[path] = value.Derive(opEdited, v)
		}
	}
}

// isBlind reports whether a value may have changed although it looks the same: an error
// or a limit hides what it is computed from, or it reads a file that cannot be named.
func (c *comparison) isBlind(v *value.Value) bool {
	if v.Known() {
		return false
	}
	blind, ok := c.blind[v]
	if !ok {
		op, parts := v.Derivation()
		switch {
		case v.IsCollection():
			blind = slices.ContainsFunc(v.Elems(), c.isBlind)
		case op == "":
			blind = slices.ContainsFunc(v.Causes(), isFault)
		default:
			blind = funcs.ReadsFile(op) || slices.ContainsFunc(parts, c.isBlind)
		}
		c.blind[v] = blind
	}
	return blind
}

// isFault reports whether a cause is an error or a limit, and not just a value to come.
func isFault(cause value.Cause) bool { return cause.Reason > value.Volatile }

// mayDiffer judges a value that is blind by the text that it is computed from.
func (c *comparison) mayDiffer(was, is eval.Result) bool {
	causes := is.Value.Causes()
	// Past a limit, not even the sources are all known.
	if slices.ContainsFunc(causes, func(cause value.Cause) bool { return cause.Reason == value.Limit }) {
		return true
	}
	if is.Value.DerivesFrom("file", "fileset", "templatefile") &&
		slices.ContainsFunc(is.Sources(), func(s eval.Source) bool { return s.Expr != nil && c.MayRead(s.Text(s.Expr)) }) {
		return true
	}
	invalid := slices.ContainsFunc(causes, isFault)
	return invalid && !slices.EqualFunc(was.Sources(), is.Sources(), c.sameSource)
}

func (c *comparison) sameSource(was, is eval.Source) bool {
	if was.Expr == nil || is.Expr == nil {
		return was == is && !c.Edited(is.Range.Filename)
	}
	return squeeze(was.Text(was.Expr)) == squeeze(is.Text(is.Expr))
}

// readsEdit reports whether a data source of the new side reads a local file that differs.
func (c *comparison) readsEdit(data *eval.Instance) bool {
	names := provider.PathArguments(data.Expansion.Block.Labels[0])
	if c.Edited == nil || len(names) == 0 {
		return false
	}
	root := c.after.root.Frame.Module.Dir
	return slices.ContainsFunc(c.after.argumentsOf(data), func(arg eval.Argument) bool {
		return slices.Contains(names, arg.Path) && slices.ContainsFunc(append([]*value.Value{arg.Value}, arg.Value.Elems()...), func(v *value.Value) bool {
			name := vfs.Locate(root, v.Text())
			if strings.Contains(name, "*") {
				return slices.ContainsFunc(c.Files, func(file string) bool { return doublestar.MatchUnvalidated(name, file) })
			}
			return v.Kind() == value.String && name != root && c.Edited(name)
		})
	})
}
