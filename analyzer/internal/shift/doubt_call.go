package shift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// unseenModule speaks of a call whose source cannot be read, if the change gives it
// another source or other collections.
func (d *doubter) unseenModule(m *match) string {
	if m.old.Block.Type != "module" {
		return ""
	}
	_, oldErr := m.old.Module.Frame.Child(m.old.Block)
	_, err := m.now.Module.Frame.Child(m.now.Block)
	if err == nil {
		err = oldErr
	}
	switch {
	case err == nil:
		return d.unseenInstances(m)
	case sourceOf(m.old.Block) != sourceOf(m.now.Block):
		return fmt.Sprintf("cannot tell whether this change shifts instances inside %s: %v", blockAddress(m.now), errUpgraded)
	}
	var names []string
	for _, pair := range callPairs(m) {
		for _, arg := range d.editedArguments(pair[0], pair[1]) {
			if mayBeCollection(arg.Value) && !slices.Contains(names, arg.Path) {
				names = append(names, arg.Path)
			}
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("cannot tell whether the change to %s shifts instances inside %s: %v", strings.Join(names, ", "), blockAddress(m.now), err)
}

// mayBeCollection also holds for a list that is passed as "a,b,c", to be split.
func mayBeCollection(v *value.Value) bool {
	if v.Kind() == value.String {
		return strings.Contains(v.Text(), ",") && !strings.ContainsAny(v.Text(), " \n{")
	}
	return !v.Type().IsPrimitiveType() && v.Kind() != value.Null
}

// callPairs returns the instances of a call that are on both sides. If they are not
// known, one stands for them all.
func callPairs(m *match) [][2]*eval.Instance {
	if !enumerated(m.old) || !enumerated(m.now) {
		return [][2]*eval.Instance{{m.old.Any(), m.now.Any()}}
	}
	var pairs [][2]*eval.Instance
	for _, old := range m.old.Instances {
		if now := m.partner[old]; now != nil {
			pairs = append(pairs, [2]*eval.Instance{old, now})
		}
	}
	return pairs
}

// unseenInstances looks inside a call whose instances are not known, through one
// that stands for them all.
func (d *doubter) unseenInstances(m *match) string {
	if enumerated(m.old) && enumerated(m.now) {
		return ""
	}
	pair := callPairs(m)[0]
	inner := newDoubter(compareInside(d.comparison, pair[0], pair[1]), d.checker)
	if len(inner.groups()) == 0 && !slices.ContainsFunc(inner.visited, func(m *match) bool { return inner.doubt(m) != "" }) {
		return ""
	}
	return fmt.Sprintf("this change may shift instances inside %s, whose own instances depend on %s", blockAddress(m.now), firstCause(m.now.Value, m.old.Value))
}
