// Package state reads the resource instances of a Terraform state, from the output
// of either `state pull` or `show -json`.
//
// A state holds secrets. Whatever it marks as sensitive is replaced by an unknown
// while it is read, and no error quotes any of its text, so neither can reach a
// message or a file.
package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An Instance is one current object of a resource or data source.
type Instance struct {
	Address addrs.Address

	attrs func() *value.Value
}

// Attrs returns the instance's attributes as an object, in which a sensitive value
// is unknown and a password-like field is marked. JSON has no sets or maps, so they come as tuples and objects.
func (i Instance) Attrs() *value.Value { return i.attrs() }

// Read returns the instances of a state, ordered by address.
func Read(r io.Reader) ([]Instance, error) {
	src, err := readGuarded(r)
	if err != nil {
		return nil, err
	}
	var doc struct {
		Version   *int             `json:"version"`
		Resources []pulledResource `json:"resources"`
		Encrypted json.RawMessage  `json:"encrypted_data"`
		Backend   json.RawMessage  `json:"backend"`

		FormatVersion string `json:"format_version"`
		Values        struct {
			Root shownModule `json:"root_module"`
		} `json:"values"`
		Planned json.RawMessage `json:"planned_values"`
	}
	if err := json.Unmarshal(src, &doc); err != nil {
		if syntaxErr, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("it is not valid JSON at byte %d", syntaxErr.Offset)
		}
		return nil, errNoState
	}

	objects := doc.Values.Root.count()
	for _, r := range doc.Resources {
		objects += max(1, len(r.Instances))
	}

	var all []Instance
	switch {
	case objects > MaxObjects:
		err = fmt.Errorf("it holds more than the state limit of %d objects", MaxObjects)
	case doc.Encrypted != nil:
		err = errors.New("it is encrypted; `tofu show -json` prints it in the clear")
	case doc.Planned != nil:
		err = errors.New("it is a plan; run `show -json` without a plan file")
	case doc.FormatVersion != "":
		all, err = doc.Values.Root.appendTo(nil)
	case doc.Version == nil || doc.Backend != nil:
		err = errNoState
	case *doc.Version != 4:
		err = errors.New("its format is not version 4, which Terraform has written since 0.12")
	default:
		all, err = pulledInstances(doc.Resources)
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(a, b Instance) int { return a.Address.Compare(b.Address) })
	for i := 1; i < len(all); i++ {
		if all[i].Address.Equal(all[i-1].Address) {
			return nil, errors.New("it holds two objects at one address")
		}
	}
	return all, nil
}

var (
	errNoState = errors.New("it is not the output of `state pull` or `show -json`")
	errAddress = errors.New("it holds a resource whose address is malformed")
)

// A header is the part of a resource that both formats spell alike.
type header struct {
	Mode, Type, Name string
}

// address returns the address of the instance with a key, given as JSON.
func (h header) address(module addrs.Address, key json.RawMessage) (addrs.Address, error) {
	step := addrs.Step{Type: h.Type, Name: h.Name}
	if h.Type == "" || h.Type == addrs.Module || h.Name == "" {
		return nil, errAddress
	}
	if h.Mode != "managed" {
		step.Type = h.Mode + "." + h.Type
	}
	if tree := decode(key); tree != nil {
		var ok bool
		step.Key, ok = addrs.KeyOf(toValue(tree).Cty())
		if !ok {
			return nil, errAddress
		}
	}
	return module.Child(step), nil
}

func modulePath(text string) (addrs.Address, error) {
	if text == "" {
		return nil, nil
	}
	addr, ok := addrs.Parse(text)
	if !ok || addr.Last().Type != addrs.Module {
		return nil, errAddress
	}
	return addr, nil
}
