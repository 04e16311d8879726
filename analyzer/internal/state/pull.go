package state

import (
	"encoding/json"
	"strconv"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer/internal/secret"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A pulledResource is a resource as `state pull` prints it.
type pulledResource struct {
	header
	Module    string
	Instances []pulledInstance
}

type pulledInstance struct {
	Key        json.RawMessage `json:"index_key"`
	Deposed    string
	Attributes json.RawMessage
	Sensitive  json.RawMessage `json:"sensitive_attributes"`
}

func pulledInstances(resources []pulledResource) ([]Instance, error) {
	var all []Instance
	for _, r := range resources {
		module, err := modulePath(r.Module)
		if err != nil {
			return nil, err
		}
		for _, inst := range r.Instances {
			if inst.Deposed != "" {
				continue
			}
			addr, err := r.address(module, inst.Key)
			if err != nil {
				return nil, err
			}
			all = append(all, Instance{Address: addr, attrs: sync.OnceValue(inst.attrs)})
		}
	}
	return all, nil
}

func (inst pulledInstance) attrs() *value.Value {
	attrs, _ := decode(inst.Attributes).(map[string]any)
	for name, attr := range attrs {
		attrs[name] = unwrap(attr)
	}
	var tree any = attrs
	paths, _ := decode(inst.Sensitive).([]any)
	for _, path := range paths {
		steps, _ := path.([]any)
		tree = hideAt(tree, steps)
	}
	return secret.MarkFields(toValue(tree))
}

// unwrap returns the value of an untyped argument, which is stored with its type.
func unwrap(attr any) any {
	pair, _ := attr.(map[string]any)
	inner, hasValue := pair["value"]
	if len(pair) != 2 || !hasValue {
		return attr
	}
	switch typ := pair["type"].(type) {
	case []any:
		return inner
	case string:
		if typ == "string" || typ == "number" || typ == "bool" || typ == "dynamic" {
			return inner
		}
	}
	return attr
}

// hideAt hides what a path of sensitive_attributes selects. Where a step cannot be
// followed, as into a set, it hides everything below.
func hideAt(tree any, path []any) any {
	if len(path) == 0 {
		return hidden()
	}
	step, _ := path[0].(map[string]any)
	switch node := tree.(type) {
	case map[string]any:
		if name, ok := unwrap(step["value"]).(string); ok {
			node[name] = hideAt(node[name], path[1:])
			return node
		}
	case []any:
		number, _ := unwrap(step["value"]).(json.Number)
		if i, err := strconv.Atoi(number.String()); err == nil && i >= 0 && i < len(node) {
			node[i] = hideAt(node[i], path[1:])
			return node
		}
	}
	return hidden()
}
