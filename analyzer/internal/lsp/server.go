// Package lsp is the language server.
//
// One goroutine owns the state and handles messages in order. Checks run beside
// it, one at a time, each on an immutable snapshot of the open buffers. An edit
// starts a check at once and makes a running one stale, so a burst of edits costs
// two checks and needs no timer. A request waits for the checks that are due, so
// it is never answered from text that the editor no longer has.
//
// What takes git, the comparison with the base and migrations, runs in the background.
// No diagnostic waits for it, and only the requests that need it do.
//
// The server never writes a file, and nothing that it is sent ends it except the
// exit notification and the end of its input.
package lsp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tfsteady/tfsteady/analyzer"
)

// readAhead is how many messages may wait, so that a burst is seen as one.
const readAhead = 8

// ErrNoShutdown is returned when the editor says exit without shutdown before it.
var ErrNoShutdown = errors.New("the editor sent exit before shutdown")

// Options describe a server.
type Options struct {
	// Rules are all the rules; the config file chooses among them.
	Rules   []*analyzer.Rule
	Version string
	// Pages holds the web address of each rule's page that has one.
	Pages map[string]string
}

type phase int

const (
	starting phase = iota
	serving
	stopping
	exited
)

type server struct {
	Options
	peer
	phase  phase
	client initializeParams
	// folders are the real names of the workspace folders.
	folders []string
	docs    map[string]*document // by name
	// edits counts the changes of all documents.
	edits    int
	checks   scheduler
	settings settings
	compared comparer
	// migrations holds those that were asked for since the last check. They run under unedited,
	// which the next edit ends.
	migrations map[target]*migration
	unedited   context.Context
	edited     context.CancelFunc
	// working counts the work in the background, which ends by sending on finished.
	// held are the requests that wait for it.
	working  int
	finished chan func()
	held     []message
	// shown holds the findings of the last check, and published all that the editor
	// was told of it, by URI.
	shown     map[string][]shown
	published map[string][]diagnostic
	// viewed remembers the views of each text of the last check.
	viewed map[*text][]view
}

func handlers() map[string]handler {
	return map[string]handler{
		"initialize":                          request((*server).initialize),
		"initialized":                         notification((*server).watchFiles),
		"shutdown":                            notification((*server).shutdown),
		"textDocument/didOpen":                notification((*server).didOpen),
		"textDocument/didChange":              notification((*server).didChange),
		"textDocument/didSave":                notification((*server).didSave),
		"textDocument/didClose":               notification((*server).didClose),
		"textDocument/hover":                  request((*server).hover),
		"textDocument/codeAction":             fallible((*server).codeActions),
		"codeAction/resolve":                  fallible((*server).resolveAction),
		"workspace/didChangeWatchedFiles":     notification((*server).didChangeFiles),
		"workspace/didChangeWorkspaceFolders": notification((*server).didChangeFolders),
		"workspace/didChangeConfiguration":    notification((*server).didChangeSettings),
	}
}

// Serve speaks the protocol on in and out until the editor says exit, in ends or
// ctx does. It may leave one read of in pending.
func Serve(ctx context.Context, in io.Reader, out io.Writer, opts Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{Options: opts, peer: peer{out: out}, docs: map[string]*document{}, finished: make(chan func())}
	s.checks = newScheduler(ctx)
	s.outdate()
	frames := readFrames(ctx, in)
	for s.err == nil && s.phase != exited {
		if len(frames) == 0 {
			s.startCheck()
			s.startComparison()
		}
		select {
		case f, open := <-frames:
			if !open {
				s.drain()
				return s.err
			}
			s.receive(f)
		case done := <-s.checks.done:
			s.finishCheck(done)
		case finish := <-s.finished:
			s.finishWork(finish)
		case <-ctx.Done():
			return nil
		}
	}
	return s.err
}

func readFrames(ctx context.Context, in io.Reader) <-chan frame {
	frames := make(chan frame, readAhead)
	go func() {
		defer close(frames)
		r := frameReader{in: bufio.NewReaderSize(in, 64<<10)}
		for f, err := r.next(); err == nil; f, err = r.next() {
			select {
			case frames <- f:
			case <-ctx.Done():
				return
			}
		}
	}()
	return frames
}

func (s *server) receive(f frame) {
	if f.fault != nil {
		s.refuse(nil, &rpcError{codeParse, f.fault.Error()})
		s.lostText(f.body, f.fault)
		return
	}
	m, err := decode(f.body)
	switch {
	case err != nil:
		s.refuse(m.ID, err)
	case m.Method == "": // the answer to one of ours
	case m.Method == "exit":
		if s.phase != stopping {
			s.err = ErrNoShutdown
		}
		s.phase = exited
	default:
		s.handle(m)
	}
}

func (s *server) dispatch(m message) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	handle, known := handlers()[m.Method]
	switch {
	case s.phase == starting && m.Method != "initialize":
		return nil, &rpcError{codeNotInitialized, "initialize must come first"}
	case s.phase == stopping:
		return nil, &rpcError{codeInvalidRequest, "only exit may follow shutdown"}
	case s.phase == serving && m.Method == "initialize":
		return nil, &rpcError{codeInvalidRequest, "initialize may come only once"}
	case known:
		return handle(s, m.Params)
	case m.ID != nil:
		return nil, &rpcError{codeNoMethod, "the method is not supported"}
	default:
		return nil, nil // unknown notifications are to be ignored
	}
}

func (s *server) handle(m message) {
	switch result, err := s.dispatch(m); {
	case m.ID != nil && errors.Is(err, errLater):
		s.hold(m)
	case m.ID != nil && err != nil:
		s.refuse(m.ID, err)
	case m.ID != nil:
		s.reply(m.ID, result)
	case err != nil && s.phase != starting: // the protocol allows no message yet
		s.log(fmt.Sprintf("%.100q was dropped: %v", m.Method, err))
	}
}
