package terragrunt

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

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
				outputs = opaque("the outputs of " + vfs.Rel(c.home.Dir, vfs.Locate(c.dir, from.Text())))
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
	file := vfs.Locate(c.dir, from.Text())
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
