package state

import (
	"bytes"
	"encoding/json"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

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

// hidden returns what stands in a decoded tree where a sensitive value was.
func hidden() *value.Value {
	return value.NewUnknown(value.Cause{Reason: value.Opaque, Name: "a sensitive value"}).SensitiveIf(true)
}

// toValue converts a decoded tree. A number past the limits is unknown, and spoils nothing else.
func toValue(tree any) *value.Value {
	return value.FromJSON(tree, func(text string) *value.Value { return value.ParseNumber(text).Settled() })
}
