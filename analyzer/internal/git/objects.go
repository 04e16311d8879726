package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// objects reads the blobs of one repository as a checkout would write them: with
// its line endings, encodings and filters. The first read starts one git cat-file,
// which serves all the others.
type objects struct {
	repo *Repo
	// command prepares git, under the context that the tree was opened with.
	command func(args ...string) *exec.Cmd
	hint    func() string

	mu     sync.Mutex
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
	// last spares the second request when a Stat is followed by an Open.
	last blob
}

// A blob past the file size limit has a size but no content.
type blob struct {
	of      *entry
	size    int64
	content []byte
}

func (r *Repo) objects(ctx context.Context) *objects {
	return &objects{
		repo: r, command: func(args ...string) *exec.Cmd { return r.command(ctx, args...) },
		hint: sync.OnceValue(func() string { return r.partialHint(ctx) }),
	}
}

func (o *objects) start() (err error) {
	cmd := o.command("cat-file", "--batch", "--filters")
	cmd.Stderr = &o.stderr
	o.in, err = cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err = cmd.Start(); err == nil {
		o.cmd, o.out = cmd, bufio.NewReaderSize(out, 64<<10)
	}
	return err
}

func (o *objects) read(e *entry) (blob, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.last.of == e {
		return o.last, nil
	}
	if o.cmd == nil {
		if err := o.start(); err != nil {
			return blob{}, err
		}
	}
	b, err := o.request(e)
	if err != nil {
		return blob{}, fmt.Errorf("git cannot supply it: %s%s", cmp.Or(oneLine(o.stop()), err.Error()), o.hint())
	}
	b.content = o.endedAsOnDisk(e, b.content)
	if b.content != nil {
		b.size = int64(len(b.content))
	}
	o.last = b
	return b, nil
}

// request asks for a blob and then for a name that cannot exist. The answer to that
// marks the end, since the size that git announces is the one before conversion.
func (o *objects) request(e *entry) (blob, error) {
	nothing := ":" + rand.Text()
	if _, err := fmt.Fprintf(o.in, "%s %s\n%s\n", e.id, strings.ReplaceAll(o.path(e), "\n", "?"), nothing); err != nil {
		return blob{}, err
	}
	header, err := o.out.ReadString('\n')
	if err != nil {
		return blob{}, err
	}
	if !strings.HasPrefix(header, e.id+" blob ") {
		return blob{}, fmt.Errorf("object %s is missing from this clone", e.id)
	}
	b := blob{of: e, size: -1} // a newline ends the record
	for {
		line, err := o.out.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return blob{}, err
		}
		if string(line) == nothing+" missing\n" {
			break
		}
		b.size += int64(len(line))
		if b.size <= vfs.MaxFileSize {
			b.content = append(b.content, line...)
		}
	}
	if b.size > vfs.MaxFileSize {
		return blob{of: e, size: b.size}, nil
	}
	b.content = b.content[:b.size]
	return b, nil
}

func (o *objects) path(e *entry) string { return vfs.Rel(o.repo.Root, e.name) }

// endedAsOnDisk gives content the line endings of today's file, if git takes both
// for the same blob. An editor may save what a checkout would not write, and what
// git never commits is no change.
func (o *objects) endedAsOnDisk(e *entry, content []byte) []byte {
	lf, crlf := []byte("\n"), []byte("\r\n")
	today, err := vfs.ReadFile(vfs.Disk{}, e.name)
	if err != nil || !bytes.Contains(today, lf) || bytes.Contains(today, crlf) == bytes.Contains(content, crlf) {
		return content
	}
	ended := bytes.ReplaceAll(content, crlf, lf)
	if bytes.Contains(today, crlf) {
		ended = bytes.ReplaceAll(ended, lf, crlf)
	}
	hash := o.command("hash-object", "--stdin", "--path="+o.path(e))
	hash.Stdin = bytes.NewReader(ended)
	if id, err := hash.Output(); err == nil && string(bytes.TrimSpace(id)) == e.id {
		return ended
	}
	return content
}

// stop ends git and returns what it said.
func (o *objects) stop() []byte {
	if o.cmd == nil {
		return nil
	}
	_ = o.in.Close()
	_, _ = io.Copy(io.Discard, o.out)
	_ = o.cmd.Wait() // every failure is reported by the read that met it
	said := bytes.Clone(o.stderr.Bytes())
	o.cmd = nil
	o.stderr.Reset()
	return said
}

func (o *objects) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.stop()
}
