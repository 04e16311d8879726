package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// objects reads blobs through one long-lived git cat-file.
type objects struct {
	mu  sync.Mutex
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
	// last spares the second request when a Stat is followed by an Open.
	last blob
}

// A blob past the file size limit has a size but no content.
type blob struct {
	id      string
	size    int64
	content []byte
}

func (r *Repo) openObjects(ctx context.Context) (*objects, error) {
	cmd := r.command(ctx, "cat-file", "--batch")
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &objects{cmd: cmd, in: in, out: bufio.NewReaderSize(out, 64<<10)}, cmd.Start()
}

func (o *objects) read(id string) (blob, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.last.id != id {
		b, err := o.request(id)
		if err != nil {
			return blob{}, fmt.Errorf("git cat-file: %w", err)
		}
		o.last = b
	}
	return o.last, nil
}

func (o *objects) request(id string) (blob, error) {
	if _, err := fmt.Fprintln(o.in, id); err != nil {
		return blob{}, err
	}
	header, err := o.out.ReadString('\n')
	if err != nil {
		return blob{}, err
	}
	b := blob{id: id}
	if b.size, err = strconv.ParseInt(strings.TrimSpace(strings.TrimPrefix(header, id+" blob ")), 10, 64); err != nil {
		return blob{}, fmt.Errorf("object %s is missing from this clone", id)
	}
	if b.size <= vfs.MaxFileSize {
		b.content = make([]byte, b.size)
	}
	if _, err := io.ReadFull(o.out, b.content); err != nil {
		return blob{}, err
	}
	_, err = io.CopyN(io.Discard, o.out, b.size-int64(len(b.content))+1) // a newline ends the record
	return b, err
}

func (o *objects) close() {
	_ = o.in.Close()
	_ = o.cmd.Wait() // every failure was reported by the read that met it
}
