package migrate

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An element is what one position of a series holds. For a map it is the key.
type element struct {
	position addrs.Key
	value    *value.Value
}

// collection evaluates the series, whatever the guards say. Under for_each the
// result maps the old keys to the elements.
func (sh *shape) collection(m *eval.Module) eval.Result {
	switch sh.form {
	case overProduct:
		return m.Value(&hclsyntax.FunctionCallExpr{Name: "setproduct", Args: []hclsyntax.Expression{sh.coll, sh.fast}})
	case byLoop:
		loop := *sh.loop
		loop.ValExpr = &hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: loop.ValVar}}}
		return m.Value(&loop)
	default:
		return m.Value(sh.coll)
	}
}

// elements returns the series in one instance of the module. One that is switched
// off may have none.
func (sh *shape) elements(m *eval.Module) ([]element, error) {
	x, all := m.Expand(sh.block), sh.collection(m).Value
	switch {
	case all.WhollySensitive():
		return nil, fmt.Errorf("%s is sensitive, and keys would show it in plans and in the code", sh.name())
	case x.Value.WhollySensitive():
		return nil, fmt.Errorf("its %s depends on a sensitive value, which for_each does not accept", sh.repeat.Name)
	case x.Known && len(x.Instances) == 0 && !all.IsCollection():
		return nil, nil
	case all.Kind() == value.Unknown:
		return nil, unknown(sh.name(), all)
	case !x.Known:
		return nil, unknown("its "+sh.repeat.Name, x.Value)
	case all.IsMapping() != (sh.form == overMap || sh.form == byLoop || sh.form == byMap):
		return nil, fmt.Errorf("%s is not the kind of collection that migrate can key", sh.name())
	}
	elements := make([]element, 0, all.Len())
	for key, elem := range all.All() {
		e := element{addrs.IntKey(len(elements)), elem}
		if sh.form == overMap {
			e.value = key
		}
		if sh.form == byLoop || sh.form == byMap {
			e.position = addrs.StringKey(key.Text())
		} else if !sh.counted() {
			e.position = addrs.StringKey(strconv.Itoa(len(elements)))
		}
		elements = append(elements, e)
	}
	return elements, nil
}

// name names the series in a message.
func (sh *shape) name() string {
	if sh.form == overProduct {
		return "the product of " + sh.brief(sh.coll) + " and " + sh.brief(sh.fast)
	}
	return sh.brief(sh.coll)
}

// An unknownError says that a value is not known, and what would make it so.
type unknownError struct {
	what  string
	cause value.Cause
	// data is every data source instance that the value depends on.
	data []string
}

func unknown(what string, v *value.Value) error {
	err := &unknownError{what: what}
	// Name the cause that the user can do something about.
	order := []value.Reason{value.Computed, value.Remote, value.Data, value.Unset}
	for i, cause := range v.Causes() {
		if i == 0 || slices.Index(order, cause.Reason) > slices.Index(order, err.cause.Reason) {
			err.cause = cause
		}
		if cause.Reason == value.Data {
			err.data = append(err.data, cause.Name)
		}
	}
	return err
}

func (e *unknownError) Error() string {
	text := e.what + " depends on " + e.cause.String()
	switch e.cause.Reason {
	case value.Unset:
		return text + ": give it with --var-file or --var"
	case value.Data:
		return text + ": only --state can say what is deployed"
	case value.Computed:
		return text + ", so the keys would be unknown until apply in a new environment: give the elements fixed names in a map"
	case value.Opaque:
		return strings.Replace(text, ".workspace", ".workspace, and all workspaces would get the same moves", 1)
	default:
		return text
	}
}

// isUnset reports whether err is for want of a variable's value.
func isUnset(err error) bool {
	e, ok := errors.AsType[*unknownError](err)
	_, missing := errors.AsType[*missingInputsError](err)
	return missing || ok && e.cause.Reason == value.Unset
}
