// Package obstacle names and words the reasons for which a block cannot be given
// stable keys. Hints and migrate share them.
package obstacle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An Obstacle is one reason with its operands. It may be wrapped in an error that
// says which block or deployment it is about.
type Obstacle struct { //nolint:errname // it is a reason first, and an error only to travel
	Code     Code
	Operands []any
	// Awaited is the unknown that it names, such as var.x.
	Awaited string
	// DataSources are the instances that an unknown value depends on.
	DataSources []string
}

// New returns an obstacle with the operands that its code's wording takes.
func New(code Code, operands ...any) error { return &Obstacle{Code: code, Operands: operands} }

func (o *Obstacle) Error() string { return fmt.Sprintf(string(o.Code), o.Operands...) }

// Is reports whether err is an obstacle with one of the codes.
func Is(err error, codes ...Code) bool {
	o, ok := errors.AsType[*Obstacle](err)
	return ok && slices.Contains(codes, o.Code)
}

// Unknown returns the obstacle for a value that is not known. Of its causes it names
// the one that the user can do most about.
func Unknown(what string, v *value.Value) error {
	o := &Obstacle{}
	order := []value.Reason{value.Computed, value.Remote, value.Data, value.Default, value.Unset}
	var named value.Cause
	for i, cause := range v.Causes() {
		if i == 0 || slices.Index(order, cause.Reason) > slices.Index(order, named.Reason) {
			named = cause
		}
		if cause.Reason == value.Data {
			o.DataSources = append(o.DataSources, cause.Name)
		}
	}
	if what == named.Name {
		what = "it"
	}
	o.Operands, o.Awaited = []any{what, named.Name}, named.Name
	switch {
	case named.Reason == value.Unset:
		o.Code = Unset
	case named.Reason == value.Default:
		o.Code = Default
	case named.Reason == value.Data:
		o.Code = DataSource
	case named.Reason == value.Computed:
		o.Code = Computed
	case slices.Contains([]string{"terraform.workspace", "tofu.workspace"}, named.Name):
		o.Code = Workspace
	default:
		o.Code, o.Operands = NotEvaluated, []any{what, named}
	}
	return o
}
