package edit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Reasons for which Write refuses a change.
var (
	ErrChanged     = errors.New("it changed since it was read")
	ErrReadOnly    = errors.New("it is read-only")
	ErrSyntax      = errors.New("the result would not parse")
	ErrInterrupted = errors.New("interrupted")
)

// Check fails with [ErrSyntax] if the change leaves a configuration or tfvars file
// that cannot be parsed.
func (c Change) Check() error {
	var fault *syntax.Error
	switch base := path.Base(c.Name); {
	case scope.IsConfig(base):
		fault = syntax.Parse(c.Name, c.New).Err
	case scope.IsValues(base):
		fault = syntax.ParseValues(c.Name, c.New).Err
	}
	if fault != nil {
		return fmt.Errorf("%w: %s", ErrSyntax, fault.Message)
	}
	return nil
}

// Write replaces all the files on disk, or none. It writes through symbolic links
// and keeps each file's mode. It refuses a file that lies beyond the fence, is
// read-only, no longer holds Old or fails [Change.Check]. Its error is an
// [*fs.PathError] with the change's name.
//
// Everything is written beside its target before the first rename, so a full disk
// changes nothing and a file is never seen half written. Only a kill that cannot be
// caught can fall between two renames, which go in the order given: put first the
// change that does least harm alone.
func Write(fence vfs.Fence, changes []Change) error {
	interrupt := make(chan os.Signal, 1)
	signal.Notify(interrupt, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(interrupt)
	w := writer{fence: fence, rename: os.Rename, interrupt: interrupt}
	return w.write(changes)
}

type writer struct {
	fence     vfs.Fence
	rename    func(from, to string) error
	interrupt chan os.Signal
	files     []*staged
}

// A staged change has its new content in next, and in backup the old content, so
// that undoing it needs no free space.
type staged struct {
	Change
	target       string // the real name
	next, backup string
}

func (w *writer) write(changes []Change) error {
	defer w.cleanUp()
	for i, c := range changes {
		if err := w.stage(c, i < len(changes)-1); err != nil {
			return failure(c, err)
		}
	}
	for i, f := range w.files {
		if err := w.commit(f); err != nil {
			return failure(f.Change, errors.Join(vfs.Reason(err), w.rollBack(w.files[:i])))
		}
	}
	return nil
}

func failure(c Change, err error) error {
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // a joined error keeps its parts
		err = pathErr.Err
	}
	return &fs.PathError{Op: "write", Path: c.Name, Err: err}
}

func (w *writer) stage(c Change, withBackup bool) error {
	target, err := vfs.Disk{}.RealPath(c.Name)
	if err != nil {
		return err
	}
	if !w.fence.Allows(target) {
		return vfs.ErrOutside
	}
	if i := slices.IndexFunc(w.files, func(f *staged) bool { return f.target == target }); i >= 0 {
		if !bytes.Equal(w.files[i].New, c.New) {
			return errors.New("it is also reached through a link, with other edits")
		}
		return nil
	}
	f := &staged{Change: c, target: target}
	w.files = append(w.files, f)
	if err = f.unchanged(); err != nil {
		return err
	}
	info, err := writable(vfs.OSPath(target))
	if err != nil {
		return err
	}
	if err = c.Check(); err != nil {
		return err
	}
	dir := filepath.Dir(vfs.OSPath(target))
	f.next, err = writeTemp(dir, c.New, info)
	if err == nil && withBackup {
		f.backup, err = writeTemp(dir, c.Old, info)
	}
	return err
}

func (f *staged) unchanged() error {
	now, err := vfs.ReadFile(vfs.Disk{}, f.target)
	if err == nil && !bytes.Equal(now, f.Old) {
		return ErrChanged
	}
	return err
}

// writable asks what a rename would not: whether the file itself may be written.
func writable(osPath string) (fs.FileInfo, error) {
	f, err := os.OpenFile(osPath, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) {
		return nil, ErrReadOnly
	} else if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err == nil && info.Mode().Perm()&0o222 == 0 {
		err = ErrReadOnly // the superuser may open anything
	}
	return info, errors.Join(err, f.Close())
}

// writeTemp writes a file that Terraform ignores, should a kill leave it behind.
// It returns the path even on failure.
func writeTemp(dir string, content []byte, like fs.FileInfo) (string, error) {
	f, err := os.CreateTemp(dir, ".tfsteady-*.tmp")
	if err != nil {
		return "", err
	}
	keepOwner(f, like)
	if _, err = f.Write(content); err == nil {
		err = f.Chmod(like.Mode())
	}
	if err == nil {
		err = f.Sync()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	return f.Name(), err
}

func (w *writer) commit(f *staged) error {
	if len(w.interrupt) > 0 {
		return ErrInterrupted
	}
	if err := f.unchanged(); err != nil {
		return err
	}
	err := w.rename(f.next, vfs.OSPath(f.target))
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

func (w *writer) rollBack(done []*staged) error {
	var failed []error
	for _, f := range slices.Backward(done) {
		if err := w.rename(f.backup, vfs.OSPath(f.target)); err != nil {
			failed = append(failed, fmt.Errorf("%s could not be restored; its old content is in %s", vfs.OSPath(f.target), f.backup))
			f.backup = ""
		}
	}
	return errors.Join(failed...)
}

func (w *writer) cleanUp() {
	for _, f := range w.files {
		for _, temp := range []string{f.next, f.backup} {
			if temp != "" {
				_ = os.Remove(temp) // already gone if it was renamed
			}
		}
	}
}
