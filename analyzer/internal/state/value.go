package state

import (
	"bytes"
	"encoding/json"

	"github.com/zclconf/go-cty/cty"
)

// hidden stands in a decoded tree where a sensitive value was.
type hidden struct{}

// maxDigits keeps a number from taking quadratic time to convert.
const maxDigits = 200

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

func toValue(tree any) cty.Value {
	switch node := tree.(type) {
	case nil:
		return cty.NullVal(cty.DynamicPseudoType)
	case string:
		return cty.StringVal(node)
	case bool:
		return cty.BoolVal(node)
	case json.Number:
		// Terraform writes no exponents, and a large one is costly to print.
		if len(node) <= maxDigits && !bytes.ContainsAny([]byte(node), "eE") {
			if n, err := cty.ParseNumberVal(node.String()); err == nil {
				return n
			}
		}
	case []any:
		items := make([]cty.Value, len(node))
		for i, item := range node {
			items[i] = toValue(item)
		}
		return cty.TupleVal(items)
	case map[string]any:
		fields := make(map[string]cty.Value, len(node))
		for name, field := range node {
			fields[name] = toValue(field)
		}
		return cty.ObjectVal(fields)
	}
	return cty.DynamicVal
}
