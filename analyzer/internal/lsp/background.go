package lsp

import (
	"context"
	"errors"
)

// errLater is a handler's answer while it waits for work in the background. The request
// is handled again when some has ended, and other messages do not wait for it.
var errLater = errors.New("not yet known")

// maxHeld bounds the requests that wait. Editors ask anew at each move of the cursor.
const maxHeld = 32

// inBackground runs work beside the server, and then what it returns in the server's own
// goroutine. The work must not touch the server.
func (s *server) inBackground(work func() (finish func())) {
	s.working++
	go func() {
		finish := work()
		select {
		case s.finished <- finish:
		case <-s.checks.ctx.Done():
		}
	}()
}

func (s *server) finishWork(finish func()) {
	s.working--
	finish()
	s.startComparison()
	held := s.held
	s.held = nil
	for _, m := range held {
		s.handle(m)
	}
}

func (s *server) hold(m message) {
	if len(s.held) == maxHeld {
		s.refuse(s.held[0].ID, &rpcError{codeContentModified, "too many requests wait"})
		s.held = s.held[1:]
	}
	s.held = append(s.held, m)
}

// outdate gives up the work and the requests that were about the text as it was.
func (s *server) outdate() {
	s.compared.interrupt()
	if s.edited != nil {
		s.edited()
	}
	s.unedited, s.edited = context.WithCancel(s.checks.ctx)
	s.migrations = map[target]*migration{}
	for _, m := range s.held {
		s.refuse(m.ID, &rpcError{codeContentModified, "the text has changed"})
	}
	s.held = nil
}

// drain returns once all that is due has been published and answered.
func (s *server) drain() {
	for {
		s.settle()
		s.startComparison()
		if s.working == 0 {
			return
		}
		select {
		case finish := <-s.finished:
			s.finishWork(finish)
		case <-s.checks.ctx.Done():
			return
		}
	}
}
