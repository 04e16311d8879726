package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	progressDelay    = 2 * time.Second
	progressInterval = 200 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// takesEscapes reports whether w is a terminal that understands ANSI escapes.
func takesEscapes(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(f)
}

// useColor interprets the value of --color.
func (a *app) useColor(when string) bool {
	return when == "always" || (when == "auto" && os.Getenv("NO_COLOR") == "" && takesEscapes(a.Stdout))
}

// A progress shows on one line of a terminal how far a long run has come. It runs
// on a timer, so that it appears even while one slow module holds the count still.
type progress struct {
	mu          sync.Mutex
	out         io.Writer
	timer       *time.Timer
	done, total int
	shown, over bool
}

// showProgress starts a progress, which is drawn only if it is wanted and stderr is a terminal.
func (a *app) showProgress(wanted bool) *progress {
	if wanted && takesEscapes(a.Stderr) {
		return startProgress(a.Stderr, progressDelay)
	}
	return startProgress(io.Discard, progressDelay)
}

func startProgress(out io.Writer, delay time.Duration) *progress {
	p := &progress{out: out}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(delay, p.draw)
	return p
}

func (p *progress) update(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.total = done, total
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.over {
		return
	}
	text := "checking..."
	if p.done < p.total {
		text = fmt.Sprintf("checked %d of %d modules", p.done, p.total)
	}
	_, _ = io.WriteString(p.out, eraseLine+text)
	p.shown = true
	p.timer.Reset(progressInterval)
}

// stop erases the line. Nothing is drawn afterwards.
func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer.Stop()
	p.over = true
	if p.shown {
		_, _ = io.WriteString(p.out, eraseLine)
		p.shown = false
	}
}
