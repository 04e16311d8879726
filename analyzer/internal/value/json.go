package value

import (
	"encoding/json"

	"github.com/zclconf/go-cty/cty"
)

// FromJSON converts what a [json.Decoder] with UseNumber gives. A part that the caller
// has replaced with a *Value stays as it is.
func FromJSON(tree any, number func(text string) *Value) *Value {
	switch node := tree.(type) {
	case *Value:
		return node
	case string:
		return Str(node)
	case json.Number:
		return number(node.String())
	case bool:
		return Truth(node)
	case []any:
		elems := make([]*Value, len(node))
		for i, elem := range node {
			elems[i] = FromJSON(elem, number)
		}
		return NewTuple(elems)
	case map[string]any:
		entries := make([]Entry, 0, len(node))
		for key, elem := range node {
			entries = append(entries, Entry{Key: Str(key), Value: FromJSON(elem, number)})
		}
		return NewObject(entries)
	default:
		return NullOf(cty.DynamicPseudoType)
	}
}
