// Package secret is the one answer to what is never printed or made a key.
//
// A value is secret if it is or feeds a sensitive or ephemeral variable, a sensitive
// output, a call of sensitive(), an argument or field whose [Name] is that of a
// password, or the content of a secret store. Terraform's own marks travel only
// forwards, and a secret is written before it gets one. So a [Set] follows each of
// these places backwards, through locals, loops and module calls, to the literal,
// file or variable that it comes from. It needs no values, and tells fields apart:
// the password of a user is secret, and the name beside it is not.
//
// Package eval then marks values where they arise, and the mark travels forwards with
// whatever is computed from them. For text that is copied from the source, and for
// the keys in addresses, there is [Set.Redact].
//
// What a file that git ignores holds is private. It is not printed either, but it
// may serve as a key.
package secret

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A Set is the secrets of a module and of the modules that it calls. It is not safe
// for concurrent use.
type Set struct {
	top *scope.Frame
	// traced is nil until the first question, since most modules are asked none.
	traced *tracer
	// ranges are where secrets are written, by file. They are in order and do not overlap.
	ranges map[string][]hcl.Range
	texts  map[string]bool
	// finder replaces the distinctive texts. It is nil after texts has changed.
	finder  *strings.Replacer
	private map[string]bool
	// lastPublic spares a lookup for each literal of one file.
	lastPublic string
}

// New returns the secrets of a top frame and of the frames below it.
func New(top *scope.Frame) *Set {
	return &Set{top: top, ranges: map[string][]hcl.Range{}, texts: map[string]bool{}, private: map[string]bool{}}
}

func (s *Set) origins() map[any][]part {
	if s.traced != nil {
		return s.traced.origins
	}
	s.traced = newTracer()
	s.addFrame(s.top)
	for _, file := range valueFiles(s.top) {
		s.addSinks(s.top, sinksInValues(file))
	}
	s.traced.run()
	for _, at := range s.traced.written {
		s.addWritten(at.frame, at.expr)
	}
	for name, ranges := range s.ranges {
		s.ranges[name] = outermost(ranges)
	}
	return s.traced.origins
}

func (s *Set) addFrame(f *scope.Frame) {
	s.addSinks(f, sinksOf(f.Module))
	for _, name := range slices.Sorted(maps.Keys(f.Module.Calls)) {
		if child, err := f.Child(f.Module.Calls[name]); err == nil {
			s.addFrame(child)
		}
	}
}

func (s *Set) addSinks(f *scope.Frame, all sinks) {
	for _, one := range all {
		if one.variable != nil {
			s.traced.variable(f, one.variable, one.part)
		} else {
			s.traced.add(f, one.expr, one.part)
		}
	}
}

// Field reports whether a field of a collection's elements is secret or holds a
// secret, whatever the values are. Without a path it asks about the elements.
func (s *Set) Field(f *scope.Frame, collection hclsyntax.Expression, path ...string) bool {
	if len(path) > 0 && Name(path[len(path)-1]) {
		return true
	}
	asked := newTracer()
	asked.add(f, collection, part{}.under(path...).under(anyElement))
	asked.run()
	for origin, places := range asked.origins {
		for _, secret := range s.origins()[origin] {
			if slices.ContainsFunc(places, secret.overlaps) {
				return true
			}
		}
	}
	return false
}

// Mark returns v with its secret parts marked. The origin is the expression or the
// *scope.Variable that v is the value of.
func (s *Set) Mark(origin any, v *value.Value) *value.Value {
	for _, p := range s.origins()[origin] {
		v = mark(v, p)
	}
	return markAssigned(v)
}

func mark(v *value.Value, p part) *value.Value {
	if !v.IsCollection() {
		if p.isWhole() {
			return v.Concealed()
		}
		return v
	}
	step, _ := p.split()
	return v.Map(func(key, elem *value.Value) (*value.Value, *value.Value) {
		if step == itsKeys && v.IsMapping() {
			return key.Concealed(), elem
		}
		if inner, ok := p.inElement(key.Text()); ok {
			elem = mark(elem, inner)
		}
		return key, elem
	})
}

// MarkFields returns data from outside the configuration, such as a decoded file or
// the attributes in a state, with the fields marked whose [Name] is secret.
func MarkFields(v *value.Value) *value.Value {
	isSetting := slices.ContainsFunc([]string{"name", "key"}, func(field string) bool {
		return v.Get(field) != nil && Name(v.Get(field).Text())
	})
	return markAssigned(v).Map(func(key, elem *value.Value) (*value.Value, *value.Value) {
		name := ""
		if v.IsMapping() {
			name = key.Text()
		}
		if (Name(name) && !isListOfNames(name)) || (isSetting && name == "value") {
			elem = mark(elem, part{named: true})
		}
		return key, MarkFields(elem)
	})
}

// Private reports whether git ignores a file. The files of installed modules are
// public, and so is everything in a module that is itself ignored, since the user
// asked for that one by name.
func (s *Set) Private(name string) bool {
	if name == s.lastPublic {
		return false
	}
	private, known := s.private[name]
	if !known {
		private = isPrivate(s.top.Module, name)
		s.private[name] = private
	}
	if !private {
		s.lastPublic = name
	}
	return private
}

func isPrivate(m *scope.Module, name string) bool {
	if name == "" || strings.Contains(name, "/.terraform/") || !m.IsIgnored(name) {
		return false
	}
	return !m.IsIgnored(m.Dir) && (!scope.IsConfig(path.Base(name)) || !m.IsIgnored(path.Dir(name)))
}

// Add makes [Set.Redact] hide each string in v that is not printable, for a value
// that is about to lose its marks.
func (s *Set) Add(v *value.Value) {
	if v.Printable() {
		return
	}
	if v.Kind() == value.String {
		s.addText(v.Text())
		s.addText(strings.Trim(strconv.Quote(v.Text()), `"`))
	}
	for _, inner := range slices.Concat(v.Keys(), v.Elems()) {
		s.Add(inner)
	}
}

// InFile returns the secrets that a file may hold: those of the nearest module at or above it.
func InFile(loader *scope.Loader, name string) *Set {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if m, err := loader.Load(dir); err == nil && len(m.Files) > 0 {
			return New(scope.NewFrames(m, nil, nil)[0])
		}
	}
	return New(&scope.Frame{Module: loader.Empty(path.Dir(name))})
}
