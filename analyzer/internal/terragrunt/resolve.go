package terragrunt

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// valuesFile, beside a unit's own, gives the object named values.
const valuesFile = "terragrunt.values.hcl"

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

func (c *config) values() *value.Value {
	name := path.Join(c.dir, valuesFile)
	file, err := c.open(name)
	if err != nil {
		return c.unreadable(name, err)
	}
	return file.arguments(&analyzer.Block{Type: "values", Attrs: file.top.Attrs})
}
