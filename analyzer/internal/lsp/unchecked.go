package lsp

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// remarks are diagnostics that belong to no rule, by URI.
type remarks map[string][]diagnostic

func (r remarks) add(uri string, d diagnostic) {
	if len(r[uri]) < maxDiagnostics && !slices.ContainsFunc(r[uri], func(had diagnostic) bool { return had.Message == d.Message }) {
		r[uri] = append(r[uri], d)
	}
}

// remark returns a diagnostic for the start of a file.
func remark(severity int, message string) diagnostic {
	return diagnostic{Severity: severity, Source: "tfsteady", Message: report.Line(message)}
}

func notChecked(why error) diagnostic { return remark(severityError, "not checked: "+why.Error()) }

// pastLimit is for a buffer what an invalid-file finding is for a file.
func pastLimit(why error) diagnostic {
	d := notChecked(why)
	d.Code = engine.InvalidFile.Name
	return d
}

// unchecked says what was not checked, so that no file looks clean for that reason.
// It is said in the open files of the module, where the user is looking.
func (s *server) unchecked() remarks {
	all, open := remarks{}, map[string]*document{}
	for _, doc := range s.docs {
		open[doc.entry] = doc
	}
	for _, name := range slices.Sorted(maps.Keys(s.docs)) {
		doc := s.docs[name]
		if doc.unread != nil {
			all.add(doc.uri, pastLimit(doc.unread))
		}
		tell := func(o *outcome, concerns func(scope.Notice) bool) {
			for _, err := range o.errors {
				all.add(doc.uri, doc.failure(err))
			}
			for _, n := range o.notices {
				if in := cmp.Or(open[n.File], doc); concerns(n) {
					all.add(in.uri, remark(severityInformation, in.about(n.File)+n.Message))
				}
			}
		}
		for _, dir := range s.checks.last.users[name] {
			tell(s.checks.last.modules[dir], func(n scope.Notice) bool { return n.Kind != scope.NoRemedy })
		}
		for root, o := range s.compared.last {
			if dir := path.Dir(doc.entry); vfs.Within(dir, root) {
				tell(o, func(n scope.Notice) bool { return n.File == "" || n.File == dir || path.Dir(n.File) == dir })
			}
		}
	}
	return all
}

func (d *document) failure(err error) diagnostic {
	if bad, ok := errors.AsType[*config.Error](err); ok {
		if bad.Range.Filename != d.entry {
			return notChecked(fmt.Errorf("%s:%d: %s", d.rel(bad.Range.Filename), bad.Line, bad.Message))
		}
		own := remark(severityError, bad.Message)
		own.Range = d.view().span(bad.Range)
		return own
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return remark(severityError, d.about(failed.Path)+"not checked: "+failed.Err.Error())
	}
	return notChecked(err)
}

// about returns what must stand before a message to name its file in this document.
func (d *document) about(name string) string {
	if name == "" || name == d.entry || name == path.Dir(d.entry) {
		return ""
	}
	return d.rel(name) + ": "
}

func (d *document) rel(name string) string { return vfs.Rel(path.Dir(d.entry), name) }
