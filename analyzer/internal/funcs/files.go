package funcs

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// unreadable is an unknown even for a file that does not exist, since a pipeline
// may write it before Terraform runs.
func unreadable(name *value.Value, err error) *value.Value {
	if errors.Is(err, vfs.ErrTooLarge) {
		return value.Exceeded("the size limit of %d MiB for the file %s", vfs.MaxFileSize>>20, name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = fs.ErrNotExist // each file system words it differently
	}
	return value.NewUnknown(value.Cause{
		Reason: value.Unreadable,
		Name:   fmt.Sprintf("the file %s, which cannot be read: %v", name, vfs.Reason(err)),
	})
}

func withFile(host Host, name *value.Value, use func(src []byte) *value.Value) *value.Value {
	if name.Kind() != value.String {
		return invalid()
	}
	src, err := host.ReadFile(name.Text())
	if err != nil {
		return unreadable(name, err)
	}
	return use(src)
}

func fileFunc(decode func([]byte) *value.Value) entry {
	return entry{1, 1, func(host Host, args values) *value.Value { return withFile(host, args[0], decode) }, computed}
}

func fileexists(host Host, args values) *value.Value {
	if args[0].Kind() != value.String {
		return invalid()
	}
	_, err := host.ReadFile(args[0].Text())
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, vfs.ErrTooLarge) {
		return unreadable(args[0], err)
	}
	return value.Truth(!errors.Is(err, fs.ErrNotExist))
}

// pathexpand leaves the home directory unknown, since a pipeline has another.
func pathexpand(_ Host, s []string) *value.Value {
	if strings.HasPrefix(s[0], "~") {
		return unavailable("pathexpand", values{value.Str(s[0])})
	}
	return value.Str(s[0])
}

func templatefile(host Host, args values) *value.Value {
	if !args[1].IsMapping() {
		return invalid()
	}
	return withFile(host, args[0], func(src []byte) *value.Value { return host.Render(src, args[1]) })
}

func templatestring(host Host, args values) *value.Value {
	if args[0].Kind() != value.String || !args[1].IsMapping() {
		return invalid()
	}
	return host.Render([]byte(args[0].Text()), args[1])
}

// ReadsFile reports whether a function's result depends on files.
func ReadsFile(name string) bool { return strings.HasPrefix(name, "file") || name == "templatefile" }
