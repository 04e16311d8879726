package terragrunt

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// valuesFile, beside a unit's own, gives the object named values.
const valuesFile = "terragrunt.values.hcl"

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
		if inc.missing = inc.path.Result; inc.missing.Kind() == value.String {
			c.load(inc, locate(c.dir, inc.missing.Text()))
		} else if inc.missing.Kind() != value.Unknown {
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

// Resolve implements [eval.Dialect]. It evaluates no more than a reference names, so that an
// included file's locals do not wait for its inputs.
func (c *config) Resolve(reference hcl.Traversal) (*value.Value, hcl.Traversal) {
	root, rest := reference.RootName(), reference[1:]
	switch {
	case root == "local" && len(rest) > 0:
		return c.local(scope.StepName(rest[0])), rest[1:]
	case root == "include":
		return c.exposed(rest)
	case root == "local":
		return c.part("locals"), rest
	case namesDependencyInputs(reference):
		return c.owner().inputsOfDependency(scope.StepName(rest[0]), rest[2:])
	case root == "dependency" && len(rest) > 0:
		return c.owner().dependency(scope.StepName(rest[0])), rest[1:]
	case root == "dependency" || root == "feature":
		return c.owner().part(root), rest
	case root == "values":
		return c.owner().values(), rest
	default:
		return value.Fail("Terragrunt has no " + root), rest
	}
}

func (c *config) local(name string) *value.Value {
	if c.locals[name] == nil {
		return value.Fail("no such local value")
	}
	return c.document.Define("local."+name, c.locals[name]).Result
}

// exposed resolves what follows include in a reference.
func (c *config) exposed(rest hcl.Traversal) (*value.Value, hcl.Traversal) {
	var all []value.Entry
	for _, inc := range c.includes() {
		steps := rest
		switch {
		case inc.label == "":
		case len(rest) == 0:
			all = append(all, entry(inc.label, inc.whole()))
			continue
		case scope.StepName(rest[0]) == inc.label:
			steps = rest[1:]
		default:
			continue
		}
		if inc.config == nil || len(steps) == 0 {
			return inc.whole(), steps
		}
		if len(steps) > 1 && scope.StepName(steps[0]) == "locals" {
			return inc.config.local(scope.StepName(steps[1])), steps[2:]
		}
		return inc.config.part(scope.StepName(steps[0])), steps[1:]
	}
	return value.NewObject(all), rest
}

func (inc *include) whole() *value.Value {
	if inc.config == nil {
		return inc.missing
	}
	return inc.config.whole()
}

// whole returns the config as read_terragrunt_config does.
func (c *config) whole() *value.Value {
	var entries []value.Entry
	for _, name := range append([]string{"locals", "inputs", "terraform", "dependency", "feature", "generate", "remote_state", "dependencies"}, textParts...) {
		if v := c.part(name); !v.Failed() {
			entries = append(entries, entry(name, v))
		}
	}
	return value.NewObject(entries)
}

// part returns one attribute of [config.whole].
func (c *config) part(name string) *value.Value {
	var entries []value.Entry
	switch name {
	case "locals":
		for _, b := range c.top.Nested("locals") {
			for _, a := range b.Attrs {
				entries = append(entries, entry(a.Name, c.local(a.Name)))
			}
		}
	case "inputs":
		return c.inputs().object()
	case "generate":
		return c.generates()
	case "terraform":
		if v := c.setting("terraform.source", source); v != nil {
			entries = append(entries, entry("source", v))
		} else if !slices.ContainsFunc(c.layers(), func(layer *config) bool { return len(layer.top.Nested(name)) > 0 }) {
			return value.Fail("no terraform block")
		}
	case "dependency", "feature":
		for _, layer := range c.layers() {
			for _, b := range layer.top.Nested(name) {
				entries = append(entries, entry(label(b), c.labelled(layer, b)))
			}
		}
	default:
		if blocks := c.top.Nested(name); len(blocks) > 0 {
			return c.arguments(blocks[0])
		}
		if v := c.setting(name, func(top *analyzer.Block) *hclsyntax.Attribute { return top.Attr(name) }); v != nil {
			return v
		}
		return unsetPart(name)
	}
	return value.NewObject(entries)
}

// textParts are those that are "" unless they are set.
var textParts = []string{"download_dir", "iam_role", "terraform_binary", "terraform_version_constraint", "terragrunt_version_constraint"}

func unsetPart(name string) *value.Value {
	switch {
	case slices.Contains(textParts, name):
		return value.Str("")
	case name == "dependencies":
		return value.NullOf(cty.DynamicPseudoType)
	case name == "remote_state":
		return value.Fail("no remote_state block")
	default:
		return opaque("Terragrunt's default for " + name)
	}
}

// labelled returns what a reference to a dependency or feature block of a layer yields.
func (c *config) labelled(layer *config, b *analyzer.Block) *value.Value {
	if b.Type == "dependency" {
		return c.dependency(label(b))
	}
	v := layer.argument(b, "default")
	if v == nil || c.env.Open {
		v = opaque("the feature flag " + label(b))
	}
	return value.NewObject([]value.Entry{entry("value", v)})
}

// dependency returns an object whose outputs are unknown, since mock_outputs are not what is
// deployed. They are told apart by the unit that they come from, whatever the block's label.
func (c *config) dependency(name string) *value.Value {
	for _, layer := range slices.Backward(c.layers()) {
		for _, b := range layer.top.Nested("dependency") {
			if label(b) != name || b.Attr("config_path") == nil {
				continue
			}
			from := layer.argument(b, "config_path")
			outputs := value.Derive("outputs", from)
			if from.Kind() == value.String && from.Printable() {
				outputs = opaque("the outputs of " + vfs.Rel(c.home.Dir, locate(c.dir, from.Text())))
			} else if from.Known() {
				outputs = value.Derive("outputs", opaque("the outputs of dependency."+name), from)
			}
			return value.NewObject([]value.Entry{entry("config_path", from), entry("outputs", outputs), entry("inputs", value.Derive("inputs", outputs))})
		}
	}
	return opaque("dependency." + name + ", which is not declared")
}

func namesDependencyInputs(reference hcl.Traversal) bool {
	return reference.RootName() == "dependency" && len(reference) > 2 && scope.StepName(reference[2]) == "inputs"
}

// inputsOfDependency resolves what follows dependency.NAME.inputs. It is unknown, since that unit
// is evaluated as another, and changes with what its file gives.
func (c *config) inputsOfDependency(name string, rest hcl.Traversal) (*value.Value, hcl.Traversal) {
	block := c.dependency(name)
	from, unknown := attribute(block, "config_path"), attribute(block, "inputs")
	if from.Kind() != value.String {
		return unknown, rest
	}
	file := locate(c.dir, from.Text())
	if path.Ext(file) != ".hcl" {
		file = path.Join(file, UnitFile)
	}
	other, err := c.open(file)
	if err != nil {
		return c.unreadable(file, err), rest
	}
	given := other.inputs().object()
	if len(rest) > 0 {
		given, rest = attribute(given, scope.StepName(rest[0])), rest[1:]
	}
	return value.Derive("inputs", opaque("the inputs of "+vfs.Rel(c.home.Dir, path.Dir(file))), given), rest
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

func (c *config) values() *value.Value {
	name := path.Join(c.dir, valuesFile)
	file, err := c.open(name)
	if err != nil {
		return c.unreadable(name, err)
	}
	return file.arguments(&analyzer.Block{Type: "values", Attrs: file.top.Attrs})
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
