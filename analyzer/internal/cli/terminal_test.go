package cli

import (
	"io"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestProgressIsErasedAndStaysSilentAfterwards(t *testing.T) {
	var out strings.Builder
	p := startProgress(&out, time.Hour)
	p.update(3, 10)
	p.draw()
	p.stop()
	p.draw()
	if want := eraseLine + "checked 3 of 10 modules" + eraseLine; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestOnlyAClosedPipeEndsQuietly(t *testing.T) {
	for err, want := range map[error]int{syscall.EPIPE: exitClean, io.ErrShortWrite: exitTrouble} {
		var stderr strings.Builder
		code := Run(t.Context(), Streams{Stdout: failingWriter{err}, Stderr: &stderr}, nil, []string{"rules"})
		if code != want || (stderr.Len() > 0) != (want == exitTrouble) {
			t.Errorf("%v: exit code %d, stderr %q", err, code, stderr.String())
		}
	}
}
