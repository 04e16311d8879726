package lsp

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// The limits on the buffers that are held.
const (
	maxDocuments = 1000
	maxBuffered  = 64 << 20
)

// The reasons for which the text of an open file is not held.
var (
	errTooMany  = fmt.Errorf("it is past the limit of %d open files", maxDocuments)
	errTooMuch  = fmt.Errorf("it is past the limit of %d MiB for all open files", maxBuffered>>20)
	errTooLarge = fmt.Errorf("it is %w", vfs.ErrTooLarge)
	errPartial  = errors.New("the editor sent part of it, and the server needs its whole text; close it and open it again")
)

// A document is a file that is open in the editor.
type document struct {
	place
	uri     string
	version int
	// text is replaced, never modified, so snapshots share it.
	text []byte
	// unread, if set, is why there is no text. Checks then see the saved file, and
	// the document shows this in place of findings that might not fit it.
	unread error
	// edited orders the documents by their last change. typed is set once it has had one.
	edited int
	typed  bool
	// owed is set until diagnostics are published, even if they are as before.
	owed bool
}

func (s *server) document(uri string) *document {
	name, _ := nameOf(uri)
	return s.docs[name]
}

// open returns the document of a URI, new if need be, or nil if it cannot have one.
func (s *server) open(uri string) *document {
	name, ok := nameOf(uri)
	switch {
	case !ok:
		return nil
	case s.docs[name] != nil:
	case len(s.docs) >= maxDocuments:
		s.sendDiagnostics(uri, nil, []diagnostic{pastLimit(errTooMany)})
		return nil
	default:
		s.docs[name] = &document{place: locate(name), uri: uri}
	}
	return s.docs[name]
}

func (s *server) didOpen(params documentParams) {
	if doc := s.open(params.TextDocument.URI); doc != nil {
		s.setText(doc, params.TextDocument.Version, params.TextDocument.Text)
	}
}

// didChange also opens, since the didOpen may have been lost to a limit. It takes
// ranges too, for the clients that send them whatever the server asked for.
func (s *server) didChange(params documentParams) {
	changes := slices.DeleteFunc(params.ContentChanges, func(c contentChange) bool { return c.Text == nil })
	if len(changes) == 0 {
		return
	}
	doc := s.open(params.TextDocument.URI)
	if doc == nil {
		return
	}
	text, known, work := doc.text, doc.edited > 0 && doc.unread == nil, 0
	for _, change := range changes {
		if change.Range == nil {
			text, known = []byte(*change.Text), true
			continue
		}
		work += len(text) + len(*change.Text)
		known = known && work <= maxBuffered
		if known {
			v := view{newText(disk, doc.entry, text), doc, doc.uri}
			start := v.offset(change.Range.Start)
			text = slices.Concat(text[:start], []byte(*change.Text), text[max(start, v.offset(change.Range.End)):])
		}
	}
	doc.version, doc.typed = params.TextDocument.Version, true
	if known {
		s.setText(doc, doc.version, string(text))
	} else {
		s.dropText(doc, errPartial)
	}
}

func (s *server) didSave(params documentParams) {
	if doc := s.document(params.TextDocument.URI); doc != nil {
		s.checks.forgetUsers()
		s.changed(doc)
	}
}

func (s *server) didClose(params documentParams) {
	doc := s.document(params.TextDocument.URI)
	if doc == nil {
		if _, ok := nameOf(params.TextDocument.URI); ok && s.published[params.TextDocument.URI] == nil {
			s.sendDiagnostics(params.TextDocument.URI, nil, nil) // it may show errTooMany
		}
		return
	}
	delete(s.docs, doc.name)
	s.outdate()
	s.checks.forgetUsers()
	s.checks.touch(doc.place)
}

func (s *server) setText(doc *document, version int, text string) {
	doc.version = version
	held := len(text) - len(doc.text)
	for _, other := range s.docs {
		held += len(other.text)
	}
	switch {
	case len(text) > vfs.MaxFileSize:
		s.dropText(doc, errTooLarge)
	case held > maxBuffered:
		s.dropText(doc, errTooMuch)
	default:
		doc.text, doc.unread = []byte(text), nil
		s.changed(doc)
	}
}

func (s *server) dropText(doc *document, why error) {
	doc.text, doc.unread = nil, why
	s.changed(doc)
}

func (s *server) changed(doc *document) {
	s.edits++
	s.outdate()
	doc.edited, doc.owed = s.edits, true
	s.checks.touch(doc.place)
}

// These cannot match inside the text of a file, where quotes are escaped.
var (
	textMethod   = regexp.MustCompile(`"method"\s*:\s*"textDocument\\?/did(Open|Change)"`)
	uriField     = regexp.MustCompile(`"uri"\s*:\s*("[^"]*")`)
	versionField = regexp.MustCompile(`"version"\s*:\s*(\d+)`)
)

// lostText marks the file that a dropped message was about, as far as the ends of
// the message tell, so that it does not pass for clean.
func (s *server) lostText(ends []byte, why error) {
	var uri string
	if s.phase != serving || !textMethod.Match(ends) || !field(uriField, ends, &uri) {
		return
	}
	if doc := s.open(uri); doc != nil {
		field(versionField, ends, &doc.version)
		s.dropText(doc, why)
	}
}

func field(pattern *regexp.Regexp, text []byte, into any) bool {
	match := pattern.FindSubmatch(text)
	return match != nil && json.Unmarshal(match[1], into) == nil
}
