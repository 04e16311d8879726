package config

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/position"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Matching backtracks over each ** and {a,b}, so their number is limited.
const maxGlobBranches = 8

// An Error is the first fault in a config file.
type Error struct {
	Range        hcl.Range
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", vfs.OSPath(e.Range.Filename), e.Line, e.Column, e.Message)
}

// A parser takes only literals, so nothing in a config file is ever evaluated.
type parser struct {
	src   []byte
	known []*analyzer.Rule
	err   *Error
	// deployments holds the names so far.
	deployments map[string]bool
}

func parse(name string, src []byte, known []*analyzer.Rule) (*Config, error) {
	p := parser{src: src, known: known, deployments: map[string]bool{}}
	c := &Config{File: name, dir: path.Dir(name), rules: map[string]ruleConfig{}}
	file := syntax.Parse(name, src)
	if file.Err != nil {
		p.check(file.Err.Range, errors.New(file.Err.Message))
	}
	for _, a := range file.Attrs {
		switch a.Name {
		case "fail_on":
			var err error
			c.FailOn, err = Threshold(p.text(a.Expr))
			p.check(a.Expr.Range(), err)
		case "exclude":
			c.exclude = p.globs(a.Expr)
		case "baseline":
			file := p.text(a.Expr)
			if file == "" || path.IsAbs(file) {
				p.check(a.Expr.Range(), errors.New("the value must be a path from this file's directory"))
			}
			c.Baseline = path.Join(c.dir, file)
		default:
			p.check(a.NameRange, Unknown("key", a.Name, "fail_on", "exclude", "baseline"))
		}
	}
	for _, b := range file.Blocks {
		switch {
		case b.Type == "rule" && len(b.Labels) == 1:
			p.rule(c, b)
		case b.Type == "deployment" && len(b.Labels) == 1:
			c.Deployments = append(c.Deployments, p.deployment(file, b))
		default:
			p.check(b.Header, fmt.Errorf(`unknown block %q; the blocks are rule "NAME" { ... } and deployment "NAME" { ... }`, b.Type))
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return c, nil
}

func (p *parser) check(at hcl.Range, err error) {
	if err != nil && p.err == nil {
		start := position.New(p.src).Position(at.Start.Byte)
		p.err = &Error{at, start.Line, start.Column, err.Error()}
	}
}

func (p *parser) rule(c *Config, b *analyzer.Block) {
	name := b.Labels[0]
	if _, err := Rule(p.known, name); err != nil && misspelt(p.known, name) {
		p.check(b.Header, err)
	} else if err != nil {
		c.Foreign = append(c.Foreign, name)
	}
	if _, twice := c.rules[name]; twice {
		p.check(b.Header, fmt.Errorf("rule %q has a block already; merge the two", name))
	}
	var rule ruleConfig
	for _, a := range b.Attrs {
		switch a.Name {
		case "severity":
			word := p.text(a.Expr)
			rule.off = word == "off"
			rule.severity = severity(word)
			if rule.severity == 0 && !rule.off {
				p.check(a.Expr.Range(), Unknown("severity", word, "error", "warning", "note", "off"))
			}
		case "exclude":
			rule.exclude = p.globs(a.Expr)
		default:
			p.check(a.NameRange, Unknown("key", a.Name, "severity", "exclude"))
		}
	}
	for _, nested := range b.Blocks {
		p.check(nested.Header, fmt.Errorf("unknown block %q; a rule takes only severity and exclude", nested.Type))
	}
	c.rules[name] = rule
}

func (p *parser) text(expr hclsyntax.Expression) string {
	text, ok := analyzer.KeyName(expr)
	if !ok {
		p.check(expr.Range(), errors.New("the value must be a quoted string"))
	}
	return text
}

func (p *parser) globs(expr hclsyntax.Expression) []string {
	list, ok := expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		p.check(expr.Range(), errors.New(`the value must be a list of globs, such as ["examples/**"]`))
		return nil
	}
	var globs []string
	for _, item := range list.Exprs {
		glob := p.text(item)
		if glob == "" || !doublestar.ValidatePattern(glob) {
			p.check(item.Range(), fmt.Errorf("%q is not a valid glob", glob))
		}
		if strings.HasPrefix(glob, "!") {
			p.check(item.Range(), errors.New("a glob cannot be negated with !; list what to leave out"))
		}
		if strings.Count(glob, "**")+strings.Count(glob, "{") > maxGlobBranches {
			p.check(item.Range(), fmt.Errorf("the glob is past the limit of %d ** and {...} parts", maxGlobBranches))
		}
		globs = append(globs, path.Clean(strings.TrimPrefix(glob, "/")))
	}
	return globs
}
