package eval

import (
	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

type decodeCall struct{ function, text string }

type decodeResult struct {
	value *value.Value
	steps int
}

// decode calls a decoder. Each frame and instance may read the same data file, so the
// result is kept. Its steps are charged again, so that the limits fall as they would.
func (e *env) decode(function string, text *value.Value) *value.Value {
	if text.Kind() != value.String || !text.Printable() || text.Positional() {
		return funcs.Call(e, function, []*value.Value{text})
	}
	call := decodeCall{function, text.Text()}
	if known, ok := e.decodings[call]; ok {
		if !e.Charge(known.steps) {
			return e.stopped()
		}
		return known.value
	}
	before := e.steps
	v := funcs.Call(e, function, []*value.Value{text})
	if e.Charge(0) {
		if e.decodings == nil {
			e.decodings = map[decodeCall]decodeResult{}
		}
		e.decodings[call] = decodeResult{v, e.steps - before}
	}
	return v
}
