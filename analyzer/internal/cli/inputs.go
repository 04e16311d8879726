package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tfsteady/tfsteady/analyzer/internal/position"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// inputFlags are the --var-file and --var flags in the order given.
type inputFlags []inputFlag

// An inputFlag has a file, as typed, or else a NAME=VALUE pair.
type inputFlag struct{ file, pair string }

func (in *inputFlags) define(flags *pflag.FlagSet) {
	flags.Func("var-file", "read input values from `FILE`; repeatable", func(file string) error {
		*in = append(*in, inputFlag{file: file})
		return nil
	})
	flags.Func("var", "set one input value, as `NAME=VALUE`; repeatable", func(pair string) error {
		*in = append(*in, inputFlag{pair: pair}) // checked later: pflag would quote a secret
		return nil
	})
}

// workspaceFlag defines --workspace, which beats TF_WORKSPACE.
func workspaceFlag(flags *pflag.FlagSet, workspace *string) {
	*workspace = os.Getenv("TF_WORKSPACE")
	flags.Func("workspace", "the workspace is `NAME` (default $TF_WORKSPACE, or else those that the code shows)", nonEmpty(workspace))
}

// inputs returns the values that the flags give in fsys. A file that is missing
// is an error on the disk; any other file system is a revision, which may be
// older than the file.
func (a *app) inputs(fsys vfs.FS, fence vfs.Fence, flags inputFlags) ([]scope.Input, error) {
	var inputs []scope.Input
	for _, flag := range flags {
		if flag.file == "" {
			name, value, ok := strings.Cut(flag.pair, "=")
			name = strings.TrimSpace(name)
			if !ok || name == "" {
				return nil, errors.New("--var takes NAME=VALUE, and --var-file a path")
			}
			inputs = append(inputs, scope.Input{Name: name, Value: value})
			continue
		}
		file, err := readValues(fsys, fence, a.name(flag.file))
		if _, onDisk := fsys.(vfs.Disk); !onDisk && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, scope.Input{File: file})
	}
	return inputs, nil
}

// readValues reads a file that the user named. It may lie anywhere, but if it
// lies inside the fence, a link must not lead out of it.
func readValues(fsys vfs.FS, fence vfs.Fence, name string) (*syntax.File, error) {
	src, err := vfs.ReadFile(fsys, name)
	if err == nil && fence.Allows(name) && !fence.Allows(vfs.Resolve(fsys, name)) {
		err = vfs.ErrOutside
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: vfs.Reason(err)}
	}
	file := syntax.ParseValues(name, src)
	if file.Err != nil {
		at := position.New(src).Position(file.Err.Range.Start.Byte)
		return nil, fmt.Errorf("%s:%d:%d: %s", vfs.OSPath(name), at.Line, at.Column, file.Err.Message)
	}
	return file, nil
}
