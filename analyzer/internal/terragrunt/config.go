package terragrunt

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A config is one file as one unit sees it. It is the [eval.Dialect] of its document.
type config struct {
	*evaluation
	file *syntax.File
	// dir is that of the file. For an included file, includer is the config that includes it.
	dir      string
	includer *config
	document *eval.Document
	top      *analyzer.Block
	locals   map[string]hclsyntax.Expression
	// included is nil until it is asked for, and grows as the paths are evaluated.
	included []*include
}

// An include is one include block.
type include struct {
	label    string
	strategy string
	path     *eval.Computed
	// config is nil if the file is unknown or cannot be read, and then missing says why.
	config  *config
	missing *value.Value
}

// The values of merge_strategy that are not the default.
const (
	deep    = "deep"
	noMerge = "no_merge"
)

func (e *evaluation) newConfig(file *syntax.File, dir string, includer *config) *config {
	c := &config{
		evaluation: e, file: file, dir: dir, includer: includer,
		top: &analyzer.Block{Attrs: file.Attrs, Blocks: file.Blocks}, locals: map[string]hclsyntax.Expression{},
	}
	c.document = e.session.Open(file, dir, c)
	for _, b := range c.top.Nested("locals") {
		for _, a := range b.Attrs {
			c.locals[a.Name] = a.Expr
		}
	}
	return c
}

// owner returns the config on whose behalf this one is evaluated: its includer, or itself.
func (c *config) owner() *config {
	if c.includer != nil {
		return c.includer
	}
	return c
}

// includes returns the config's include blocks in order. Terragrunt allows only one level.
func (c *config) includes() []*include {
	if c.included != nil || c.includer != nil {
		return c.included
	}
	c.included = []*include{}
	for _, b := range c.top.Nested("include") {
		if b.Attr("path") == nil {
			continue
		}
		inc := &include{label: label(b), path: c.document.Define("include.path", b.Attr("path").Expr)}
		inc.strategy = c.text("merge_strategy", c.argument(b, "merge_strategy"))
		inc.missing = inc.path.Result
		switch inc.missing.Kind() {
		case value.String:
			c.load(inc, vfs.Locate(c.dir, inc.missing.Text()))
		case value.Unknown:
			c.addUnnamed(c.dir, inc.missing)
		default:
			inc.missing = invalid("the path of an include is no string")
		}
		c.included = append(c.included, inc)
	}
	return c.included
}

func (c *config) load(inc *include, name string) {
	file, err := c.read(name)
	if err == nil {
		inc.config, inc.missing = c.newConfig(file, path.Dir(name), c), nil
		return
	}
	inc.missing = c.unreadable(name, err)
	if c == c.unit && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, vfs.ErrOutside) {
		c.result.Err = err
	}
}

// merged returns the includes that are merged into the config, weakest first.
func (c *config) merged() []*include {
	return slices.DeleteFunc(slices.Clone(c.includes()), func(inc *include) bool { return inc.strategy == noMerge })
}

// layers returns the configs that make up this one, weakest first, but for those that are missing.
func (c *config) layers() []*config {
	var all []*config
	for _, inc := range c.merged() {
		if inc.config != nil {
			all = append(all, inc.config)
		}
	}
	return append(all, c)
}

func source(top *analyzer.Block) *hclsyntax.Attribute {
	for _, b := range top.Nested("terraform") {
		if a := b.Attr("source"); a != nil {
			return a
		}
	}
	return nil
}

func binary(top *analyzer.Block) *hclsyntax.Attribute { return top.Attr("terraform_binary") }

// setting returns the value that the strongest layer gives an argument, or nil.
func (c *config) setting(name string, find func(top *analyzer.Block) *hclsyntax.Attribute) *value.Value {
	if a := find(c.top); a != nil {
		return c.document.Define(name, a.Expr).Result
	}
	for _, inc := range slices.Backward(c.merged()) {
		if inc.config == nil {
			return inc.missing
		}
		if v := inc.config.setting(name, find); v != nil {
			return v
		}
	}
	return nil
}

// argument returns the value of an argument of a block, or nil.
func (c *config) argument(b *analyzer.Block, name string) *value.Value {
	if a := b.Attr(name); a != nil {
		return c.document.Define(b.Address()+"."+name, a.Expr).Result
	}
	return nil
}

// arguments returns an object of the arguments of a block.
func (c *config) arguments(b *analyzer.Block) *value.Value {
	var entries []value.Entry
	for _, a := range b.Attrs {
		entries = append(entries, entry(a.Name, c.argument(b, a.Name)))
	}
	return value.NewObject(entries)
}

// state returns the settings of remote_state, as [Unit] holds them.
func (c *config) state() map[string]*value.Value {
	settings := map[string]*value.Value{}
	for _, layer := range c.layers() {
		all := layer.argument(layer.top, "remote_state")
		for _, b := range layer.top.Blocks {
			if b.Type == "remote_state" {
				all = layer.arguments(b)
			}
		}
		if all == nil {
			continue
		}
		if !slices.ContainsFunc(c.merged(), func(inc *include) bool { return inc.strategy == deep }) {
			clear(settings)
		}
		if backend := attribute(all, "backend"); backend.Kind() != value.Null {
			settings["backend"] = backend
		}
		given := attribute(all, "config")
		if given.Kind() == value.Unknown {
			settings[""] = given
		} else if given.IsMapping() {
			for key, elem := range given.All() {
				settings[key.Text()] = elem
			}
		}
	}
	return settings
}

func label(b *analyzer.Block) string {
	if len(b.Labels) == 0 {
		return ""
	}
	return b.Labels[0]
}

func entry(key string, v *value.Value) value.Entry { return value.Entry{Key: value.Str(key), Value: v} }

// invalid stands for what Terragrunt would reject as a whole, so that try does not catch it.
func invalid(why string) *value.Value { return value.Fail(why).Settled() }

// attribute returns what an object has under a name, or null.
func attribute(object *value.Value, name string) *value.Value {
	if v := value.Index(object, value.Str(name)); !v.Failed() {
		return v
	}
	return value.NullOf(cty.DynamicPseudoType)
}
