package migrate

import (
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
)

// An object is one deployed instance, and where it goes.
type object struct {
	// deployed is the address in the state, from is where the moved blocks that are
	// already written take it, and to is its address under the new key.
	deployed, from, to addrs.Address
	// facts are the instance's arguments as deployed.
	facts plan.Facts
	// off is set if the inputs show that the instance does not exist where it was
	// placed. Its move serves only a deployment that we do not know.
	off bool
	// unsure is set if the inputs leave open whether it exists.
	unsure bool
}

func keyed(all []object) []plan.Keyed {
	list := make([]plan.Keyed, len(all))
	for i, o := range all {
		list[i] = plan.Keyed{Position: o.from.Last().Key, Key: o.to.Last().Key, Facts: o.facts}
	}
	return list
}

// byBlock sorts objects by their new address without its last key.
func byBlock(all []object) map[string][]object {
	sorted := map[string][]object{}
	for _, o := range all {
		block := o.to.WithKey(addrs.Key{}).String()
		sorted[block] = append(sorted[block], o)
	}
	return sorted
}
