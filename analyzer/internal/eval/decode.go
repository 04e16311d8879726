package eval

import (
	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

type decodeCall struct{ function, text string }

type decodeResult struct {
	value *value.Value
	// paid is the part of steps that was not refused.
	steps, paid int
}

// decode calls a decoder. Each caller and instance of a module may read the same data file,
// so the result is shared. Each is charged its steps, so that the limits fall as they would.
func (e *env) decode(function string, text *value.Value) *value.Value {
	if text.Kind() != value.String || !text.Printable() || text.Positional() {
		return funcs.Call(e, function, []*value.Value{text})
	}
	decoded := scope.Shared(e.module.Frame.Module, decodeCall{function, text.Text()}, len(text.Text()), func() decodeResult {
		alone := &env{run: &run{maxTotal: MaxSteps}}
		v := funcs.Call(alone, function, []*value.Value{text})
		return decodeResult{v, alone.steps, alone.total}
	})
	if !e.Charge(decoded.paid) || !e.Charge(decoded.steps-decoded.paid) {
		return e.stopped()
	}
	return decoded.value
}
