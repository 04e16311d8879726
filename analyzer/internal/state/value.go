package state

import (
	"bytes"
	"encoding/json"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// hidden stands in a decoded tree where a sensitive value was.
type hidden struct{}

// decode returns the tree of JSON that is already known to be valid, or nil if it
// is absent.
func decode(src json.RawMessage) (tree any) {
	decoder := json.NewDecoder(bytes.NewReader(src))
	decoder.UseNumber()
	if decoder.Decode(&tree) != nil {
		return nil
	}
	return tree
}

func toValue(tree any) *value.Value {
	switch node := tree.(type) {
	case nil:
		return value.NullOf(cty.DynamicPseudoType)
	case string:
		return value.Str(node)
	case bool:
		return value.Truth(node)
	case json.Number:
		return value.ParseNumber(node.String()).Settled()
	case []any:
		items := make([]*value.Value, len(node))
		for i, item := range node {
			items[i] = toValue(item)
		}
		return value.NewTuple(items)
	case map[string]any:
		fields := make([]value.Entry, 0, len(node))
		for name, field := range node {
			fields = append(fields, value.Entry{Key: value.Str(name), Value: toValue(field)})
		}
		return value.NewObject(fields)
	default:
		return value.NewUnknown(value.Cause{Reason: value.Opaque, Name: "a sensitive value"}).SensitiveIf(true)
	}
}
