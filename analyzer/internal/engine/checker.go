package engine

import (
	"fmt"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/flow"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/template"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A checker runs rules in the frames below one top module.
type checker struct {
	frames      []*scope.Frame
	connected   []*analyzer.Module
	eval, usual *eval.Evaluator
	flow        *flow.Analysis
	passes      map[*scope.Frame]*analyzer.Pass
	frameOf     map[*analyzer.Pass]*scope.Frame
	templates   map[*scope.Frame]*template.Set
	sequences   int
	called      map[string]bool

	suggester rekey.Suggester

	running *scope.Frame
	reports []*report
	notices []scope.Notice
	read    map[string][]byte
}

// A report is a finding as a rule gave it.
type report struct {
	analyzer.Finding
	// running is the frame that the rule ran in, and owner the one that holds Block.
	running, owner *scope.Frame
}

func newChecker(m *scope.Module, inputs []scope.Input) *checker {
	c := &checker{
		frames:    scope.NewFrames(m, inputs, nil),
		eval:      eval.New(),
		usual:     eval.NewWithDefaults(),
		frameOf:   map[*analyzer.Pass]*scope.Frame{},
		passes:    map[*scope.Frame]*analyzer.Pass{},
		templates: map[*scope.Frame]*template.Set{},
		called:    map[string]bool{},
		read:      map[string][]byte{},
	}
	for _, f := range c.frames {
		if !slices.Contains(c.connected, &f.Module.Module) {
			c.connected = append(c.connected, &f.Module.Module)
		}
	}
	c.flow = flow.New(flow.Env{Eval: c.eval.Value, Usual: c.usual.Value, Pass: c.pass, Rendered: c.volatileIn, Omits: c.omits})
	return c
}

// run runs one rule in one frame.
func (c *checker) run(rule *analyzer.Rule, f *scope.Frame) (reports []*report, err error) {
	c.running, c.reports = f, nil
	if rule == InvalidFile {
		return append(invalidFiles(f), c.invalidTemplates(f)...), nil
	}
	if rule.Run == nil {
		return nil, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("rule %s failed on the module in %s: %v", rule.Name, vfs.OSPath(f.Module.Dir), cause)
		}
	}()
	rule.Run(c.pass(f))
	return c.reports, nil
}

func (c *checker) pass(f *scope.Frame) *analyzer.Pass {
	if p := c.passes[f]; p != nil {
		return p
	}
	p := &analyzer.Pass{
		Module: &f.Module.Module,
		Prefix: f.Prefix(),
		Flow:   func(e hclsyntax.Expression) analyzer.Flow { return c.flow.Of(f, e) },
		Picks:  func(b *analyzer.Block) []analyzer.Source { return c.flow.Picks(f, b) },
		Eval:   func(e hclsyntax.Expression) cty.Value { return c.eval.Value(f, e) },
		Same:   func(a, b hclsyntax.Expression) bool { return c.flow.Same(f, a, f, b) },
		SameAs: func(a hclsyntax.Expression, other *analyzer.Pass, b hclsyntax.Expression) bool {
			return c.flow.Same(f, a, c.frameOf[other], b)
		},
		EvalDefaults: func(e hclsyntax.Expression) cty.Value { return c.usual.Value(f, e) },
		Replaces:     func(b *analyzer.Block, argument string) bool { return replaces(f, b, argument) },
		Callee: func(call *analyzer.Block) *analyzer.Pass {
			if child, err := f.Child(call); err == nil {
				return c.pass(child)
			}
			return nil
		},
		Definition: f.Module.Definition,
		MayBeNull:  func(e hclsyntax.Expression) bool { return c.flow.MayBeNull(f, e) },
		Text:       c.text,
		Resource:   func(typ, name string) *analyzer.Block { return f.Module.Resource("resource", typ, name) },
		Connected:  func() []*analyzer.Module { return slices.Clone(c.connected) },
		MayCall:    c.mayCall,
		MayUse:     func(name, versions string) bool { return f.Module.Overlap(f.ProviderVersions(name), versions) },
		Versions:   f.ProviderVersions,
		Templates:  func() []*analyzer.Template { return c.templatesOf(f).Templates },
		ReadFile:   func(name string) ([]byte, error) { return c.readFile(f, vfs.Locate(f.Module.Dir, name)) },
		Notice: func(message string) {
			c.notices = append(c.notices, scope.Notice{File: f.Module.Dir, Message: message})
		},
		Report: func(found analyzer.Finding) { c.reports = append(c.reports, &report{found, c.running, f}) },
	}
	p.Presence = func(b *analyzer.Block) analyzer.Presence { return repeat.Presence(p, b) }
	p.Rekey = func(b *analyzer.Block) analyzer.Rewrite { return c.suggester.Suggest(f, b) }
	if f.Parent != nil {
		p.Caller, p.Call = c.pass(f.Parent), f.Call
	}
	c.passes[f], c.frameOf[p] = p, f
	return p
}

func (c *checker) text(r hcl.Range) string {
	if path.Ext(r.Filename) == ".json" {
		if file := c.file(r.Filename); file != nil {
			return file.Code(r)
		}
	}
	return string(r.SliceBytes(c.source(r.Filename)))
}

func (c *checker) mayCall(function string) bool {
	called, known := c.called[function]
	if !known {
		called = slices.ContainsFunc(c.frames, func(f *scope.Frame) bool {
			return f.Module.UsesFunction(function) || c.templatesOf(f).Calls[function]
		})
		c.called[function] = called
	}
	return called
}

func (c *checker) readFile(f *scope.Frame, name string) ([]byte, error) {
	if src, ok := c.read[name]; ok {
		return src, nil
	}
	src, err := f.Module.ReadFile(name)
	if err != nil {
		c.notices = append(c.notices, scope.Notice{File: name, Message: "not checked: " + vfs.Reason(err).Error()})
		return nil, err
	}
	c.read[name] = src
	return src, nil
}

// source returns the bytes of a file that some frame was loaded from or has read.
func (c *checker) source(name string) []byte {
	if src, ok := c.read[name]; ok {
		return src
	}
	if file := c.file(name); file != nil {
		c.read[name] = file.Src
	}
	return c.read[name]
}

func (c *checker) file(name string) *syntax.File {
	for _, f := range c.frames {
		if file := f.File(name); file != nil {
			return file
		}
	}
	for _, f := range c.suggester.Callers {
		if file := f.Parent.File(name); file != nil {
			return file
		}
	}
	return nil
}

func (c *checker) allNotices() []scope.Notice {
	notices := slices.Concat(c.notices, c.eval.Notices())
	if err := c.flow.Spent(); err != nil {
		notices = append(notices, scope.Notice{File: c.frames[0].Module.Dir, Message: "checked only in part: it is past " + err.Error()})
	}
	return notices
}
