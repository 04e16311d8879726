package state

import (
	"encoding/json"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer/internal/secret"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A shownModule is a module instance as `show -json` prints it.
type shownModule struct {
	Address   string
	Resources []struct {
		header
		Index     json.RawMessage
		Deposed   string `json:"deposed_key"`
		Values    json.RawMessage
		Sensitive json.RawMessage `json:"sensitive_values"`
	}
	Children []shownModule `json:"child_modules"`
}

func (m shownModule) appendTo(all []Instance) ([]Instance, error) {
	module, err := modulePath(m.Address)
	if err != nil {
		return nil, err
	}
	for _, r := range m.Resources {
		if r.Deposed != "" {
			continue
		}
		addr, err := r.address(module, r.Index)
		if err != nil {
			return nil, err
		}
		all = append(all, Instance{Address: addr, attrs: sync.OnceValue(func() *value.Value {
			attrs, _ := decode(r.Values).(map[string]any)
			return secret.MarkFields(toValue(hideMasked(attrs, decode(r.Sensitive))))
		})})
	}
	for _, child := range m.Children {
		all, err = child.appendTo(all)
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// hideMasked hides each value whose counterpart in sensitive_values is true.
func hideMasked(tree, mask any) any {
	switch mask := mask.(type) {
	case bool:
		if mask {
			return hidden()
		}
	case map[string]any:
		if node, ok := tree.(map[string]any); ok {
			for name, inner := range mask {
				node[name] = hideMasked(node[name], inner)
			}
		}
	case []any:
		if node, ok := tree.([]any); ok {
			for i := range min(len(node), len(mask)) {
				node[i] = hideMasked(node[i], mask[i])
			}
		}
	}
	return tree
}

// count returns the number of objects, taking an empty module for one.
func (m shownModule) count() int {
	n := len(m.Resources)
	for _, child := range m.Children {
		n += max(1, child.count())
	}
	return n
}
